//! Lists, dicts, sets, tuples of any length and dataclasses, which are copied in and out.
//!
//! The runtime does not know how compiled code lays these out. Each crosses as a `Node`, whose
//! rows have one item each, in slots. The entry point makes the value from the rows, or the reverse.

use core::ptr;

use pycc_core::message::Message;
use pycc_core::object::{self as heap, Layout, pycc_new_object, pycc_release_object};

use super::addresses::{self, ByAddress};
use super::{Exchange, typed};
use crate::arguments::{Arguments, Reason};
use crate::object::{self, Object, Outcome, Raised, Ref, builtin, check};
use crate::tables::{Copied, CopiedKind, Type};
use crate::{errors, exact, ffi, results};

#[repr(C)]
struct Node {
    /// The container as compiled code has it, which gives it its identity. It may be null.
    value: heap::Object,
    rows: heap::Object,
}

/// The node of an argument.
#[repr(C)]
struct Argument {
    node: Node,
    length: usize,
    position: usize,
    // The entry point knows nothing of the rest.
    /// The argument before it.
    next: heap::Object,
    original: Option<Object>,
    copied: &'static Copied,
}

/// The `Layout` of an `Argument`.
static ARGUMENT: [usize; 4] = [size_of::<Argument>(), 2, 0, 8];

#[derive(Default)]
pub struct Copies {
    /// The last argument. This has a reference to each.
    last: heap::Object,
    /// The address of the node of each Python object.
    nodes: ByAddress,
    /// The Python object of each value. The arguments are added when it is first needed.
    objects: ByAddress,
}

impl Copies {
    fn arguments(&self) -> impl Iterator<Item = *mut Argument> + use<> {
        let argument =
            |node: heap::Object| (!node.is_null()).then(|| heap::rows(node).cast::<Argument>());
        core::iter::successors(argument(self.last), move |&it| {
            // SAFETY: they last until `self` is dropped.
            argument(unsafe { (*it).next })
        })
    }

    /// A node is noted only when the next is looked for, so a lone container needs no dict.
    fn node_of(&mut self, value: Ref) -> Outcome<Option<heap::Object>> {
        // SAFETY: the arguments are alive.
        let last = unsafe { self.arguments().next().map(|it| &*it) };
        if let Some(Argument {
            original: Some(last),
            ..
        }) = last
        {
            self.nodes.set(
                last.borrow().cast::<u8>(),
                addresses::number(self.last)?.borrow(),
            )?;
        }
        Ok((self.nodes.get(value.cast::<u8>())?).map(|node| ffi::PyLong_AsVoidPtr(node).cast()))
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        for argument in self.arguments() {
            // SAFETY: it is alive, and the iterator has already read what follows it.
            unsafe {
                (*argument).original = None;
                pycc_release_object(Argument::object(argument));
            }
        }
    }
}

impl Argument {
    fn object(row: *mut Self) -> heap::Object {
        row.cast::<heap::Header>().wrapping_sub(1)
    }
}

/// # Safety
/// The layout is static.
unsafe fn new_object(layout: *const Layout, length: usize) -> Outcome<heap::Object> {
    // SAFETY: the caller vouches for the layout.
    match unsafe { pycc_new_object(layout, length) } {
        object if object.is_null() => Err(errors::no_memory()),
        object => Ok(object),
    }
}

impl Copied {
    /// How many rows a value has, and a list for each column, or else the names of its fields.
    fn columns_of(&self, value: Ref) -> Result<(isize, [Object; 2]), Reason> {
        let class = value.class();
        let [first, second] = match self.kind {
            CopiedKind::List if class == builtin!(PyList_Type) => [Some(value.own()), None],
            CopiedKind::Set if class == builtin!(PySet_Type) => [ffi::PySequence_List(value), None],
            CopiedKind::Tuple if value.is_instance(builtin!(PyTuple_Type)) => {
                [ffi::PySequence_List(value), None]
            }
            CopiedKind::Dict if class == builtin!(PyDict_Type) => [
                ffi::PyDict_Keys(value),
                Some(ffi::PyDict_Values(value).ok_or(Raised)?),
            ],
            CopiedKind::List if typed::is_list(value) => [ffi::PySequence_List(value), None],
            CopiedKind::Dict if typed::is_dict(value) => {
                let values = typed::values(value)?;
                [ffi::PySequence_List(value), Some(values)]
            }
            CopiedKind::Dataclass(own) => {
                return Ok((1, [own.parts_of(class)?.ok_or(Reason::Type)?, value.own()]));
            }
            _ => return Err(Reason::Type),
        };
        let first = first.ok_or(Raised)?;
        Ok((
            ffi::PyList_Size(first.borrow()),
            [first, second.unwrap_or(value.own())],
        ))
    }

    fn cell(&self, columns: &[Object; 2], row: isize, column: usize) -> Option<Object> {
        match self.kind {
            CopiedKind::Dataclass(_) => {
                let name = ffi::PyTuple_GetItem(columns[0].borrow(), column as isize)?;
                ffi::PyObject_GetAttr(columns[1].borrow(), name)
            }
            _ => ffi::PyList_GetItem(columns[column].borrow(), row).map(Ref::own),
        }
    }

