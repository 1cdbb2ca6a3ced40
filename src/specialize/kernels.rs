//! The intrinsics with which the prelude makes ufuncs of the user's functions.
//! `prelude/intrinsics.pyi` says what each does.

use rustc_hash::FxHashSet;

use super::form::Form;
use super::ufuncs::classes;
use super::value::{Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::hir::ParamKind;
use crate::ir::{self, End, Op, Schedule, Structured, Ty};
use crate::types::{Cores, Scalar};

/// What is known of a call that has not been made.
pub struct Examined {
    /// None if it never returns.
    pub result: Option<Form>,
    /// Whether it changes nothing but its arguments, so that calls can be made in any order.
    pub is_isolated: bool,
    pub has_loops: bool,
}

impl Form {
    /// That of a number that is not a constant.
    pub fn number(class: Scalar) -> Self {
        let part = Self::Real(Scalar {
            dtype: class.dtype.part(),
            ..class
        });
        match class.dtype.parts() {
            1 => part,
            parts => Self::Compound(Tag::Complex(class), vec![part; parts]),
        }
    }
}

impl Specializer<'_> {
    pub(super) fn kernel_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        Ok(match (name, args) {
            ("examined", [function, operands @ ..]) => {
                let form = |operand: &Value| match operand {
                    Value::Array(_) => Ok(self.form(operand)),
                    _ => self.class_of(operand).map(Form::number),
                };
                let forms: Vec<_> = operands.iter().map(form).collect::<Eval<_>>()?;
                let examined = self.examine(function, &forms)?;
                let result = examined.result.unwrap_or(Form::Real(Scalar::FLOAT));
                let found = self
                    .inferred(&result)
                    .map_or(Value::NONE, |it| classes(&it));
                Value::tuple([
                    found,
                    Value::str(&result.to_string()),
                    self.boolean(examined.is_isolated),
                    self.boolean(examined.has_loops),
                ])
            }
            ("declaration_of", [Value::Compound(Tag::Function(function), _)]) => {
                let params = function.code.params.iter();
                let count = params
                    .filter(|it| matches!(it.kind, ParamKind::Positional | ParamKind::Either))
                    .count();
                Value::tuple([Value::str(&function.code.name), self.integer(count as i128)])
            }
            ("parsed_layout", [Value::Static(Static::Str(text))]) => match Cores::parse(text) {
                Ok(cores) => self.cores_value(&cores),
                Err(why) => return self.refuse(format!("invalid layout: {why}")),
            },
            ("each_independently", [length, visit]) => {
                self.each(Schedule::Independent, length, visit)?
            }
            ("each_in_turn", [length, visit]) => self.each(Schedule::Fallback, length, visit)?,
            ("is_disturbed", &[Value::Array(source), Value::Array(target)]) => {
                let conflicts = Op::Conflicts { elementwise: true };
                Value::bool(self.b().pure(conflicts, &[target, source], Ty::BOOL))
            }
            _ => return self.array_intrinsic(name, args),
        })
    }

    fn each(&mut self, schedule: Schedule, length: &Value, visit: &Value) -> Eval {
        let (bounds, mut error) = ([self.b().int(0), self.int_operand(length)?], None);
        self.b().loop_site = Some(self.here());
        self.count(schedule, &bounds, &[], |this, _, counter| {
            let visited = this.call(visit, &[Value::int(counter[0])], &[]);
            visited
                .map(|_| ir::Values::new())
                .map_err(|stop| stop.deferred(&mut error))
        });
        error.map_or(Ok(Value::NONE), Err)
    }

    /// Compiles a call on the side, with arguments of these forms.
    pub(super) fn examine(&mut self, function: &Value, operands: &[Form]) -> Eval<Examined> {
        let own = self.form_keeping(function, &|_| true);
        let captures_memory = own.slots().iter().any(|it| it.is_counted());
        let form = Form::Compound(Tag::Tuple, [&[own], operands].concat());
        let mut cx = Context::new(&self.cx.name, &form.slots(), self.cx.at);
        cx.dialect = self.dialect().clone();
        let (built, result, diagnostics) = self.build(cx, |this| {
            let slots = this.f().params().to_vec();
            let values = Vec::from_iter(
                this.unflatten(&form, &mut slots.as_slice())
                    .parts()
                    .cloned(),
            );
            let result = this.call(&values[0], &values[1..], &[])?;
            this.b().set_end(End::Return(ir::Values::new()));
            Ok(this.form(&result))
        });
        if diagnostics.iter().any(Diagnostic::is_error) {
            self.diagnostics.extend(diagnostics);
            return Err(Stop::Reported);
        }
        let is_effect = |op: &Op| match op {
            Op::Print | Op::Entropy | Op::Clock | Op::State | Op::ThreadLocal(_) => true,
            _ => captures_memory && (op.writes_first() || matches!(op, Op::Set(_))),
        };
        Ok(Examined {
            result,
            is_isolated: !self.may_reach(&built, is_effect),
            has_loops: self.may_reach(&built, Op::repeats),
        })
    }

    /// Nothing is known of a callee that is still being built.
    fn may_reach(&self, start: &ir::Function, is_wanted: impl Fn(&Op) -> bool) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![Some(start)]);
        while let Some(next) = pending.pop() {
            let is_found = |f: &&ir::Function| f.all_insts().iter().any(|&it| is_wanted(&f[it].op));
            let Some(f) = next.filter(|f| !is_found(f)) else {
                return true;
            };
            let callees = f.callees().filter(|&id| seen.insert(id));
            pending.extend(callees.map(|id| self.functions[id].as_ref()));
        }
        false
    }
}
