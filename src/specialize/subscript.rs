//! Subscripts of sequences, and of arrays by integers. The prelude does the other kinds.

use rustc_hash::FxHashSet;

use super::arithmetic::OVERFLOW;
use super::value::{Static, Tag, Value};
use super::{Eval, Specializer};
use crate::ir::{self, Axis, Binary, Op, Site, Structured, Ty, Walk};
use crate::types::{Comparison, Dtype, Exception, Piece, Scalar};

impl Specializer<'_> {
    pub(super) fn get_item(&mut self, container: Value, index: Value) -> Eval {
        let of = |this: &mut Self, container: &Value| {
            this.cases(std::slice::from_ref(&index), &mut |this, index| {
                this.subscript(container, &index[0])
            })
        };
        match container {
            Value::Union(_) => self.cases(&[container], &mut |this, only| of(this, &only[0])),
            _ => of(self, &container),
        }
    }

    pub(super) fn subscript(&mut self, container: &Value, index: &Value) -> Eval {
        let index = &match container.is_instance() {
            true => index.clone(),
            false => self.plain(index)?,
        };
        let direct = match container {
            Value::Static(Static::Defined(class)) => {
                let method = self.class_attribute(class, "__class_getitem__")?;
                method.map(|method| self.call(&method, std::slice::from_ref(index), &[]))
            }
            Value::Array(array) => (self.leading_index(*array, index, false))
                .map(|index| Ok(self.element(*array, &index))),
            Value::Compound(tag @ (Tag::Tuple | Tag::List(_)), items) => {
                self.sequence_item(tag, items, index)
            }
            _ if container.is_string() => self.string_item(container, index).map(Ok),
            Value::Static(Static::Foreign(object)) => Some(self.foreign_item(object, index)),
            _ => None,
        };
        direct.unwrap_or_else(|| {
            let container = self.realised(container.clone())?;
            match self.special_method(&container, "__getitem__")? {
                Some(method) => self.call(&method, std::slice::from_ref(index), &[]),
                None => self.call_prelude("operations", "getitem", &[container, index.clone()]),
            }
        })
    }

    pub(super) fn set_item(&mut self, container: Value, index: Value, value: Value) -> Eval<()> {
        let (index, value) = match container {
            Value::Array(_) => (self.plain(&index)?, self.plain(&value)?),
            _ => (index, value),
        };
        let value = match container {
            Value::Array(_) if self.is_numba() => self.as_element(value, &container)?,
            Value::Object(..) | Value::Compound(Tag::List(_), _) if self.is_numba() => {
                let operands = [container.clone(), index.clone(), value];
                self.call_prelude("numba/rules/items", "assigned", &operands)?
            }
            _ => value,
        };
        let store = &mut |this: &mut Self, operands: &[Value]| {
            let is_number = this
                .form(&value)
                .variants()
                .iter()
                .all(|form| form.scalar().is_some());
            match &operands[0] {
                container
                    if let Some(method) = this.special_method(container, "__setitem__")? =>
                {
                    this.share_later_assigned(&value)?;
                    return this.call(&method, &[operands[1].clone(), value.clone()], &[]);
                }
                &Value::Array(array)
                    if is_number
                        && let Some(index) = this.leading_index(array, &operands[1], true) =>
                {
                    let element = this.converted(value.clone(), this.f().dtype(array))?;
                    let site = this.here();
                    this.b().store(array, &index, &element, Some(&site));
                    return Ok(Value::NONE);
                }
                _ => {}
            }
            this.call_prelude(
                "operations",
                "setitem",
                &[operands, std::slice::from_ref(&value)].concat(),
            )
        };
        self.cases(&[container, index], store).map(drop)
    }

    /// The parts of a number, as a store into an array of a dtype converts it.
    pub(super) fn converted(&mut self, value: Value, dtype: Dtype) -> Eval<ir::Values> {
        let value = match self.is_numba() {
            true => self.as_element(value, &Value::Static(Static::Dtype(dtype)))?,
            false => value,
        };
        let convert = &mut |this: &mut Self, value: &[Value]| {
            let converted = match value[0].as_number() {
                Some((scalar, _)) if scalar.dtype == dtype => value[0].clone(),
                _ => this.call_prelude(
                    "conversion",
                    "element",
                    &[value[0].clone(), Value::Static(Static::Dtype(dtype))],
                )?,
            };
            Ok(Value::number(
                Scalar::numpy(dtype),
                &this.number_of(&converted, dtype)?,
            ))
        };
        Ok(self.cases(&[value], convert)?.leaves())
    }

    /// An integer of any class as an `i8`. One too large for that is out of bounds either way.
    pub(super) fn as_index(&mut self, value: &Value) -> Option<ir::Value> {
        let &Value::Real(Scalar { dtype, .. }, mut index) = value else {
            return None;
        };
        if dtype == Dtype::U64 {
            let greatest = self.b().constant(Ty::Real(dtype), i64::MAX as u64);
            index = self.b().binary(Binary::Min, index, greatest);
        }
        dtype.is_integer().then(|| self.b().cast(index, Dtype::I64))
    }

    /// An integer of any class as an `i8`. Raises if it is too large for that.
    pub(super) fn as_int(&mut self, value: &Value) -> Option<ir::Value> {
        let &Value::Real(Scalar { dtype, .. }, number) = value else {
            return None;
        };
        if dtype == Dtype::U64 {
            let fits = self
                .b()
                .compare_with(Comparison::Le, number, i64::MAX.into());
            self.require(fits, Exception::OverflowError, OVERFLOW);
        }
        dtype
            .is_integer()
            .then(|| self.b().cast(number, Dtype::I64))
    }

    /// Checks integer indices for the first axes of an array, or for all of them.
    fn leading_index(&mut self, array: ir::Value, index: &Value, all: bool) -> Option<ir::Values> {
        let items = match index {
            Value::Compound(Tag::Tuple, items) => items,
            single => std::slice::from_ref(single),
        };
        let rank = self.f().array_type(array).rank;
        if items.len() > rank || (all && items.len() < rank) {
            return None;
        }
        let index: ir::Values = items
            .iter()
            .map(|item| self.as_int(item))
            .collect::<Option<_>>()?;
        let checked = index.into_iter().enumerate().map(|(axis, position)| {
            let length = self.b().dim(array, axis);
            self.checked_index(position, length, axis as i128)
        });
        Some(checked.collect())
    }

    pub(super) fn checked_index(
        &mut self,
        index: ir::Value,
        length: ir::Value,
        axis: i128,
    ) -> ir::Value {
        let text = vec![
            Piece::Text("index ".to_owned()),
            Piece::Number(Scalar::INT),
            Piece::Text(format!(" is out of bounds for axis {axis} with size ")),
            Piece::Number(Scalar::INT),
        ];
        self.wrapped(index, length, &self.site(Some(Exception::IndexError), text))
    }

    pub(super) fn wrapped(
        &mut self,
        index: ir::Value,
        length: ir::Value,
        site: &Site,
    ) -> ir::Value {
        self.b()
            .emit(Op::Index, &[index, length], &[Ty::INT], Some(site))[0]
    }

    /// The element, or the view, that valid indices for the first axes select.
    pub(super) fn element(&mut self, array: ir::Value, index: &[ir::Value]) -> Value {
        let (b, fixed) = (self.b(), index.len());
        let ty = b.f.array_type(array);
        if fixed == ty.rank {
            return Value::number(Scalar::numpy(ty.dtype), &b.load(array, index));
        }
        let axis = |axis: usize| match index.get(axis) {
            Some(&start) => Axis {
                start,
                ..b.plain_axis(Walk::Fixed)
            },
            None => b.plain_axis(Walk::Along(axis - fixed)),
        };
        let axes: Vec<Axis> = (0..ty.rank).map(axis).collect();
        let shape = b.shape(array);
        Value::Array(b.view(array, &shape[fixed..], &axes))
    }

    fn sequence_item(&mut self, tag: &Tag, items: &[Value], index: &Value) -> Option<Eval> {
        if let Value::Compound(Tag::Slice, bounds) = index {
            let items = self.sliced(items, bounds)?;
            return Some(self.sequence_like(tag, items));
        }
        let position = match *index {
            Value::Real(Scalar::BOOL, truth) => self.b().cast(truth, Dtype::I64),
            _ => self.as_index(index)?,
        };
        let class = if *tag == Tag::Tuple { "tuple" } else { "list" };
        let message = format!("{class} index out of range");
        let length = items.len() as i128;
        if let Some(position) = self.f().integer(position) {
            let item = (-length..length)
                .contains(&position)
                .then(|| &items[position.rem_euclid(length) as usize]);
            return Some(
                item.cloned()
                    .ok_or_else(|| self.raise(Exception::IndexError, &message)),
            );
        }
        let form = self.common_form(items);
        let lengths = items.iter().map(|item| item.as_sequence().map(<[_]>::len));
        let is_ragged = lengths
            .collect::<Option<FxHashSet<_>>>()
            .is_some_and(|lengths| lengths.len() == items.len());
        if items.is_empty() || (form.is_none() && !(is_ragged && *tag == Tag::Tuple)) {
            return None;
        }
        let (length, site) = (
            self.b().int(length as i64),
            self.failure(Exception::IndexError, &message),
        );
        let position = self.wrapped(position, length, &site);
        if let Some(form) = form {
            return Some(Ok(self.look_up(items, &form, position)));
        }
        // The rows of a triangle each have a type of their own.
        let rows = items.iter().zip(0..).map(|(row, k)| {
            (
                self.b().compare_with(Comparison::Eq, position, k),
                row.clone(),
            )
        });
        Some(Ok(Value::Union(rows.collect())))
    }

    pub(super) fn sliced<T: Clone>(&self, items: &[T], bounds: &[Value]) -> Option<Vec<T>> {
        let bound = |value: &Value| match value {
            Value::Static(Static::None) => Some(None),
            _ => self.known_integer(value).map(Some),
        };
        let length = items.len() as i128;
        let step = Some(bound(&bounds[2])?.unwrap_or(1)).filter(|&step| step != 0)?;
        let (low, high) = if step > 0 {
            (0, length)
        } else {
            (-1, length - 1)
        };
        let clamp = |bound: i128| (if bound < 0 { bound + length } else { bound }).clamp(low, high);
        let start = bound(&bounds[0])?.map_or(if step > 0 { low } else { high }, clamp);
        let stop = bound(&bounds[1])?.map_or(if step > 0 { high } else { low }, clamp);
        let positions = std::iter::successors(Some(start), |position| position.checked_add(step));
        let inside = positions.take_while(|position| position.cmp(&stop) == 0.cmp(&step));
        Some(
            inside
                .map(|position| items[position as usize].clone())
                .collect(),
        )
    }
}
