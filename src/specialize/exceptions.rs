//! Exceptions as values, and raising them.
//!
//! A built-in exception that has not been raised is its class and its arguments. One that has been
//! caught is the runtime's record of it, with the classes that it can have.

use std::sync::Arc;

use indexmap::IndexSet;

use super::text::Message;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::Expr;
use crate::ir::{self, Binary, Cause, End, Op, Site, Structured};
use crate::types::{Arguments, Comparison, ErrorClass, Exception, Piece, Thrown};

/// Where a record has the number of its class, and the bounds of its message.
const CLASS_WORD: i64 = 1;
const MESSAGE_WORDS: [i64; 2] = [2, 3];

impl Specializer<'_> {
    /// The classes of an `except` clause.
    pub(super) fn error_classes(&self, value: &Value) -> Eval<Vec<ErrorClass>> {
        let class = |value: &Value| match *value {
            Value::Static(Static::Class(Class::Exception(class))) => Ok(class.into()),
            _ => self.expected("an exception class that is known at build time", value),
        };
        match value {
            Value::Compound(Tag::Tuple, items) => items.iter().map(class).collect(),
            single => Ok(vec![class(single)?]),
        }
    }

    /// What an exception can be, given its causes and the clause that caught it.
    pub(super) fn thrown_by(
        &self,
        mut causes: IndexSet<Cause>,
        clause: &[ErrorClass],
    ) -> Arc<[Thrown]> {
        let builtin = |classes: &[Exception]| {
            Vec::from_iter(classes.iter().map(|&it| Cause::Raise(it.into())))
        };
        let (mut thrown, mut next) = (Vec::new(), 0);
        while let Some(cause) = causes.get_index(next).cloned() {
            next += 1;
            match cause {
                Cause::Raise(raised) => thrown.push(raised),
                Cause::Call(id) => {
                    causes.extend(builtin(&[
                        Exception::RecursionError,
                        Exception::KeyboardInterrupt,
                    ]));
                    causes.extend(self.functions[id].as_ref().map_or_else(
                        || builtin(Exception::ALL),
                        |f| f.causes(f.body, &Exception::BaseException.into(), None),
                    ));
                }
            }
        }
        thrown.retain(|it| clause.iter().any(|caught| it.class.is_a(caught)));
        // Then only a signal handler can raise it.
        if thrown.is_empty() {
            let (class, arguments) = (clause[0].clone(), Arguments::Message);
            thrown.push(Thrown { class, arguments });
        }
        thrown.into()
    }

    /// A union in which the first value stands wherever the test of no other holds.
    fn one_of(&mut self, mut variants: Vec<(ir::Value, Value)>) -> Value {
        let b = self.b();
        let any = (variants[1..].iter()).fold(b.boolean(false), |any, (holds, _)| {
            b.binary(Binary::Or, any, *holds)
        });
        variants[0].0 = b.not(any);
        self.narrow(&Value::Union(variants.into()))
    }

    fn word(&mut self, record: &Value, position: i64) -> ir::Value {
        let position = self.b().int(position);
        self.b().load(record.leaves()[0], &[position])[0]
    }

    /// `type(exception)`.
    pub(super) fn class_of_error(&mut self, exception: &Value) -> Value {
        let class = |class| Value::Static(Static::Class(Class::Exception(class)));
        let thrown = match exception {
            Value::Compound(Tag::Caught(thrown), _) => thrown,
            Value::Compound(Tag::Exception(own), _) => return class(*own),
            _ => return Value::NONE,
        };
        let number = self.word(exception, CLASS_WORD);
        let classes = IndexSet::<_>::from_iter(thrown.iter().map(|it| &it.class));
        let variants = classes.into_iter().map(|it| {
            let is_it = self
                .b()
                .compare_with(Comparison::Eq, number, it.number().into());
            (is_it, class(it.nearest_builtin()))
        });
        let variants = variants.collect();
        self.one_of(variants)
    }

    /// `exception.args`.
    fn arguments_of(&mut self, exception: &Value) -> Eval {
        let Value::Compound(Tag::Caught(thrown), record) = exception else {
            return Ok(Value::tuple(exception.parts().cloned()));
        };
        let message = self.call_prelude("exceptions", "message_in", record)?;
        let [start, end] = MESSAGE_WORDS.map(|word| self.word(exception, word));
        let mut variants = Vec::new();
        for arguments in IndexSet::<_>::from_iter(thrown.iter().map(|it| it.arguments)) {
            variants.push(match arguments {
                Arguments::None => (
                    self.b().compare(Comparison::Eq, start, end),
                    Value::tuple([]),
                ),
                Arguments::Message => (
                    self.b().compare(Comparison::Ne, start, end),
                    Value::tuple([message.clone()]),
                ),
                Arguments::Listed => return self.refuse("these `args` are more than a message"),
            });
        }
        Ok(self.one_of(variants))
    }

    /// The intrinsics of exceptions. `prelude/intrinsics.pyi` says what each does.
    pub(super) fn exception_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        Ok(match (name, args) {
            ("error_type", [exception]) => self.class_of_error(exception),
            ("error_arguments", [exception]) => self.arguments_of(exception)?,
            ("error_record", [Value::Compound(Tag::Caught(_), record)]) => record[0].clone(),
            ("error_record", [_]) => Value::NONE,
            ("error_message", [Value::Compound(Tag::Exception(class), args)]) => {
                let mut message = Message::default();
                self.write_message(&(*class).into(), args, &mut message)?;
                let codes = self.message_written_out(message);
                self.string_of(codes)
            }
            ("is_error_subclass", [class, bases]) => {
                let (class, bases) = (self.error_classes(class)?, self.error_classes(bases)?);
                self.boolean(bases.iter().any(|base| class[0].is_a(base)))
            }
            _ => return self.string_intrinsic(name, args),
        })
    }

    pub(super) fn raise_statement(&mut self, exception: &Expr, cause: Option<&Expr>) -> Eval<()> {
        let exception = self.expr(exception)?;
        let cause = cause.map_or(Ok(Value::NONE), |cause| self.expr(cause))?;
        let raise = &mut |this: &mut Self, operands: &[Value]| match operands {
            [exception, Value::Static(Static::None)] => this.throw(exception, this.here()),
            [exception, cause] => {
                let records = [this.recorded(exception)?, this.recorded(cause)?];
                this.resume(&records, this.here())
            }
            _ => unreachable!("there are two"),
        };
        self.cases(&[exception, cause], raise).map(drop)
    }

    /// A bare `raise`, which adds no line to the traceback.
    pub(super) fn reraise(&mut self) -> Eval<()> {
        let Some(exception) = self.frame().rescues.handling.last().cloned() else {
            let error = self.fault("a bare `raise` must be inside an `except` block");
            return self.stop(error.help("pass the exception here, and raise it by name"));
        };
        self.resume(&[exception], self.nowhere()).map(drop)
    }

    fn nowhere(&self) -> Site {
        Site {
            frames: [].into(),
            ..self.here()
        }
    }

    /// An exception as if it had been caught, with no traceback if it has not.
    fn recorded(&mut self, exception: &Value) -> Eval {
        if let Value::Compound(Tag::Caught(_), _) = exception {
            return Ok(exception.clone());
        }
        let any = [(vec![Exception::BaseException.into()], &[][..])];
        let mut caught = self.converge(&[], |this, done| {
            let mut throw = |this: &mut Self| {
                this.guarded(|this| this.throw(exception, this.nowhere()))
                    .map(drop)
            };
            this.catching(
                (&any, &[]),
                [&mut throw, &mut |_| Ok(())],
                &mut |this, _, caught| Err(this.jump(done, vec![this.bound_here(caught)])),
            )?;
            unreachable!("every path has jumped")
        })?;
        Ok(caught.remove(0).value)
    }

    /// Raises a caught exception, which its cause may follow.
    fn resume(&mut self, records: &[Value], site: Site) -> Eval {
        let Value::Compound(Tag::Caught(thrown), _) = &records[0] else {
            unreachable!("it has been caught");
        };
        let records: ir::Values = records.iter().map(|record| record.leaves()[0]).collect();
        // It may follow the statements of a `finally` block.
        self.guarded(|this| {
            (this.b()).emit(Op::Resume(thrown.clone()), &records, &[], Some(&site));
            Err(this.b().end(End::Unreachable).into())
        })
    }

    /// `place` has the frames that this adds to the traceback.
    fn throw(&mut self, exception: &Value, place: Site) -> Eval {
        let (class, args) = match exception {
            Value::Static(Static::Class(Class::Exception(class))) => (*class, &[][..]),
            Value::Compound(Tag::Exception(class), args) => (*class, &args[..]),
            Value::Compound(Tag::Caught(_), _) => {
                return self.resume(std::slice::from_ref(exception), place);
            }
            other => return self.refuse(format!("`{}` cannot be raised", self.describe(other))),
        };
        let (class, mut message) = (ErrorClass::from(class), Message::default());
        self.write_message(&class, args, &mut message)?;
        let is_plain = matches!(args, [only] if only.is_str() && *only != Value::str(""));
        if !args.is_empty() && (!is_plain || class.is_a(&Exception::KeyError.into())) {
            message.pieces.push(Piece::Arguments);
            self.write_literals(args, &mut message)?;
        }
        let site = Site {
            exception: Some(class),
            text: message.pieces.into(),
            ..place
        };
        Err(self.b().end(End::Raise(site, message.values)).into())
    }

    /// Appends the `str` of an exception with these arguments.
    fn write_message(&mut self, class: &ErrorClass, args: &[Value], out: &mut Message) -> Eval<()> {
        let of_codecs = [Exception::UnicodeEncodeError, Exception::UnicodeDecodeError];
        match args {
            _ if of_codecs.iter().any(|&it| class.is_a(&it.into())) => {
                let text = self.call_prelude("strings/encodings", "complaint", args)?;
                self.write_message(&Exception::UnicodeError.into(), &[text], out)
            }
            [] => Ok(()),
            [key] if class.is_a(&Exception::KeyError.into()) => self.write_literal(key, out),
            [_] => self.text(args.to_vec()).map(|text| self.write(&text, out)),
            _ if class.is_a(&Exception::OSError.into()) => {
                self.refuse(format!("`{}` takes only a message here", class.name()))
            }
            _ => self.write_literal(&Value::tuple(args.to_vec()), out),
        }
    }

    /// Appends `repr(value)`. The runtime quotes strings, so a key that is missing costs no code.
    fn write_literal(&mut self, value: &Value, out: &mut Message) -> Eval<()> {
        match value {
            _ if value.variants().all(Value::is_str) => {
                out.values.push(self.codes_of(value));
                out.pieces.push(Piece::Quoted);
            }
            Value::Compound(Tag::Tuple, items) => {
                self.write(&Value::str("("), out);
                self.write_literals(items, out)?;
                self.write(&Value::str(if items.len() == 1 { ",)" } else { ")" }), out);
            }
            _ => self
                .repr(value.clone())
                .map(|text| self.write(&text, out))?,
        }
        Ok(())
    }

    fn write_literals(&mut self, values: &[Value], out: &mut Message) -> Eval<()> {
        values.iter().enumerate().try_for_each(|(position, value)| {
            self.write(&Value::str(if position > 0 { ", " } else { "" }), out);
            self.write_literal(value, out)
        })
    }
}
