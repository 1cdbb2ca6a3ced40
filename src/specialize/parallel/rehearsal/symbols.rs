//! The values of a rehearsal.
//!
//! An integer is a polynomial in *symbols*, which stand for what cannot be worked out. The same
//! operation on the same operands gives the same symbol, so equal polynomials are equal numbers.

use super::Rehearsal;
use crate::ir::{Axis, Binary, Op, Polynomial, Ty, Unary, Value, Walk};
use crate::types::Kind;

/// How far values from before the loop are traced back.
const DEEPEST_EXPRESSION: usize = 12;

/// What a symbol stands for. One that is made from others is of the last of their kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    /// Known before the loop, but for the counters of a sample.
    Fixed,
    /// How far an inner loop has got.
    Step,
    /// The loop's own counter, or the start of its stretch in a table of offsets.
    Own,
    Computed,
    /// It depends on what arrays or objects hold.
    Loaded,
}

#[derive(Clone)]
pub struct Symbol {
    pub nature: Nature,
    /// Of a step: its last value.
    pub last: Option<Polynomial>,
    /// It comes from an equality or a remainder, which may hold for only some iterations.
    pub(super) is_selective: bool,
}

/// The memory that an array shows, or the way to an object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Window {
    pub memory: Polynomial,
    /// The memory as it is indexed: it differs after a `reshape`.
    pub base: Polynomial,
    /// In the base. The first symbols stand for the window's own index.
    pub index: Vec<Polynomial>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Known {
    pub number: Polynomial,
    /// An array or an object is one of these.
    pub windows: Vec<Window>,
}

impl From<Polynomial> for Known {
    fn from(number: Polynomial) -> Self {
        let windows = Vec::new();
        Self { number, windows }
    }
}

fn axis_symbol(axis: usize) -> Polynomial {
    Polynomial::variable(Value::from_u32(axis as u32))
}

/// A value that, if it is an array or an object, is no part of another.
fn whole(number: Polynomial, ty: Ty) -> Known {
    let rank = match ty {
        Ty::Array(array) => array.rank,
        Ty::Object => 0,
        Ty::Real(_) | Ty::Scratch => return number.into(),
    };
    let windows = vec![Window {
        memory: number.clone(),
        base: number.clone(),
        index: (0..rank).map(axis_symbol).collect(),
    }];
    Known { number, windows }
}

pub(super) fn row(object: &Known, position: &Polynomial) -> Vec<Window> {
    let mut windows = object.windows.clone();
    windows
        .iter_mut()
        .for_each(|it| it.index.push(position.clone()));
    windows
}

fn folded(op: &Op, operands: &[Polynomial]) -> Option<Polynomial> {
    let constant = |position: usize| operands[position].as_constant();
    let first = operands.first()?.clone();
    let difference = || first.clone().plus(-1, &operands[1])?.as_constant();
    match *op {
        Op::Index | Op::Cast | Op::Binary(Binary::Stretch) => Some(first),
        Op::Unary(Unary::Neg) => first.times(-1),
        Op::Unary(Unary::Not) => Some(Polynomial::constant(1 - constant(0)?)),
        Op::RangeItem => first.plus_product(&operands[2], &operands[3]),
        Op::Select => Some(operands[if constant(0)? != 0 { 1 } else { 2 }].clone()),
        Op::Compare(test) => {
            let holds = test.holds(Some(difference()?.cmp(&0)));
            Some(Polynomial::constant(holds.into()))
        }
        Op::Binary(op) | Op::Exact(op) | Op::Checked(op) => match op {
            Binary::Add => first.plus(1, &operands[1]),
            Binary::Sub => first.plus(-1, &operands[1]),
            Binary::Mul => Polynomial::default().plus_product(&first, &operands[1]),
            Binary::Min => Some(operands[usize::from(difference()? > 0)].clone()),
            Binary::Max => Some(operands[usize::from(difference()? < 0)].clone()),
            _ => Some(Polynomial::constant(
                match (op, constant(0)?, constant(1)?) {
                    (Binary::FloorDiv, a, b @ 1..) => a.div_euclid(b),
                    (Binary::Mod, a, b @ 1..) => a.rem_euclid(b),
                    (Binary::Shr, a, b @ 0..64) => a >> b,
                    (Binary::And, a, b) => a & b,
                    (Binary::Or, a, b) => a | b,
                    _ => return None,
                },
            )),
        },
        _ => None,
    }
}

