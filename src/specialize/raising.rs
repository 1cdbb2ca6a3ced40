//! `raise`.
//!
//! The text of its site is the exception's message. Unless that is the only argument, the arguments
//! and attributes follow as they would be written in a call, for a caller in Python to read.

use super::exceptions::ARGUMENTS;
use super::heap::Sort;
use super::text::Message;
use super::value::{Class, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{Expr, Name};
use crate::ir::{self, End, Op, Site, Structured};
use crate::types::{ErrorClass, Exception, Kind, Piece};

impl Specializer<'_> {
    pub(super) fn raise_statement(&mut self, exception: &Expr, cause: Option<&Expr>) -> Eval<()> {
        let exception = self.expr(exception)?;
        let cause = cause.map_or(Ok(Value::NONE), |cause| self.expr(cause))?;
        let operands = [exception, cause].map(|it| self.as_caught(it));
        let raise = &mut |this: &mut Self, operands: &[Value]| match operands {
            [exception, Value::Static(Static::None)] => this.throw(exception, this.here()),
            [exception, cause] => {
                let records = [this.recorded(exception)?, this.recorded(cause)?];
                this.raise_again(&records, this.here())
            }
            _ => unreachable!("there are two"),
        };
        self.cases(&operands, raise).map(drop)
    }

    /// An object that is being handled keeps its traceback and its cause.
    fn as_caught(&mut self, exception: Value) -> Value {
        let is_it = |[_, shown]: &&[Value; 2]| {
            (exception.variants()).all(|it| shown.variants().any(|other| it == other))
        };
        let handled = self.frame().rescues.handling.iter().rfind(is_it);
        handled.map_or(exception.clone(), |[caught, _]| caught.clone())
    }

    /// A bare `raise`, which adds no line to the traceback.
    pub(super) fn reraise(&mut self) -> Eval<()> {
        let Some([caught, _]) = self.frame().rescues.handling.last().cloned() else {
            let error = self.fault("a bare `raise` must be inside an `except` block");
            return self.stop(error.help("pass the exception here, and raise it by name"));
        };
        self.raise_again(&[caught], self.nowhere()).map(drop)
    }

    pub(super) fn nowhere(&self) -> Site {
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
                &mut |this, _, shown| {
                    let caught = this.as_caught(shown);
                    Err(this.jump(done, vec![this.bound_here(caught)]))
                },
            )?;
            unreachable!("every path has jumped")
        })?;
        Ok(caught.remove(0).value)
    }

    /// Raises a caught exception, which its cause may follow.
    fn raise_again(&mut self, caught: &[Value], site: Site) -> Eval {
        let Value::Compound(Tag::Caught(thrown), _) = &caught[0] else {
            unreachable!("it has been caught");
        };
        if let [_, number, payload] = caught[0].leaves()[..] {
            self.b().emit(Op::Attach, &[number, payload], &[], None);
        }
        let records: ir::Values = caught.iter().map(|it| it.leaves()[0]).collect();
        // It may follow the statements of a `finally` block.
        self.guarded(|this| {
            (this.b()).emit(Op::Resume(thrown.clone()), &records, &[], Some(&site));
            Err(this.b().end(End::Unreachable).into())
        })
    }

    /// `place` has the frames that this adds to the traceback.
    fn throw(&mut self, exception: &Value, place: Site) -> Eval {
        let own = (exception.class_of_instance()).and_then(|class| self.error_class(&class));
        let (class, message) = match (exception, own) {
            (Value::Static(Static::Class(Class::Exception(_)) | Static::Defined(_)), _) => {
                let instance = self.call(exception, &[], &[])?;
                return self.throw(&instance, place);
            }
            (Value::Compound(Tag::Caught(_), _), _) => {
                return self.raise_again(std::slice::from_ref(exception), place);
            }
            (&Value::Compound(Tag::Exception(class), ref args), _) => {
                (class.into(), self.prepared(class.into(), args)?)
            }
            (_, Some(class)) => (class, self.prepared_object(exception)?),
            (other, _) => {
                return self.refuse(format!("`{}` cannot be raised", self.describe(other)));
            }
        };
        let site = Site {
            exception: Some(class),
            text: message.pieces.into(),
            ..place
        };
        Err(self.b().end(End::Raise(site, message.values)).into())
    }

    /// Attaches the payload of a built-in exception if it needs one, and gives its text.
    fn prepared(&mut self, class: ErrorClass, args: &[Value]) -> Eval<Message> {
        let (mut message, mut listed) = (Message::default(), Message::default());
        self.write_message(&class, args, &mut message)?;
        let is_message = matches!(args, [only] if only.is_str() && *only != Value::str(""));
        if args.is_empty() || (is_message && !class.is_a(&Exception::KeyError.into())) {
            return Ok(message);
        }
        self.write_literals(args, true, &mut listed)?;
        let mut number = None;
        if self.heap.has_payloads(&class) {
            let ty = self.type_here(Sort::Rows);
            let payload = self.new_object(ty);
            let row = self.first_row(&payload).expect("it is an object");
            self.write_field(row, &ARGUMENTS.into(), Value::tuple(args.to_vec()))?;
            number = self.attach(&payload);
        }
        Ok(message.followed_by(Piece::Arguments(number), listed))
    }

    /// The same for one of the user's. An attribute that is an array, or is not set, is `...`.
    fn prepared_object(&mut self, exception: &Value) -> Eval<Message> {
        let (mut message, mut listed) = (Message::default(), Message::default());
        let text = self.text(vec![exception.clone()])?;
        self.write(&text, &mut message);
        let args = self.attribute(exception, &"args".into())?;
        for arg in args.parts() {
            self.write_literal(arg, true, &mut listed)?;
            self.write(&Value::str(", "), &mut listed);
        }
        let row = self.first_row(exception).expect("it is an object");
        let is_own = |name: &Name| !name.starts_with("_error_");
        for name in self.heap.names(row.ty).into_iter().filter(is_own) {
            let value = self.read_field(row, &name)?;
            let text = self.literal_text(&value)?;
            self.write(&Value::str(&format!("{name}=")), &mut listed);
            self.write(&text, &mut listed);
            self.write(&Value::str(", "), &mut listed);
        }
        self.write(&Value::str("_=..."), &mut listed);
        Ok(message.followed_by(Piece::Arguments(self.attach(exception)), listed))
    }

    /// Gives the payload's number.
    fn attach(&mut self, payload: &Value) -> Option<u32> {
        let (position, _) = (self.raised.payloads).insert_full(self.form(payload).object()?);
        let number = self.b().int(position as i64 + 1);
        (self.b()).emit(Op::Attach, &[number, payload.leaves()[0]], &[], None);
        Some(position as u32 + 1)
    }

    /// Appends the `str` of an exception with these arguments.
    pub(super) fn write_message(
        &mut self,
        class: &ErrorClass,
        args: &[Value],
        out: &mut Message,
    ) -> Eval<()> {
        let of_codecs = [Exception::UnicodeEncodeError, Exception::UnicodeDecodeError];
        match args {
            _ if of_codecs.iter().any(|&it| class.is_a(&it.into())) => {
                let text = self.call_prelude("strings/encodings", "complaint", args)?;
                self.write_message(&Exception::UnicodeError.into(), &[text], out)
            }
            [] => Ok(()),
            [key] if class.is_a(&Exception::KeyError.into()) => self.write_literal(key, false, out),
            [_] => self.text(args.to_vec()).map(|text| self.write(&text, out)),
            _ if class.is_a(&Exception::OSError.into()) => {
                self.refuse(format!("`{}` takes only a message here", class.name()))
            }
            _ => self.write_literal(&Value::tuple(args.to_vec()), false, out),
        }
    }

    fn literal_text(&mut self, value: &Value) -> Eval {
        self.cases(std::slice::from_ref(value), &mut |this, value| {
            let mut text = Message::default();
            match &value[0] {
                Value::Static(Static::Unbound) | Value::Array(_) => return Ok(Value::str("...")),
                value => this.write_literal(value, true, &mut text)?,
            }
            let codes = this.message_written_out(text);
            Ok(this.string_of(codes))
        })
    }

    /// Appends `repr(value)`. The runtime quotes strings, so a key that is missing costs no code.
    /// With `is_parsed`, what may be no literal is written as `_("its repr")`.
    fn write_literal(&mut self, value: &Value, is_parsed: bool, out: &mut Message) -> Eval<()> {
        let is_real = |it: &Value| matches!(it, Value::Real(class, _) if class.python || class.dtype.kind() != Kind::Bool);
        match value {
            _ if value.variants().all(Value::is_str) => {
                out.values.push(self.codes_of(value));
                out.pieces.push(Piece::Quoted);
            }
            Value::Compound(Tag::Tuple, items) => {
                self.write(&Value::str("("), out);
                self.write_literals(items, is_parsed, out)?;
                self.write(&Value::str(if items.len() == 1 { ",)" } else { ")" }), out);
            }
            _ if is_parsed && !value.variants().all(is_real) => {
                let text = self.any_repr(value)?;
                self.write(&Value::str("_("), out);
                self.write_literal(&text, false, out)?;
                self.write(&Value::str(")"), out);
            }
            _ => self.any_repr(value).map(|text| self.write(&text, out))?,
        }
        Ok(())
    }

    /// What has no `repr` in compiled code may still be a key, or an argument.
    fn any_repr(&mut self, value: &Value) -> Eval {
        let name = Value::str(&format!("<{} object>", self.describe(value)));
        (self.attempt(&mut |this| this.repr(value.clone()))).unwrap_or(Ok(name))
    }

    fn write_literals(&mut self, values: &[Value], is_parsed: bool, out: &mut Message) -> Eval<()> {
        values.iter().enumerate().try_for_each(|(position, value)| {
            self.write(&Value::str(if position > 0 { ", " } else { "" }), out);
            self.write_literal(value, is_parsed, out)
        })
    }
}

impl Message {
    fn followed_by(mut self, separator: Piece, rest: Self) -> Self {
        self.pieces
            .extend([separator].into_iter().chain(rest.pieces));
        self.values.extend(rest.values);
        self
    }
}
