//! Exceptions as values.
//!
//! A built-in exception that has not been raised is its class and its arguments, and one of the
//! user's is an object. What a handler gets is *caught*: the runtime's record, and a *payload* with a
//! number that tells its type. The payload is the user's object, or holds the arguments of a built-in
//! exception. The code that can reach the handler says which classes and payloads there may be.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::heap::Object;
use super::text::Message;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Binary, Cause, FunctionId, Structured};
use crate::types::{Arguments, Comparison, ErrorClass, Exception, Thrown};

/// Where a record has the number of its class, and the bounds of its message and arguments.
const CLASS_WORD: i64 = 1;
const BOUNDS: [i64; 3] = [2, 3, 4];

/// The field of a built-in exception's payload.
pub const ARGUMENTS: &str = ".args";

#[derive(Default)]
pub struct Raised {
    /// The type of each payload. Its number is one more than its position.
    pub payloads: IndexSet<Object>,
    /// What earlier passes over a recursive instance have found it to raise.
    guesses: FxHashMap<FunctionId, IndexSet<Thrown>>,
}

impl Specializer<'_> {
    pub(super) fn error_class(&self, value: &Value) -> Option<ErrorClass> {
        match value {
            &Value::Static(Static::Class(Class::Exception(class))) => Some(class.into()),
            Value::Static(Static::Defined(class)) => self.classes[class].error.clone(),
            _ => None,
        }
    }

    /// The user's exception classes that compiled code needs, each after its bases.
    pub(super) fn own_errors(&self) -> Vec<ErrorClass> {
        let mut classes = Vec::from_iter(self.classes.iter().filter(|(_, it)| it.is_users));
        classes.sort_by_key(|(class, it)| (it.order.len(), class.body.name.clone()));
        classes
            .iter()
            .filter_map(|(_, it)| it.error.clone())
            .collect()
    }

    /// The classes of an `except` clause.
    pub(super) fn error_classes(&self, value: &Value) -> Eval<Vec<ErrorClass>> {
        let class = |value: &Value| match self.error_class(value) {
            Some(class) => Ok(class),
            None => self.expected("an exception class that is known at build time", value),
        };
        match value {
            Value::Compound(Tag::Tuple, items) => items.iter().map(class).collect(),
            single => Ok(vec![class(single)?]),
        }
    }

    fn thrown_by(&mut self, mut causes: IndexSet<Cause>) -> IndexSet<Thrown> {
        let (mut thrown, mut next) = (IndexSet::new(), 0);
        while let Some(cause) = causes.get_index(next).cloned() {
            next += 1;
            let id = match cause {
                Cause::Call(id) => id,
                Cause::Raise(raised) => {
                    thrown.insert(raised);
                    continue;
                }
            };
            thrown.extend(
                [Exception::RecursionError, Exception::KeyboardInterrupt].map(Thrown::from),
            );
            match &self.functions[id] {
                Some(f) => causes.extend(f.causes(f.body, &Exception::BaseException.into(), None)),
                None => thrown.extend(self.raised.guesses.entry(id).or_default().iter().cloned()),
            }
        }
        thrown
    }

    /// Whether a handler in a recursive instance has been built on too small a guess.
    pub(super) fn raises_more(&mut self, id: FunctionId, f: &ir::Function) -> bool {
        let Some(before) = self.raised.guesses.get(&id).map(IndexSet::len) else {
            return false;
        };
        let causes = f.causes(f.body, &Exception::BaseException.into(), None);
        let thrown = self.thrown_by(causes.into_iter().collect());
        let guess = self.raised.guesses.entry(id).or_default();
        guess.extend(thrown);
        guess.len() > before
    }

    /// What a clause has caught, given its causes and what the `Try` passed on.
    pub(super) fn caught(
        &mut self,
        causes: IndexSet<Cause>,
        clause: &[ErrorClass],
        parts: &Value,
    ) -> Value {
        let mut thrown = Vec::from_iter(self.thrown_by(causes));
        thrown.retain(|it| clause.iter().any(|caught| it.class.is_a(caught)));
        // Only a signal handler can raise anything else, and that has a built-in class.
        let builtin = clause
            .iter()
            .find(|it| matches!(it, ErrorClass::Builtin(_)));
        if let Some(class) = builtin.filter(|_| thrown.is_empty()) {
            thrown.push(class.nearest_builtin().into());
        }
        let has_payload = thrown
            .iter()
            .any(|it| matches!(it.arguments, Arguments::Listed(Some(_))));
        let parts = parts.parts().take(if has_payload { 3 } else { 1 });
        Value::compound(Tag::Caught(thrown.into()), parts.cloned())
    }

    /// What the program sees of a caught exception: the user's object, if it has one.
    pub(super) fn shown(&mut self, caught: &Value) -> Eval {
        let Value::Compound(Tag::Caught(thrown), parts) = caught else {
            unreachable!("it has been caught");
        };
        let (builtin, own): (Vec<_>, Vec<_>) =
            (thrown.iter().cloned()).partition(|it| matches!(it.class, ErrorClass::Builtin(_)));
        let objects = own
            .iter()
            .filter_map(|it| self.payload(caught, it))
            .collect();
        let otherwise = (!builtin.is_empty())
            .then(|| Value::Compound(Tag::Caught(builtin.into()), parts.clone()));
        self.one_of(objects, otherwise)
    }

    /// The payload of an exception if it is `thrown`, and whether it is.
    fn payload(&mut self, caught: &Value, thrown: &Thrown) -> Option<(ir::Value, Value)> {
        let Arguments::Listed(Some(number)) = thrown.arguments else {
            return None;
        };
        let (leaves, has_class) = (caught.leaves(), self.has_class(caught, &thrown.class));
        let [_, start, end] = BOUNDS.map(|word| self.word(caught, word));
        let b = self.b();
        let tests = [
            b.compare_with(Comparison::Eq, leaves[1], number.into()),
            b.compare(Comparison::Ne, start, end),
        ];
        let is_it =
            (tests.into_iter()).fold(has_class, |all, test| b.binary(Binary::And, all, test));
        Some((
            is_it,
            Value::Object(self.raised.payloads[number as usize - 1].clone(), leaves[2]),
        ))
    }

    /// A union of the variants whose tests hold, and of `otherwise` where none does.
    fn one_of(&mut self, mut variants: Vec<(ir::Value, Value)>, otherwise: Option<Value>) -> Eval {
        let b = self.b();
        let any = (variants.iter()).fold(b.boolean(false), |any, (holds, _)| {
            b.binary(Binary::Or, any, *holds)
        });
        let message = "an exception from a signal handler cannot be inspected here";
        match otherwise {
            Some(value) => variants.push((b.not(any), value)),
            None if variants.is_empty() => return Err(b.end(ir::End::Unreachable).into()),
            None => self.guarded_effect(|this| {
                this.require(any, Exception::RuntimeError, message);
                Ok(())
            })?,
        }
        Ok(self.narrow(&Value::Union(variants.into())))
    }

    fn word(&mut self, caught: &Value, position: i64) -> ir::Value {
        let position = self.b().int(position);
        self.b().load(caught.leaves()[0], &[position])[0]
    }

    fn has_class(&mut self, caught: &Value, class: &ErrorClass) -> ir::Value {
        let number = self.word(caught, CLASS_WORD);
        (self.b()).compare_with(Comparison::Eq, number, class.number().into())
    }

    /// `type(exception)`, for a built-in one.
    fn class_of_error(&mut self, exception: &Value) -> Eval {
        let class = |class| Value::Static(Static::Class(Class::Exception(class)));
        let thrown = match exception {
            Value::Compound(Tag::Caught(thrown), _) => thrown,
            Value::Compound(Tag::Exception(own), _) => return Ok(class(*own)),
            _ => return self.expected("an exception", exception),
        };
        let classes = IndexSet::<_>::from_iter(thrown.iter().map(|it| &it.class));
        let others = (classes.iter().skip(1))
            .map(|it| (self.has_class(exception, it), class(it.nearest_builtin())));
        let others = others.collect();
        self.one_of(others, Some(class(classes[0].nearest_builtin())))
    }

    /// `exception.args`, for a built-in one.
    fn arguments_of(&mut self, exception: &Value) -> Eval {
        let Value::Compound(Tag::Caught(thrown), parts) = exception else {
            return Ok(Value::tuple(exception.parts().cloned()));
        };
        let mut variants = Vec::new();
        for it in thrown
            .iter()
            .filter(|it| matches!(it.arguments, Arguments::Listed(_)))
        {
            self.heap.give_payloads(&it.class);
            let Some((is_it, payload)) = self.payload(exception, it) else {
                continue;
            };
            let row = self.first_row(&payload).expect("it is an object");
            let read = self.branch(is_it, |this, is_it| match is_it {
                true => this.read_field(row, &ARGUMENTS.into()),
                false => Ok(Value::NONE),
            })?;
            variants.extend(
                (read.variants().find(|it| **it != Value::NONE)).map(|it| (is_it, it.clone())),
            );
        }
        let has = |arguments| thrown.iter().any(|it| it.arguments == arguments);
        let message = Value::tuple([self.call_prelude("exceptions", "message_in", &parts[..1])?]);
        let otherwise = has(Arguments::Message).then_some(message);
        if has(Arguments::None) {
            let [start, _, end] = BOUNDS.map(|word| self.word(exception, word));
            variants.push((
                self.b().compare(Comparison::Eq, start, end),
                Value::tuple([]),
            ));
        }
        self.one_of(variants, otherwise)
    }

    /// The intrinsics of exceptions. `prelude/intrinsics.pyi` says what each does.
    pub(super) fn exception_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        Ok(match (name, args) {
            ("error_type", [exception]) => self.class_of_error(exception)?,
            ("error_arguments", [exception]) => self.arguments_of(exception)?,
            ("error_record", [Value::Compound(Tag::Caught(_), parts)]) => parts[0].clone(),
            ("error_record", [_]) => Value::NONE,
            ("error_message", [class, Value::Compound(Tag::Tuple, args)])
                if let Some(class) = self.error_class(class) =>
            {
                self.message_of(&class, args)?
            }
            ("is_error_subclass", [class, base]) => {
                let classes = self.error_class(class).zip(self.error_class(base));
                self.boolean(classes.is_some_and(|(class, base)| class.is_a(&base)))
            }
            _ => return self.string_intrinsic(name, args),
        })
    }

    fn message_of(&mut self, class: &ErrorClass, args: &[Value]) -> Eval {
        if args.len() < 2 && !class.is_a(&Exception::KeyError.into()) || args.is_empty() {
            return self.text(args.to_vec());
        }
        let mut message = Message::default();
        self.write_message(class, args, &mut message)?;
        let codes = self.message_written_out(message);
        Ok(self.string_of(codes))
    }
}
