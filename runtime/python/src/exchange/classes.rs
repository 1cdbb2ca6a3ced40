//! NamedTuples, dataclasses and enums, whose Python classes classes.py finds or makes.

use core::ffi::c_int;

use super::handles;
use crate::arguments::Reason;
use crate::ffi;
use crate::module;
use crate::object::{Object, Outcome, Raised, Ref, builtin};
use crate::support::Script;
use crate::tables::{Class, Extension};

pub static CLASSES: Script = Script::new(concat!(include_str!("classes.py"), "\0"));

/// Returns a negative number if it raises.
#[unsafe(no_mangle)]
pub extern "C" fn pycc_python_add_classes(module: Ref, extension: &'static Extension) -> c_int {
    CLASSES.forget();
    handles::forget();
    let exposed = extension.classes.iter().try_for_each(|class| {
        class.own.0.set(None);
        class.last.0.set(None);
        (CLASSES.call(c"expose", &[&class.description], &[module])).map(drop)
    });
    let mut exported = extension.exported_classes.iter();
    let added = exposed.and_then(|()| exported.try_for_each(|it| handles::add(module, it)));
    -c_int::from(added.is_err())
}

impl Class {
    pub fn own(&self) -> Outcome<Ref> {
        let find = || CLASSES.call(c"class_of", &[&self.description], &[module::current()]);
        self.own.get_or(|| find().map(Object::leak))
    }

    /// If a Python class is like this one, a tuple of its members, or of the names of its fields.
    pub fn parts_of(&self, class: Ref) -> Outcome<Option<Object>> {
        let item = |pair, index| ffi::PyTuple_GetItem(pair, index).ok_or(Raised);
        if let Some(last) = self.last.0.get()
            && item(last, 0)? == class
        {
            return Ok(Some(item(last, 1)?.own()));
        }
        let parts = CLASSES.call(c"parts", &[&self.description], &[class])?;
        if parts.borrow() == builtin!(_Py_NoneStruct) {
            return Ok(None);
        }
        let pair = Object::tuple([class, parts.borrow()].map(|it| Ok(it.own())).into_iter())?;
        if let Some(earlier) = self.last.0.replace(Some(pair.leak())) {
            // SAFETY: the table had this reference.
            unsafe { ffi::Py_DecRef(earlier) };
        }
        Ok(Some(parts))
    }

    /// The parts of the class of results, unless someone has changed that.
    pub fn own_parts(&self) -> Outcome<Object> {
        let changed =
            || crate::errors::raise(ffi::PyExc_TypeError, "the result's class has changed");
        self.parts_of(self.own()?)?.ok_or_else(changed)
    }

    /// An instance of a NamedTuple, which the class takes.
    pub fn of_items(&self, tuple: Ref) -> Outcome<Object> {
        self.own_parts()?;
        self.own()?.attribute(c"_make")?.borrow().call(&[tuple])
    }

    pub fn position_of(&self, member: Ref) -> Result<u64, Reason> {
        let members = self.parts_of(member.class())?.ok_or(Reason::Type)?;
        let mut positions = 0..ffi::PyTuple_Size(members.borrow());
        let found =
            positions.find(|&it| ffi::PyTuple_GetItem(members.borrow(), it) == Some(member));
        Ok(found.ok_or(Reason::Type)? as u64)
    }

    pub fn member(&self, position: u64) -> Outcome<Object> {
        let members = self.own_parts()?;
        let member = ffi::PyTuple_GetItem(members.borrow(), position as isize);
        Ok(member.ok_or(Raised)?.own())
    }
}
