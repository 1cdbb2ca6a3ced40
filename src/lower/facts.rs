//! Integers as polynomials, and what is known of them at one point of a function.

use rustc_hash::FxHashMap;

use crate::ir::{Binary, Function, Op, Polynomial, Ty, Unary, Value};
use crate::types::{Comparison, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    NonNegative,
    /// Non-negative, as an earlier bounds check has shown. That is no basis for a guess.
    Checked,
    NonZero,
}

pub struct Facts<'a> {
    pub f: &'a Function,
    /// Oldest first. Truncate it to forget what was learnt in a region.
    pub known: Vec<(Claim, Polynomial)>,
    expansions: FxHashMap<(Value, bool), Polynomial>,
}

impl<'a> Facts<'a> {
    pub fn new(f: &'a Function) -> Self {
        Self {
            f,
            known: Vec::new(),
            expansions: FxHashMap::default(),
        }
    }

    pub fn exact(&mut self, value: Value) -> Polynomial {
        self.expand(value, false)
    }

    /// Equal to an `i8` value modulo 2**64, and so exactly equal if it is a valid index.
    pub fn modular(&mut self, value: Value) -> Polynomial {
        self.expand(value, true)
    }

    /// `a - b - gap`.
    pub fn excess(&mut self, a: Value, b: Value, gap: i128) -> Option<Polynomial> {
        self.exact(a).plus(-1, &self.exact(b))?.offset(-gap)
    }

    fn expand(&mut self, value: Value, wraps: bool) -> Polynomial {
        if let Some(constant) = self.f.integer(value) {
            return Polynomial::constant(constant);
        }
        if let Some(known) = self.expansions.get(&(value, wraps)) {
            return known.clone();
        }
        let f = self.f;
        let expanded = match f.expression(value) {
            Some((Op::Exact(op) | Op::Checked(op), &[a, b])) => self.arithmetic(*op, a, b, wraps),
            Some((Op::Binary(op), &[a, b])) if wraps && f[value].ty == Ty::INT => {
                self.arithmetic(*op, a, b, wraps)
            }
            Some((Op::Cast, &[inner])) if f.keeps_value(value, inner) => Some(self.exact(inner)),
            _ => None,
        };
        let expanded = expanded.unwrap_or_else(|| Polynomial::variable(value));
        self.expansions.insert((value, wraps), expanded.clone());
        expanded
    }

    pub fn arithmetic(
        &mut self,
        op: Binary,
        a: Value,
        b: Value,
        wraps: bool,
    ) -> Option<Polynomial> {
        let sign = match op {
            Binary::Add => 1,
            Binary::Sub => -1,
            Binary::Mul => {
                return Polynomial::default()
                    .plus_product(&self.expand(a, wraps), &self.expand(b, wraps));
            }
            _ => return None,
        };
        self.expand(a, wraps).plus(sign, &self.expand(b, wraps))
    }

    pub fn add(&mut self, claim: Claim, fact: Option<Polynomial>) {
        self.known.extend(
            fact.filter(|fact| fact.latest().is_some())
                .map(|fact| (claim, fact)),
        );
    }

    /// Learns that `a >= b + gap`.
    pub fn order(&mut self, a: Value, b: Value, gap: i128) {
        let fact = self.excess(a, b, gap);
        self.add(Claim::NonNegative, fact);
    }

    pub fn learn(&mut self, condition: Value, truth: bool) {
        let f = self.f;
        match (f.expression(condition), truth) {
            (Some((Op::Unary(Unary::Not), &[opposite])), _) => self.learn(opposite, !truth),
            (Some((Op::Binary(Binary::And), &[a, b])), true)
            | (Some((Op::Binary(Binary::Or), &[a, b])), false) => {
                self.learn(a, truth);
                self.learn(b, truth);
            }
            (Some((&Op::Compare(test), &[a, b])), _) if f.dtype(a).kind() != Kind::Float => {
                match if truth { test } else { test.negated() } {
                    Comparison::Lt => self.order(b, a, 1),
                    Comparison::Le => self.order(b, a, 0),
                    Comparison::Gt => self.order(a, b, 1),
                    Comparison::Ge => self.order(a, b, 0),
                    Comparison::Eq => {
                        self.order(a, b, 0);
                        self.order(b, a, 0);
                    }
                    Comparison::Ne => {
                        for fact in [self.excess(a, b, 0), self.excess(b, a, 0)] {
                            self.add(Claim::NonZero, fact);
                        }
                    }
                }
            }
            _ => {}
        }
    }
}
