//! The layout of a gufunc, such as `(m,n),(n)->(m)`: the *core* axes of each operand.
//!
//! The function sees only those. The loop runs over the axes before them.

use std::fmt;

use super::MAX_LENGTH;

/// NumPy 1.26 allows this many operands. It also bounds the core axes of all of them together.
pub const MAX_OPERANDS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cores {
    /// How many of the first operands are inputs.
    pub inputs: usize,
    /// For each core axis of each operand, its position in `dimensions`.
    pub operands: Vec<Vec<usize>>,
    /// In the order in which they first appear, as NumPy passes their lengths.
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dimension {
    pub length: Length,
    /// Written with `?`. An operand may lack the axis, and the function then sees a length of 1.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Named(String),
    Fixed(i64),
}

impl Cores {
    /// Those of a plain ufunc.
    pub fn empty(inputs: usize, outputs: usize) -> Self {
        Self {
            inputs,
            operands: vec![Vec::new(); inputs + outputs],
            dimensions: Vec::new(),
        }
    }

    /// An error says what is wrong with the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Some((inputs, outputs)) = text.split_once("->") else {
            return Err("there is no `->` between the inputs and the outputs".to_owned());
        };
        let mut cores = Self::empty(0, 0);
        cores.add_operands(inputs, "input")?;
        cores.inputs = cores.operands.len();
        cores.add_operands(outputs, "output")?;
        let axes: usize = cores.operands.iter().map(Vec::len).sum();
        match axes.max(cores.operands.len()) > MAX_OPERANDS {
            true => Err(format!(
                "there can be at most {MAX_OPERANDS} operands, and as many core axes in all"
            )),
            false => Ok(cores),
        }
    }

    pub fn outputs(&self) -> usize {
        self.operands.len() - self.inputs
    }

    /// The core of one operand: `(m,n)`.
    pub fn spelt(&self, operand: usize) -> String {
        let axes = self.operands[operand].iter();
        let axes = Vec::from_iter(axes.map(|&it| self.dimensions[it].to_string()));
        format!("({})", axes.join(","))
    }

    fn add_operands(&mut self, mut text: &str, role: &str) -> Result<(), String> {
        loop {
            let operand = text.trim_start().strip_prefix('(');
            let Some((axes, rest)) = operand.and_then(|it| it.split_once(')')) else {
                return Err(format!(
                    "expected an {role} in parentheses, such as `(n)` or `()`"
                ));
            };
            let axes = axes.split(',').filter(|_| !axes.trim().is_empty());
            let axes = axes.map(|axis| self.position(Dimension::parse(axis.trim())?));
            let axes = axes.collect::<Result<_, _>>()?;
            self.operands.push(axes);
            text = match rest.trim().strip_prefix(',') {
                Some(rest) => rest,
                None if rest.trim().is_empty() => return Ok(()),
                None => return Err(format!("expected a comma before `{}`", rest.trim())),
            };
        }
    }

    fn position(&mut self, dimension: Dimension) -> Result<usize, String> {
        let known = &mut self.dimensions;
        match known.iter().position(|it| it.length == dimension.length) {
            Some(position) if known[position] == dimension => Ok(position),
            Some(position) => Err(format!(
                "`{}` is also written `{dimension}`",
                known[position]
            )),
            None => {
                known.push(dimension);
                Ok(known.len() - 1)
            }
        }
    }
}

impl Dimension {
    fn parse(text: &str) -> Result<Self, String> {
        let word = text.strip_suffix('?').unwrap_or(text);
        let is_word = word
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_optional = word != text;
        let length = match word.parse() {
            Ok(length @ 1..=MAX_LENGTH) if is_word && !is_optional => Length::Fixed(length),
            _ if is_word && word.starts_with(|it: char| !it.is_ascii_digit()) => {
                Length::Named(word.to_owned())
            }
            _ => return Err(format!("`{text}` is neither a name nor a positive length")),
        };
        Ok(Self {
            length,
            is_optional,
        })
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.length {
            Length::Named(name) => write!(f, "{name}{}", if self.is_optional { "?" } else { "" }),
            Length::Fixed(length) => write!(f, "{length}"),
        }
    }
}

impl fmt::Display for Cores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = Vec::from_iter((0..self.operands.len()).map(|it| self.spelt(it)));
        let (inputs, outputs) = all.split_at(self.inputs);
        write!(f, "{}->{}", inputs.join(","), outputs.join(","))
    }
}
