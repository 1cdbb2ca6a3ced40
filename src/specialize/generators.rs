//! Generator functions.
//!
//! Calling one only makes an object that holds its arguments. Its body is an instance that takes
//! that object, stores each item in it, and is [resumable](crate::ir::resumable) after each.

use std::rc::Rc;

use super::form::Form;
use super::heap::{HELD, Sort};
use super::value::{Callee, Mark, Value};
use super::{Eval, Specializer, Stop};
use crate::hir::Name;
use crate::ir::{self, End, Op, Structured};

pub const ITERATORS: &str = "containers/iterators";

const FRAME: &str = ".frame";

/// The fields for the defaults and captures of a function, and then for its parameters.
fn inputs(function: &Callee) -> (Vec<Name>, Vec<Name>) {
    let code = &function.code;
    let defaults = code.params.iter().filter(|param| param.has_default).count();
    let held =
        (0..defaults + code.captures.len()).map(|position| format!("{HELD}{position}").into());
    let params = code
        .params
        .iter()
        .map(|param| format!("{} ", code.locals[param.local]).into());
    (held.collect(), params.collect())
}

impl Specializer<'_> {
    pub(super) fn start_generator(
        &mut self,
        function: &Callee,
        held: &[Value],
        args: &[Value],
    ) -> Eval {
        let object = self.type_here(Sort::Generator(function.clone()));
        let generator = self.new_object(object);
        let row = self.first_row(&generator).expect("it is an object");
        let (held_names, params) = inputs(function);
        for (name, value) in held_names.iter().zip(held).chain(params.iter().zip(args)) {
            self.put_field(row, name, value)?;
        }
        let frame = Value::Object(self.type_here(Sort::Rows), self.b().no_object());
        self.put_field(row, &FRAME.into(), &frame)?;
        self.call_prelude(ITERATORS, "started", &[generator])
    }

    /// Runs a generator up to its next `yield`, and says whether there was one.
    pub(super) fn advance(&mut self, function: &Callee, generator: &Value) -> Eval {
        let function = Callee {
            mark: Mark::Resumed,
            ..function.clone()
        };
        self.call_instance(&function, &Rc::from([]), std::slice::from_ref(generator))
    }

    /// Builds the instance that `advance` calls.
    pub(super) fn generator_body(&mut self, function: &Callee, generator: &Value) -> Eval<Form> {
        let row = self.first_row(generator).expect("it is an object");
        let (held, params) = inputs(function);
        let mut read = |names: Vec<Name>| {
            names
                .iter()
                .map(|it| self.read_field(row, it))
                .collect::<Eval<Vec<_>>>()
        };
        let (held, args) = (read(held)?, read(params)?);
        let called = Callee {
            mark: Mark::None,
            ..function.clone()
        };
        self.cx.generator = Some(row);
        match self.inline(&called, &held.into(), args) {
            Ok(_) => {
                let more = self.b().boolean(false);
                self.b().set_end(End::Return([more][..].into()));
            }
            Err(Stop::Diverged) => {}
            Err(stop) => return Err(stop),
        }
        let (home, site) = (
            self.heap.slots(row.ty, &FRAME.into()).remove(0),
            self.no_memory_for_object(),
        );
        let (f, heap) = (&mut self.cx.b.f, &mut self.heap);
        f.results = vec![ir::Ty::BOOL];
        if self.diagnostics.iter().all(|found| !found.is_error()) {
            let id = |slot| heap.field_id(row.ty, format!("{FRAME} {slot}").into());
            *f = ir::resumable(f, home, site, id);
        }
        Ok(Form::Real(crate::types::Scalar::BOOL))
    }

    pub(super) fn yielded(&mut self, item: Value) -> Eval {
        let Some(row) = self.cx.generator.filter(|_| self.cx.frames.len() == 1) else {
            return self.refuse("`yield` cannot be used here");
        };
        self.require_no_cleanup()?;
        self.share_later_assigned(&item)?;
        self.write_field(row, &".item".into(), item)?;
        self.b().emit(Op::Suspend, &[], &[], None);
        Ok(Value::NONE)
    }
}
