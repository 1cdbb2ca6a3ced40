//! Conditions on integers that are worked out in exact arithmetic.

use std::collections::BTreeMap;
use std::fmt;

use smallvec::SmallVec;

use super::{Interval, Value};

/// A product of variables, greatest first.
type Monomial = SmallVec<[Value; 2]>;

/// Operations give `None` where a coefficient or the degree grows unreasonable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial {
    terms: BTreeMap<Monomial, i128>,
}

impl Polynomial {
    const MAX_DEGREE: usize = 4;
    const MAX_TERMS: usize = 24;

    pub fn constant(value: i128) -> Self {
        let terms = (value != 0).then(|| (Monomial::new(), value));
        Self {
            terms: terms.into_iter().collect(),
        }
    }

    pub fn variable(variable: Value) -> Self {
        Self {
            terms: [([variable][..].into(), 1)].into(),
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Value], i128)> {
        (self.terms.iter()).map(|(monomial, &coefficient)| (monomial.as_slice(), coefficient))
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.latest().is_none()).then(|| self.terms.values().sum())
    }

    /// The variable with the highest number.
    pub fn latest(&self) -> Option<Value> {
        self.terms.last_key_value()?.0.first().copied()
    }

    fn add_term(&mut self, mut monomial: Monomial, coefficient: i128) -> Option<()> {
        monomial.sort_unstable_by(|a, b| b.cmp(a));
        let sum = (self.terms.remove(&monomial).unwrap_or(0)).checked_add(coefficient)?;
        let reasonable = monomial.len() <= Self::MAX_DEGREE && sum.unsigned_abs() < 1 << 100;
        if sum != 0 {
            self.terms.insert(monomial, sum);
        }
        (reasonable && self.terms.len() <= Self::MAX_TERMS).then_some(())
    }

    /// `self + a * b`.
    pub fn plus_product(mut self, a: &Self, b: &Self) -> Option<Self> {
        for (left, x) in a.terms() {
            for (right, y) in b.terms() {
                self.add_term(
                    left.iter().chain(right).copied().collect(),
                    x.checked_mul(y)?,
                )?;
            }
        }
        Some(self)
    }

    /// `self + factor * other`.
    pub fn plus(self, factor: i128, other: &Self) -> Option<Self> {
        self.plus_product(&Self::constant(factor), other)
    }

    pub fn offset(self, by: i128) -> Option<Self> {
        self.plus(by, &Self::constant(1))
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    /// With some variables replaced.
    pub fn substituted(&self, replacement: impl Fn(Value) -> Option<Self>) -> Option<Self> {
        self.terms()
            .try_fold(Self::default(), |sum, (monomial, coefficient)| {
                let product = monomial
                    .iter()
                    .try_fold(Self::constant(1), |product, &it| {
                        let factor = replacement(it).unwrap_or_else(|| Self::variable(it));
                        Self::default().plus_product(&product, &factor)
                    })?;
                sum.plus(coefficient, &product)
            })
    }

    pub fn with_positive_terms(&self) -> Self {
        let terms = self
            .terms()
            .map(|(monomial, it)| (monomial.into(), it.abs()));
        Self {
            terms: terms.collect(),
        }
    }

    /// `c` in `c * latest + rest`.
    pub fn leading_coefficient(&self) -> Self {
        let latest = self.latest();
        let terms = self.terms().filter_map(|(monomial, coefficient)| {
            let (&first, rest) = monomial.split_first()?;
            (Some(first) == latest).then(|| (rest.into(), coefficient))
        });
        Self {
            terms: terms.collect(),
        }
    }

    /// `None` if the bounds cannot be represented.
    pub fn range(&self, of: impl Fn(Value) -> Interval) -> Option<Interval> {
        self.terms()
            .try_fold(Interval::exactly(0), |sum, (monomial, coefficient)| {
                let term =
                    (monomial.iter()).fold(Interval::exactly(coefficient), |a, &b| a * of(b));
                (term.magnitude() < 1 << 120).then(|| sum + term)
            })
    }

    /// The sum cannot overflow 128 bits while every variable is below 2 to this power.
    pub fn safe_bits(&self) -> u32 {
        let room = |(monomial, coefficient): (&[Value], i128)| {
            (coefficient.unsigned_abs().leading_zeros() - 8).checked_div(monomial.len() as u32)
        };
        self.terms().filter_map(room).min().unwrap_or(u32::MAX)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    NonNegative(Polynomial),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

impl Guard {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn is_true(&self) -> bool {
        *self == Self::TRUE
    }

    pub fn is_false(&self) -> bool {
        *self == Self::FALSE
    }

    pub fn and(self, other: Self) -> Self {
        if self.is_false() || other.is_false() {
            return Self::FALSE;
        }
        let parts = |guard| match guard {
            Self::All(parts) => parts,
            single => vec![single],
        };
        Self::combine(parts(self), parts(other), Self::All)
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_true() || other.is_true() {
            return Self::TRUE;
        }
        let parts = |guard| match guard {
            Self::Any(parts) => parts,
            single => vec![single],
        };
        Self::combine(parts(self), parts(other), Self::Any)
    }

    fn combine(mut parts: Vec<Self>, more: Vec<Self>, whole: fn(Vec<Self>) -> Self) -> Self {
        for part in more {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        match <[Self; 1]>::try_from(parts) {
            Ok([single]) => single,
            Err(parts) => whole(parts),
        }
    }

    /// Replaces each variable by its position in `operands`, adding those that are missing.
    pub fn numbered(&self, operands: &mut Vec<Value>) -> Self {
        let mut each = |parts: &[Self]| parts.iter().map(|part| part.numbered(operands)).collect();
        match self {
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
            Self::NonNegative(polynomial) => {
                let mut position = |variable: &Value| {
                    let known = operands.iter().position(|operand| operand == variable);
                    operands.extend(known.is_none().then_some(variable));
                    Value::from_u32(known.unwrap_or(operands.len() - 1) as u32)
                };
                let terms = (polynomial.terms())
                    .map(|(monomial, factor)| {
                        (monomial.iter().map(&mut position).collect(), factor)
                    })
                    .collect();
                Self::NonNegative(Polynomial { terms })
            }
        }
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Self], word| {
            let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
            parts.join(word)
        };
        match self {
            Self::All(parts) => write!(f, "({})", joined(parts, " and ")),
            Self::Any(parts) => write!(f, "({})", joined(parts, " or ")),
            Self::NonNegative(polynomial) => {
                for (monomial, coefficient) in polynomial.terms() {
                    write!(f, "{coefficient:+}")?;
                    (monomial.iter())
                        .try_for_each(|variable| write!(f, "*${}", variable.as_u32()))?;
                }
                f.write_str(" >= 0")
            }
        }
    }
}