    /// Where a cell is, in the user's terms.
    #[cold]
    fn place(&self, columns: &[Object; 2], row: isize, column: usize) -> Outcome<Message> {
        let first = columns[0].borrow();
        let (words, shown) = match (&self.kind, column) {
            (CopiedKind::List | CopiedKind::Tuple, _) => {
                return Ok(Message::of(format_args!("item {row}")));
            }
            (CopiedKind::Dataclass(_), _) => {
                ("field", ffi::PyTuple_GetItem(first, column as isize))
            }
            (CopiedKind::Set, _) => ("the item", ffi::PyList_GetItem(first, row)),
            (CopiedKind::Dict, 0) => ("the key", ffi::PyList_GetItem(first, row)),
            (CopiedKind::Dict, _) => ("the value for", ffi::PyList_GetItem(first, row)),
        };
        let shown = ffi::PyObject_Repr(shown.ok_or(Raised)?).ok_or(Raised)?;
        let shown = object::message(shown)?;
        Ok(Message::of(format_args!("{words} {:.80}", shown.as_str())))
    }

    /// Fills the first rows, for as long as they are single numbers that need no conversion.
    ///
    /// # Safety
    /// The rows have this type and length.
    unsafe fn pass_numbers(&self, items: Ref, rows: heap::Object, length: isize) -> isize {
        let ([item], false) = (
            &*self.columns,
            matches!(self.kind, CopiedKind::Dataclass(_)),
        ) else {
            return 0;
        };
        for row in 0..length {
            match ffi::PyList_GetItem(items, row).and_then(|it| exact::number(&item.form, it)) {
                // SAFETY: each row is one slot.
                Some(slot) => unsafe { heap::rows(rows).cast::<u64>().offset(row).write(slot) },
                None => return row,
            }
        }
        length
    }

    fn row(&self, rows: heap::Object, row: isize) -> *mut u64 {
        heap::rows(rows)
            .wrapping_offset(row * self.layout.size as isize)
            .cast()
    }
}

/// # Safety
/// `slots` has room for an object.
pub unsafe fn pass(
    arguments: &mut Arguments<Exchange>,
    copied: &'static Copied,
    value: Ref,
    slots: *mut u64,
) -> Result<bool, Reason> {
    let (copies, slot) = (&mut arguments.holder.copies, slots.cast::<heap::Object>());
    let (length, columns) = copied.columns_of(value)?;
    // SAFETY: the caller vouches for the slot. Nodes last as long as the exchange, and each
    // pointer that is stored has a reference of its own.
    let rows = unsafe {
        if let Some(node) = copies.node_of(value)? {
            let other = (*heap::rows(node).cast::<Argument>()).copied;
            if ptr::eq(other, copied) {
                heap::retain(node);
                slot.write(node);
                return Ok(true);
            } else if other.changes | copied.changes != 0 {
                return Err(Reason::Repeated);
            }
        }
        let node = new_object(ARGUMENT.as_ptr().cast(), 1)?;
        let argument = heap::rows(node).cast::<Argument>();
        (&raw mut (*argument).copied).write(copied);
        (*argument).next = core::mem::replace(&mut copies.last, node);
        (*argument).original = Some(value.own());
        heap::retain(node);
        slot.write(node);
        ((*argument).length, (*argument).position) = (length as usize, copied.position);
        (*argument).node.rows = new_object(copied.layout, length as usize)?;
        (*argument).node.rows
    };
    // The costliest row speaks for all.
    let (before, mut most) = (arguments.cost, arguments.cost);
    // SAFETY: the rows have just been made.
    for row in unsafe { copied.pass_numbers(columns[0].borrow(), rows, length) }..length {
        arguments.cost = before;
        for (column, (ty, slots)) in
            Type::placed(&copied.columns, copied.row(rows, row)).enumerate()
        {
            let cell = copied.cell(&columns, row, column).ok_or(Raised)?;
            // SAFETY: the layout has room for the columns, and releases what they hold.
            let (faults, go_on) = (arguments.faults, unsafe {
                arguments.take(ty, cell.borrow(), slots)
            });
            if arguments.faults != faults && ffi::PyErr_Occurred().is_none() {
                arguments.locate(format_args!("{}", copied.place(&columns, row, column)?));
            }
            if !go_on {
                return Ok(false);
            }
        }
        most = most.max(arguments.cost);
    }
    arguments.cost = most;
    Ok(true)
}

impl Exchange {
    /// Gives each argument that the function may have changed its new contents. `renew` has the
    /// entry point replace the rows of a node.
    pub(super) fn write_back(
        &mut self,
        renew: impl Fn(heap::Object) -> Outcome<()>,
    ) -> Outcome<()> {
        // SAFETY: the arguments are alive, and the entry point leaves rows of their types in them.
        self.copies.arguments().try_for_each(|argument| unsafe {
            if (*argument).copied.changes == 0 || (*argument).node.value.is_null() {
                return Ok(());
            }
            renew(Argument::object(argument))?;
            let original = (*argument).original.as_ref().map(Object::borrow);
            self.contents((*argument).copied, (*argument).node.rows, original)
                .map(drop)
        })
    }

