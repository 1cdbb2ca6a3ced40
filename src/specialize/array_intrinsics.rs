//! The intrinsics that work on arrays. `prelude/intrinsics.pyi` says what each does.

use super::form::Form;
use super::value::{Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Axis, End, Op, Site, Structured, Ty, Walk};
use crate::types::{ArrayType, Dtype, Exception, Kind, Layout, MAX_RANK, Scalar};

/// A longer array literal of constants is copied from a table, not stored item by item.
const MOST_CONSTANT_STORES: usize = 16;

impl Specializer<'_> {
    pub(super) fn array_intrinsic(&mut self, name: &str, args: &[Value]) -> Eval {
        if let [Value::Array(array), rest @ ..] = args
            && let Some(result) = self.on_array(name, *array, rest)?
        {
            return Ok(result);
        }
        Ok(match (name, args) {
            ("checked_index", [index, length, axis]) => {
                let (index, length) = (self.int_operand(index)?, self.int_operand(length)?);
                Value::int(match axis.as_str() {
                    Some(text) => {
                        self.wrapped(index, length, &self.failure(Exception::IndexError, text))
                    }
                    None => self.checked_index(index, length, self.constant_operand(axis)?),
                })
            }
            ("broadcast_length", [n, m, message]) => {
                let lengths = [self.int_operand(n)?, self.int_operand(m)?];
                let (site, values) = self.message(Some(Exception::ValueError), message)?;
                Value::int(
                    self.b().emit(
                        Op::Broadcast,
                        &[&lengths[..], &values].concat(),
                        &[Ty::INT],
                        Some(&site),
                    )[0],
                )
            }
            ("allocate", [shape, dtype, zeroed]) => {
                let (shape, dtype) = (self.ints_operand(shape)?, self.class_of(dtype)?.dtype);
                let (zeroed, site) = (self.constant_operand(zeroed)? != 0, self.out_of_memory());
                Value::Array(self.b().alloc(dtype, &shape, zeroed, &site))
            }
            ("thread_local", [name, length, dtype]) => {
                let op = Op::ThreadLocal(self.str_operand(name)?.into());
                let ty = Ty::contiguous(self.class_of(dtype)?.dtype, 1);
                let length = self.constant_operand(length)? as i64;
                let length = self.b().int(length);
                Value::Array(self.b().pure(op, &[length], ty))
            }
            ("tabulate", [shape, element]) => {
                let shape = self.ints_operand(shape)?;
                self.elementwise(Op::Map, &shape, &[], element)?
            }
            ("pairwise_sum", [shape, element, start, stop]) => {
                let (shape, bounds) = (
                    self.ints_operand(shape)?,
                    [self.int_operand(start)?, self.int_operand(stop)?],
                );
                self.elementwise(Op::Reduce, &shape, &bounds, element)?
            }
            ("fold", [shape, initial, step]) => {
                let shape = self.ints_operand(shape)?;
                self.fold(&shape, &[], initial.clone(), step)?
            }
            (
                "array_of",
                [
                    Value::Compound(Tag::Tuple | Tag::List(_), values),
                    Value::Compound(Tag::Tuple, shape),
                    dtype,
                ],
            ) => self.array_of(values, shape, self.class_of(dtype)?.dtype)?,
            ("call_runtime", [name, operands @ ..])
                if operands
                    .iter()
                    .all(|operand| matches!(operand, Value::Array(_))) =>
            {
                let (op, site) = (
                    Op::Runtime(self.str_operand(name)?.into()),
                    self.out_of_memory(),
                );
                let args: ir::Values = operands.iter().flat_map(Value::leaves).collect();
                self.b().emit(op, &args, &[], Some(&site));
                Value::NONE
            }
            _ => {
                let types: Vec<_> = args.iter().map(|arg| self.describe(arg)).collect();
                return self.refuse(format!(
                    "`{name}` is not supported on ({})",
                    types.join(", ")
                ));
            }
        })
    }

    fn on_array(&mut self, name: &str, array: ir::Value, args: &[Value]) -> Eval<Option<Value>> {
        let ty = self.f().array_type(array);
        Ok(Some(match (name, args) {
            ("layout_of", []) => Value::str(match ty.layout {
                Layout::C => "C",
                Layout::Fortran => "F",
                Layout::Rows => "rows",
                Layout::Strided => "strided",
            }),
            ("shape_of", []) => Value::ints(&self.b().shape(array)),
            ("strides_of", []) => Value::tuple(
                (0..ty.rank)
                    .map(|axis| Value::int(self.b().pure(Op::Stride(axis), &[array], Ty::INT))),
            ),
            ("load", [index]) => {
                let index = self.index_operand(index, ty.rank)?;
                self.element(array, &index)
            }
            ("store", [index, value]) => {
                let (index, element) = (
                    self.index_operand(index, ty.rank)?,
                    self.number_of(value, ty.dtype)?,
                );
                let site = self.here();
                self.b().store(array, &index, &element, Some(&site));
                Value::NONE
            }
            ("view", [shape, Value::Compound(Tag::Tuple, axes)]) if axes.len() == ty.rank => {
                let shape = self.ints_operand(shape)?;
                let axes: Vec<Axis> = axes
                    .iter()
                    .map(|axis| self.axis_operand(axis, shape.len()))
                    .collect::<Eval<_>>()?;
                Value::Array(self.b().view(array, &shape, &axes))
            }
            ("broadcast", [shape]) => {
                let shape = self.ints_operand(shape)?;
                let Some(added) = shape.len().checked_sub(ty.rank) else {
                    return Ok(None);
                };
                Value::Array(self.b().broadcast(array, &shape, added))
            }
            ("reinterpret", [dtype, shape, strides, offset]) => {
                self.reinterpret(array, self.class_of(dtype)?.dtype, shape, strides, offset)?
            }
            ("read_only", []) => Value::Array(self.b().pure(Op::ReadOnly, &[array], Ty::Array(ty))),
            ("as_state", []) => Value::Array(self.b().pure(Op::State, &[array], Ty::Array(ty))),
            ("overlaps", &[Value::Array(other)]) => Value::bool(self.b().pure(
                Op::Conflicts { elementwise: false },
                &[array, other],
                Ty::BOOL,
            )),
            ("assign", &[Value::Array(source)]) if source == array => Value::NONE,
            ("assign", &[Value::Array(source)])
                if self.f()[source].ty.join(Ty::Array(ty)).is_some() =>
            {
                self.copy_into(array, source);
                Value::NONE
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn out_of_memory(&self) -> Site {
        self.failure(
            Exception::MemoryError,
            "cannot allocate memory for an array",
        )
    }

    pub(super) fn ints_operand(&mut self, value: &Value) -> Eval<ir::Values> {
        match value.as_sequence() {
            Some(items) if items.len() > MAX_RANK => {
                self.refuse(format!("an array can have at most {MAX_RANK} axes"))
            }
            Some(items) => items.iter().map(|item| self.int_operand(item)).collect(),
            None => self.expected("a tuple of integers", value),
        }
    }

    fn index_operand(&mut self, value: &Value, rank: usize) -> Eval<ir::Values> {
        match self.ints_operand(value)? {
            index if index.len() == rank => Ok(index),
            _ => self.expected(&format!("{rank} indices"), value),
        }
    }

    fn axis_operand(&mut self, value: &Value, rank: usize) -> Eval<Axis> {
        let Some([start, axis, step]) = value.as_sequence() else {
            let start = self.int_operand(value)?;
            return Ok(Axis {
                start,
                ..self.b().plain_axis(Walk::Fixed)
            });
        };
        match usize::try_from(self.constant_operand(axis)?) {
            Ok(axis) if axis < rank => Ok(Axis {
                walk: Walk::Along(axis),
                start: self.int_operand(start)?,
                step: self.int_operand(step)?,
            }),
            _ => self.expected("an axis of the view", axis),
        }
    }

    fn reinterpret(
        &mut self,
        base: ir::Value,
        dtype: Dtype,
        shape: &Value,
        strides: &Value,
        offset: &Value,
    ) -> Eval {
        let (shape, offset) = (self.ints_operand(shape)?, self.int_operand(offset)?);
        let size = self.b().int(dtype.size() as i64);
        let dense = self.b().dense_strides(dtype, &shape);
        let strides = match *strides == Value::NONE {
            true => dense.clone(),
            false => self.index_operand(strides, shape.len())?,
        };
        let layout = match strides.last() {
            _ if strides == dense => Layout::C,
            Some(&last) if last == size => Layout::Rows,
            _ => Layout::Strided,
        };
        let ty = Ty::Array(ArrayType {
            dtype,
            rank: shape.len(),
            layout,
        });
        let args = [&[base], &shape[..], &strides, &[offset]].concat();
        Ok(Value::Array(self.b().pure(Op::Reinterpret, &args, ty)))
    }

    /// A `Map` or a `Reduce` of what `element` gives for each index.
    fn elementwise(
        &mut self,
        op: Op,
        shape: &[ir::Value],
        more: &[ir::Value],
        element: &Value,
    ) -> Eval {
        let inst = self.b().reserve();
        let index = self.b().open_elementwise(inst, shape);
        let outcome = self
            .call(element, &[Value::ints(&index)], &[])
            .and_then(|value| {
                let Some(class) = self.form(&value).variants().iter().find_map(Form::scalar) else {
                    return self.expected("a number", &value);
                };
                let parts = self.number_of(&value, class.dtype)?;
                self.b().set_end(End::Yield(parts));
                Ok(class.dtype)
            });
        let region = self.b().close();
        let dtype = match outcome {
            Ok(dtype) if op == Op::Map || dtype.kind() >= Kind::Float => dtype,
            Ok(_) => return self.refuse("only floats and complex numbers are summed pairwise"),
            Err(super::Stop::Diverged) => {
                return self.refuse("this raises an exception for every element");
            }
            Err(stop) => return Err(stop),
        };
        self.b().f[inst].site = Some(self.out_of_memory());
        let args = [shape, more].concat();
        if op == Op::Map {
            return Ok(Value::Array(
                self.b().place(
                    inst,
                    op,
                    &args,
                    &[region],
                    &[Ty::contiguous(dtype, shape.len())],
                )[0],
            ));
        }
        let sum = self
            .b()
            .place(inst, op, &args, &[region], &Ty::element(dtype));
        Ok(Value::number(Scalar::numpy(dtype), &sum))
    }

    pub(super) fn copy_into(&mut self, target: ir::Value, source: ir::Value) {
        let (site, b) = (self.out_of_memory(), self.b());
        let (shape, inst) = (b.shape(target), b.reserve());
        let index = b.open_elementwise(inst, &shape);
        let element = b.load(source, &index);
        b.set_end(End::Yield(element));
        let region = b.close();
        b.f[inst].site = Some(site);
        b.place(inst, Op::Assign, &[target], &[region], &[]);
    }

    fn array_of(&mut self, values: &[Value], shape: &[Value], dtype: Dtype) -> Eval {
        let shape: Vec<usize> = shape
            .iter()
            .map(|n| Ok(self.constant_operand(n)? as usize))
            .collect::<Eval<_>>()?;
        if shape.iter().product::<usize>() != values.len() {
            return self.refuse("these values do not fill the shape");
        }
        let mut parts = Vec::new();
        for value in values {
            parts.extend(self.number_of(value, dtype)?);
        }
        if values.len() <= MOST_CONSTANT_STORES {
            return Ok(Value::Array(self.filled(dtype, &shape, &parts)));
        }
        let table = self.table(dtype, &shape, &parts);
        let item = Value::compound(
            Tag::Method,
            [
                Value::Static(super::value::Static::Intrinsic("load".into())),
                Value::Array(table),
            ],
        );
        let shape = self.b().shape(table);
        self.elementwise(Op::Map, &shape, &[], &item)
    }
}
