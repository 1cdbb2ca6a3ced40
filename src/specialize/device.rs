//! The intrinsics of `pycc.gpu`, and what becomes of calls to the C library where there is none.

use rustc_hash::FxHashMap;

use super::export::Bodies;
use super::value::Value;
use super::{Context, Eval, Specializer, Stop};
use crate::interface::Export;
use crate::ir::{self, DeviceOp, End, FunctionId, Grid, Op, Structured, Ty, Unit};
use crate::types::{Scalar, Type};

const C_LIBRARY: &str = "pycc/c_library";

impl Specializer<'_> {
    pub(super) fn device_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        let question = Grid::ALL.into_iter().find(|it| it.name() == name);
        let site = self.here();
        let emit = |this: &mut Self, op, args: &[ir::Value], types: &[Ty]| {
            this.b().emit(Op::Device(op), args, types, Some(&site))
        };
        Ok(match (name, args) {
            (_, [axis, limit @ ..]) if let Some(question) = question => {
                let op = DeviceOp::Grid(question, self.constant_operand(axis)? as usize);
                let limit = self.ints_operand(&Value::tuple(limit.iter().cloned()))?;
                Value::int(emit(self, op, &limit, &[Ty::INT])[0])
            }
            ("barrier", []) => {
                emit(self, DeviceOp::Barrier, &[], &[]);
                Value::NONE
            }
            ("shared", [shape, dtype]) => {
                let shape = self.ints_operand(shape)?;
                let ty = Ty::contiguous(self.class_of(dtype)?.dtype, shape.len());
                Value::Array(emit(self, DeviceOp::Shared, &shape, &[ty])[0])
            }
            ("atomic_add", [Value::Array(array), index, number]) => {
                let dtype = self.f().dtype(*array);
                let (index, number) = (self.ints_operand(index)?, self.number_of(number, dtype)?);
                let args = [&[*array], &index[..], &number].concat();
                let before = emit(self, DeviceOp::AtomicAdd, &args, &[Ty::Real(dtype)]);
                Value::number(Scalar::numpy(dtype), &before)
            }
            _ => return self.refuse(format!("`{name}` is not supported on these operands")),
        })
    }

    /// Finishes an export that runs on a GPU.
    pub(super) fn move_to_device(&mut self, export: &Export, bodies: &mut [Bodies]) -> Eval<()> {
        let returns = |it: &&crate::interface::Overload| it.result != Type::None;
        if let Some(overload) = export.overloads.iter().find(returns) {
            let (name, result) = (&export.symbol, &overload.result);
            let message = format!("`{name}` returns `{result}`, but a kernel returns nothing");
            let error = self.fault(message).label(export.defined, "defined here");
            return self.stop(error.help("write results to an array"));
        }
        self.cx.at = export.defined;
        let mut units =
            (bodies.iter_mut()).flat_map(|it| it.strided.iter_mut().chain([&mut it.contiguous]));
        units.try_for_each(|unit| self.replace_c_library(unit))
    }

    /// The prelude's substitutes may call the C library in their turn.
    fn replace_c_library(&mut self, unit: &mut Unit) -> Eval<()> {
        let (mut made, site) = (FxHashMap::default(), self.nowhere());
        let mut pending = Vec::from_iter(unit.functions.keys().copied());
        while let Some(id) = pending.pop() {
            let mut f = unit.functions[&id].clone();
            for inst in f.all_insts() {
                let op = match &f[inst].op {
                    Op::Twinned(name, _) => Op::Libm(name.clone()),
                    op @ (Op::Libm(_) | Op::LibmWhere(_)) => op.clone(),
                    _ => continue,
                };
                if !made.contains_key(&op) {
                    let substitute = self.substitute(&op, &f.types(&f[inst].args))?;
                    made.insert(op.clone(), substitute.entry);
                    for (id, added) in substitute.functions {
                        unit.functions.entry(id).or_insert_with(|| {
                            pending.push(id);
                            added
                        });
                    }
                }
                let callee: FunctionId = made[&op];
                (f[inst].op, f[inst].site) = (Op::Call(callee), Some(site.clone()));
            }
            unit.functions.insert(id, f);
        }
        unit.drop_unreachable();
        Ok(())
    }

    fn substitute(&mut self, op: &Op, params: &[Ty]) -> Eval<Unit> {
        let (driver, name) = match op {
            Op::LibmWhere(name) => ("call_where", name),
            Op::Libm(name) => ("call", name),
            _ => unreachable!("it calls the C library"),
        };
        let cx = Context::new(name, params, self.cx.at);
        let (built, _, diagnostics) = self.build(cx, |this| {
            let number = |&it: &ir::Value| Value::Real(Scalar::numpy(this.f().dtype(it)), it);
            let operands = this.f().params().iter().map(number);
            let args = Vec::from_iter([Value::str(name)].into_iter().chain(operands));
            let results = this.call_prelude(C_LIBRARY, driver, &args)?.leaves();
            this.b().f.results = this.f().types(&results);
            this.b().set_end(End::Return(results));
            Ok(())
        });
        let failed = diagnostics.iter().any(|it| it.is_error());
        self.diagnostics.extend(diagnostics);
        (!failed).then(|| self.unit(built)).ok_or(Stop::Reported)
    }
}