impl Rehearsal<'_> {
    /// That of an array from before the loop.
    pub fn memory_of(&mut self, array: Value) -> Polynomial {
        self.get(array, DEEPEST_EXPRESSION).windows.remove(0).memory
    }

    pub fn symbols_in(&self, number: &Polynomial) -> Vec<&Symbol> {
        let variables = number.terms().flat_map(|(variables, _)| variables);
        variables.map(|&it| self.about(it)).collect()
    }

    pub fn about(&self, symbol: Value) -> &Symbol {
        &self.symbols[symbol.as_u32() as usize]
    }

    pub fn nature(&self, number: &Polynomial) -> Nature {
        let natures = self.symbols_in(number).into_iter().map(|it| it.nature);
        natures.max().unwrap_or(Nature::Fixed)
    }

    pub(super) fn add_symbol(&mut self, symbol: Symbol) -> Polynomial {
        self.symbols.push(symbol);
        axis_symbol(self.symbols.len() - 1)
    }

    pub(super) fn symbol(&mut self, nature: Nature) -> Polynomial {
        self.add_symbol(Symbol {
            nature,
            last: None,
            is_selective: false,
        })
    }

    pub(super) fn or_unknown(&mut self, number: Option<Polynomial>) -> Polynomial {
        number.unwrap_or_else(|| self.symbol(Nature::Computed))
    }

    pub(super) fn unknown(&mut self, ty: Ty, nature: Nature) -> Known {
        let number = self.symbol(nature);
        whole(number, ty)
    }

    pub(super) fn number(&mut self, value: Value) -> Polynomial {
        self.get(value, DEEPEST_EXPRESSION).number
    }

    pub(super) fn all(&mut self, values: &[Value]) -> Vec<Known> {
        Vec::from_iter(values.iter().map(|&it| self.get(it, DEEPEST_EXPRESSION)))
    }

    /// What is not known yet comes from before the loop.
    fn get(&mut self, value: Value, depth: usize) -> Known {
        let f = self.call().f;
        if let Some(known) = self.call().values.get(&value) {
            return known.clone();
        }
        let known = match (f.integer(value), f.expression(value)) {
            (Some(constant), _) => Polynomial::constant(constant).into(),
            (_, Some((op, operands)))
                if op.is_view() || depth > 0 && (op.is_pure() || op.is_check()) =>
            {
                let known = operands
                    .iter()
                    .map(|&it| self.get(it, depth.saturating_sub(1)));
                let known = Vec::from_iter(known);
                self.result(op, operands, known, value)
            }
            _ => self.unknown(f[value].ty, Nature::Fixed),
        };
        self.call().values.insert(value, known.clone());
        known
    }

    pub(super) fn result(
        &mut self,
        op: &Op,
        operands: &[Value],
        known: Vec<Known>,
        result: Value,
    ) -> Known {
        let f = self.call().f;
        let numbers = Vec::from_iter(known.iter().map(|it| it.number.clone()));
        let is_integer = |it: &Value| matches!(f[*it].ty, Ty::Real(it) if it.kind() < Kind::Float);
        let is_truth = *op == Op::Cast && f[result].ty == Ty::BOOL;
        if operands.iter().chain([&result]).all(is_integer)
            && !is_truth
            && let Some(number) = folded(op, &numbers)
        {
            return number.into();
        }
        let mut made = whole(self.consed(op, &numbers, result), f[result].ty);
        match op {
            Op::View(walks) => {
                let axes = Axis::of_view(walks, operands).1.into_iter();
                let index = Vec::from_iter(axes.map(|axis| self.along(axis)));
                made.windows = self.elements(&known[0], &index);
            }
            Op::ReadOnly | Op::State => made = known[0].clone(),
            Op::Reinterpret => {
                let shown = |it: &Window| Window {
                    memory: it.memory.clone(),
                    ..made.windows[0].clone()
                };
                made.windows = known[0].windows.iter().map(shown).collect();
            }
            Op::Get(_) if f[result].ty == Ty::Object => made.windows = row(&known[0], &numbers[1]),
            _ => {}
        }
        made
    }

    /// The symbol for a result that does not fold.
    fn consed(&mut self, op: &Op, operands: &[Polynomial], result: Value) -> Polynomial {
        let results = &self
            .call()
            .f
            .producer(result)
            .expect("it is a result")
            .results;
        let key = (
            op.clone(),
            operands.to_vec(),
            results.iter().position(|&it| it == result).unwrap_or(0),
        );
        if let Some(known) = self.results.get(&key) {
            return known.clone();
        }
        let nature = match operands.iter().map(|it| self.nature(it)).max() {
            None | Some(Nature::Fixed) if *op != Op::Load => Nature::Fixed,
            _ if matches!(op, Op::Load | Op::Get(_)) => Nature::Loaded,
            nature => nature.unwrap_or(Nature::Fixed).max(Nature::Computed),
        };
        let is_selective = match op {
            Op::Compare(test) if test.swapped() == *test => true,
            Op::Binary(Binary::Mod) => true,
            Op::Binary(Binary::And) if self.call().f[result].ty != Ty::BOOL => true,
            _ => (operands.iter().flat_map(|it| self.symbols_in(it))).any(|it| it.is_selective),
        };
        let symbol = self.add_symbol(Symbol {
            nature,
            last: None,
            is_selective,
        });
        self.results.insert(key, symbol.clone());
        symbol
    }

    fn along(&mut self, axis: Axis) -> Polynomial {
        let (start, step) = (self.number(axis.start), self.number(axis.step));
        let position = match axis.walk {
            Walk::Fixed => Some(start),
            Walk::Along(to) | Walk::Stretched(to) => start.plus_product(&step, &axis_symbol(to)),
        };
        self.or_unknown(position)
    }

    pub(super) fn elements(&mut self, array: &Known, index: &[Polynomial]) -> Vec<Window> {
        let mut windows = array.windows.clone();
        for position in windows.iter_mut().flat_map(|it| &mut it.index) {
            let at = position.substituted(|symbol| index.get(symbol.as_u32() as usize).cloned());
            *position = self.or_unknown(at);
        }
        windows
    }
}