    /// # Safety
    /// `slots` holds a node with rows of this type.
    pub(super) unsafe fn copy_out(
        &mut self,
        copied: &'static Copied,
        slots: *const u64,
    ) -> Outcome<Object> {
        // SAFETY: the caller vouches for the node, and the arguments are alive.
        unsafe {
            let node = &*heap::rows(slots.cast::<heap::Object>().read()).cast::<Node>();
            if node.value.is_null() {
                return self.contents(copied, node.rows, None);
            }
            if self.copies.objects.0.is_none() {
                for argument in self.copies.arguments().map(|it| &*it) {
                    let original = argument.original.as_ref().ok_or(Raised)?;
                    self.copies
                        .objects
                        .set(argument.node.value, original.borrow())?;
                }
            }
            if let Some(known) = self.copies.objects.get(node.value)? {
                return Ok(known.own());
            }
            let made = self.contents(copied, node.rows, None)?;
            self.copies
                .objects
                .set(node.value, made.borrow())
                .map(|()| made)
        }
    }

    /// Puts what the rows hold in `target`, or else in a new object. The target is changed only
    /// once every item has been made.
    ///
    /// # Safety
    /// The rows have this type.
    unsafe fn contents(
        &mut self,
        copied: &'static Copied,
        rows: heap::Object,
        target: Option<Ref>,
    ) -> Outcome<Object> {
        // SAFETY: the caller vouches for the rows.
        let count = unsafe { (*rows).length } as isize;
        let cells = ffi::PyList_New(count * copied.columns.len() as isize).ok_or(Raised)?;
        let mut positions = 0..;
        for row in 0..count {
            let columns = Type::placed(&copied.columns, copied.row(rows, row));
            for ((ty, slots), position) in columns.zip(&mut positions) {
                // SAFETY: likewise.
                let cell = match unsafe { exact::result(&ty.form, slots) } {
                    Some(number) => number.ok_or(Raised)?,
                    // SAFETY: likewise.
                    None => unsafe { results::make(self, ty, slots) }?,
                };
                check(ffi::PyList_SetItem(cells.borrow(), position, cell))?;
            }
        }
        let cell = |position| ffi::PyList_GetItem(cells.borrow(), position).ok_or(Raised);
        let or_new =
            |new: &dyn Fn() -> Option<Object>| target.map(Ref::own).or_else(new).ok_or(Raised);
        let plain = [builtin!(PyList_Type), builtin!(PyDict_Type)];
        match copied.kind {
            CopiedKind::List | CopiedKind::Dict
                if let Some(target) = target.filter(|it| !plain.contains(&it.class())) =>
            {
                typed::refill(target, cells.borrow(), copied.columns.len())
            }
            CopiedKind::List => match target {
                Some(list) => check(ffi::PyList_SetSlice(list, 0, isize::MAX, cells.borrow()))
                    .map(|()| list.own()),
                None => Ok(cells),
            },
            CopiedKind::Tuple => ffi::PyList_AsTuple(cells.borrow()).ok_or(Raised),
            CopiedKind::Set => {
                let set = or_new(&|| ffi::PySet_New(None))?;
                check(ffi::PySet_Clear(set.borrow()))?;
                (0..count).try_for_each(|row| check(ffi::PySet_Add(set.borrow(), cell(row)?)))?;
                Ok(set)
            }
            CopiedKind::Dict => {
                let dict = or_new(&|| ffi::PyDict_New())?;
                ffi::PyDict_Clear(dict.borrow());
                for row in 0..count {
                    check(ffi::PyDict_SetItem(
                        dict.borrow(),
                        cell(2 * row)?,
                        cell(2 * row + 1)?,
                    ))?;
                }
                Ok(dict)
            }
            CopiedKind::Dataclass(class) if class.own()? == builtin!(PyDict_Type) => {
                let (dict, keys) = (or_new(&|| ffi::PyDict_New())?, class.own_parts()?);
                for field in 0..copied.columns.len() as isize {
                    let key = ffi::PyTuple_GetItem(keys.borrow(), field).ok_or(Raised)?;
                    check(ffi::PyDict_SetItem(dict.borrow(), key, cell(field)?))?;
                }
                Ok(dict)
            }
            CopiedKind::Dataclass(class) => {
                let (own, names) = (class.own()?, class.own_parts()?);
                // SAFETY: it is a class.
                let instance = or_new(&|| unsafe { ffi::PyType_GenericAlloc(own, 0) })?;
                for field in 0..copied.columns.len() as isize {
                    let name = ffi::PyTuple_GetItem(names.borrow(), field).ok_or(Raised)?;
                    check(ffi::PyObject_GenericSetAttr(
                        instance.borrow(),
                        name,
                        cell(field)?,
                    ))?;
                }
                Ok(instance)
            }
        }
    }
}
