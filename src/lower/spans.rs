//! Tests, before a loop, on the elements that its loads and stores will reach.
//!
//! The *span* of an index is its least and its greatest value. An index has one if it is made from
//! counters, and from numbers that the loop does not change, by `+`, `-` and `*`.

use crate::ir::{Binary, Copier, Def, Edit, Function, Inst, Op, Ty, Value};
use crate::types::{Comparison, Layout};

const DEEPEST_EXPRESSION: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    /// Two arrays share no memory.
    Apart([Value; 2]),
    /// Two accesses to one array keep to different positions on some axis.
    Distinct([Inst; 2]),
    InBounds(Inst),
}

/// The array and the index of a load or a store.
pub fn place(f: &Function, access: Inst) -> &[Value] {
    let args = &f[access].args;
    &args[..=f.array_type(args[0]).rank]
}

/// Whether two indices may lead to one element, as after `as_strided`.
pub fn may_repeat(f: &Function, array: Value) -> bool {
    matches!(f.array_type(array).layout, Layout::Rows | Layout::Strided)
}

pub fn has_span(f: &Function, index: Value, looped: Inst) -> bool {
    fn within(f: &Function, index: Value, looped: Inst, depth: usize) -> bool {
        let all = |operands: &[Value]| {
            depth > 0 && operands.iter().all(|&it| within(f, it, looped, depth - 1))
        };
        match (f[index].def, f.expression(index)) {
            _ if f.precedes(index, looped) => f[index].ty == Ty::INT,
            (Def::Param(own), _) => !f.carried(own).contains(&index) && all(&f[own].args[..2]),
            (_, Some((Op::Exact(op) | Op::Binary(op), operands))) => {
                matches!(op, Binary::Add | Binary::Sub | Binary::Mul) && all(operands)
            }
            _ => false,
        }
    }
    within(f, index, looped, DEEPEST_EXPRESSION)
}

impl Test {
    /// One that shows two accesses never to touch the same element, if there can be one.
    pub fn separating(f: &Function, accesses: [Inst; 2], looped: Inst) -> Option<Self> {
        let [a, b] = accesses.map(|it| place(f, it));
        (f.precedes(a[0], looped) && f.precedes(b[0], looped)).then_some(())?;
        if a[0] != b[0] {
            return Some(Self::Apart([a[0].min(b[0]), a[0].max(b[0])]));
        }
        (!may_repeat(f, a[0]) && axes(f, accesses, looped).next().is_some())
            .then_some(Self::Distinct(accesses))
    }
}

/// The pairs of positions that can be compared, and may differ.
fn axes(f: &Function, accesses: [Inst; 2], looped: Inst) -> impl Iterator<Item = [Value; 2]> {
    let [a, b] = accesses.map(|it| &place(f, it)[1..]);
    let pairs = a.iter().zip(b).map(|(&a, &b)| [a, b]);
    pairs.filter(move |pair| pair[0] != pair[1] && pair.iter().all(|&it| has_span(f, it, looped)))
}

/// Some iterations of a loop of the source: the first and the last counter.
#[derive(Clone, Copy)]
pub struct Stretch(pub Inst, pub [Value; 2]);

impl<'a, E: Edit<'a>> Copier<'a, E> {
    pub fn passes(&mut self, tests: impl IntoIterator<Item = Test>, stretch: Stretch) -> Value {
        let (f, mut conditions) = (self.source.f, Vec::new());
        for test in tests {
            match test {
                Test::Apart(arrays) => {
                    let (op, arrays) = (Op::Conflicts { elementwise: false }, self.values(&arrays));
                    let overlap = self.b.pure(op, &arrays, Ty::BOOL);
                    conditions.push(self.b.not(overlap));
                }
                Test::Distinct(accesses) => {
                    let mut any = self.b.boolean(false);
                    for pair in axes(f, accesses, stretch.0) {
                        let [a, b] = pair.map(|it| self.span(it, stretch, &mut conditions));
                        for (high, low) in [(a[1], b[0]), (b[1], a[0])] {
                            let is_below = self.b.compare(Comparison::Lt, high, low);
                            any = self.b.binary(Binary::Or, any, is_below);
                        }
                    }
                    conditions.push(any);
                }
                Test::InBounds(access) => {
                    let array = self.value(f[access].args[0]);
                    for (axis, &index) in place(f, access)[1..].iter().enumerate() {
                        let [low, high] = self.span(index, stretch, &mut conditions);
                        let length = self.b.dim(array, axis);
                        conditions.push(self.b.compare_with(Comparison::Ge, low, 0));
                        conditions.push(self.b.compare(Comparison::Le, low, high));
                        conditions.push(self.b.compare(Comparison::Lt, high, length));
                    }
                }
            }
        }
        let always = self.b.boolean(true);
        (conditions.into_iter()).fold(always, |all, it| self.b.binary(Binary::And, all, it))
    }

    /// It is right if the conditions hold, which keep products from overflowing.
    fn span(&mut self, index: Value, stretch: Stretch, conditions: &mut Vec<Value>) -> [Value; 2] {
        let f = self.source.f;
        if f.precedes(index, stretch.0) {
            return [self.value(index); 2];
        }
        let (op, operands) = match (f[index].def, f.expression(index)) {
            (Def::Param(own), _) if own == stretch.0 => return stretch.1,
            (Def::Param(own), _) => (None, &f[own].args[..2]),
            (_, Some((Op::Exact(op) | Op::Binary(op), operands))) => (Some(*op), operands),
            _ => unreachable!("{index} has a span"),
        };
        let [x, y] = [0, 1].map(|it| self.span(operands[it], stretch, conditions));
        let b = &mut self.b;
        match op {
            None => {
                let one = b.int(1);
                [x[0], b.binary(Binary::Sub, y[1], one)]
            }
            Some(Binary::Mul) => {
                for factor in x.into_iter().chain(y) {
                    conditions.push(b.compare_with(Comparison::Ge, factor, 0));
                    conditions.push(b.compare_with(Comparison::Lt, factor, 1 << 31));
                }
                [0, 1].map(|end| b.binary(Binary::Mul, x[end], y[end]))
            }
            Some(Binary::Sub) => [0, 1].map(|end| b.binary(Binary::Sub, x[end], y[1 - end])),
            Some(op) => [0, 1].map(|end| b.binary(op, x[end], y[end])),
        }
    }
}
