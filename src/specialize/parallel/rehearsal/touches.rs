//! What each instruction of a rehearsal does to memory.

use super::symbols::{Known, Window, row};
use super::{Certainty, Rehearsal};
use crate::diagnostics::Span;
use crate::ir::{FieldId, Function, Inst, Op, Polynomial, Ty, Value};
use crate::types::Kind;

pub struct Touch {
    pub element: Window,
    /// Of an object.
    pub field: Option<FieldId>,
    pub writes: bool,
    /// What is stored, where that is a constant.
    pub constant: Option<u64>,
    /// What is stored follows from what was there.
    pub updates: bool,
    /// A float is stored as an integer.
    pub truncates: bool,
    pub certainty: Certainty,
    pub span: Span,
}

/// Whether a number is computed, in a few steps, from one that passes a test.
fn comes_from(f: &Function, value: Value, depth: usize, test: &dyn Fn(Value) -> bool) -> bool {
    let follows = |(op, operands): (&Op, &[Value])| {
        (op.is_pure() || op.is_check())
            && operands
                .iter()
                .any(|&it| comes_from(f, it, depth - 1, test))
    };
    test(value) || (depth > 0 && f.expression(value).is_some_and(follows))
}

impl Rehearsal<'_> {
    pub(super) fn accesses(&mut self, inst: Inst, operands: &[Known]) {
        let f = self.call().f;
        let (data, numbers) = (
            &f[inst],
            Vec::from_iter(operands.iter().map(|it| it.number.clone())),
        );
        let rank = |value: Value| f.array_type(value).rank;
        match &data.op {
            Op::Load | Op::Store => {
                let (place, stored) = data.args.split_at(1 + rank(data.args[0]));
                let elements = self.elements(&operands[0], &numbers[1..place.len()]);
                let is_old = |it: Value| f.expression(it) == Some((&Op::Load, place));
                let is_float =
                    |it: Value| matches!(f[it].ty, Ty::Real(it) if it.kind() == Kind::Float);
                for touch in self.touch(elements, data.op == Op::Store) {
                    if let [stored] = *stored {
                        touch.constant = f.bits(stored);
                        touch.updates = comes_from(f, stored, 3, &is_old);
                        touch.truncates = !is_float(stored)
                            && matches!(f.expression(stored), Some((Op::Cast, &[it])) if is_float(it));
                    }
                }
            }
            Op::Get(field) | Op::Set(field) => {
                let touches = self.touch(row(&operands[0], &numbers[1]), data.op.has_effect());
                touches.iter_mut().for_each(|it| it.field = Some(field.id));
            }
            Op::Runtime(_) => {
                for (position, array) in operands.iter().enumerate() {
                    let index = self.corner(vec![None; rank(data.args[position])]);
                    let elements = self.elements(array, &index.unwrap_or_default());
                    self.touch(elements, position == 0);
                }
            }
            Op::Map | Op::Reduce | Op::Assign => {
                let count = f[data.regions[0]].params.len();
                let length = |axis: usize| match f.expression(data.args[0]) {
                    _ if data.op != Op::Assign => Some(numbers[axis].clone()),
                    Some((op, args)) => Some(self.number(args[op.shape_position()? + axis])),
                    None => None,
                };
                let shape = Vec::from_iter((0..count).map(length));
                if let Some(index) = self.corner(shape) {
                    let params = index.iter().cloned().map(Known::from).collect();
                    self.meeting(Some(inst), |this| {
                        this.region(data.regions[0], inst, params)
                    });
                    let target = operands.iter().take(usize::from(data.op == Op::Assign));
                    let elements = Vec::from_iter(target.flat_map(|it| self.elements(it, &index)));
                    self.touch(elements, true);
                }
            }
            _ => {}
        }
    }

    /// The first index of a shape, if it has one.
    fn corner(&mut self, shape: Vec<Option<Polynomial>>) -> Option<Vec<Polynomial>> {
        let first = |length| self.positions(length).into_iter().next();
        shape.into_iter().map(first).collect()
    }

    /// Only one of several elements is really touched.
    fn touch(&mut self, elements: Vec<Window>, writes: bool) -> &mut [Touch] {
        let (first, is_doubtful) = (self.touches.len(), elements.len() > 1);
        self.touches
            .extend(elements.into_iter().map(|element| Touch {
                element,
                field: None,
                writes,
                constant: None,
                updates: false,
                truncates: false,
                certainty: if is_doubtful {
                    Certainty::Unlikely
                } else {
                    self.certainty
                },
                span: self.span,
            }));
        &mut self.touches[first..]
    }
}
