//! Format specifications, such as the `>10.3f` of `f"{x:>10.3f}"`.

use serde::{Deserialize, Serialize};

/// The widest field, and the most digits, that a specification may ask for.
const LONGEST: usize = 1000;

/// Where the padding goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Align {
    Left,
    Right,
    Centre,
    /// Between the sign and the digits.
    Digits,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Format {
    pub fill: char,
    pub align: Option<Align>,
    /// What stands before a number that is not negative.
    pub plus: Option<char>,
    pub width: usize,
    /// What stands between groups of three digits.
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub letter: Option<char>,
}

fn one_of(rest: &mut &str, choices: &str) -> Option<char> {
    let first = rest
        .chars()
        .next()
        .filter(|first| choices.contains(*first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// A number at the start of `rest`, which is 0 if there is none.
fn count(rest: &mut &str) -> Option<usize> {
    let digits = std::iter::from_fn(|| one_of(rest, "0123456789")?.to_digit(10));
    digits.into_iter().try_fold(0, |count, digit| {
        Some(10 * count + digit as usize).filter(|&count| count <= LONGEST)
    })
}

impl Format {
    /// Gives nothing for a specification that is wrong or is not supported.
    pub fn parse(mut rest: &str) -> Option<Self> {
        let mut letters = rest.chars();
        let fill = letters
            .next()
            .filter(|_| letters.as_str().starts_with(['<', '>', '^', '=']));
        rest = fill.map_or(rest, |_| letters.as_str());
        let align = one_of(&mut rest, "<>^=").map(|symbol| match symbol {
            '<' => Align::Left,
            '>' => Align::Right,
            '^' => Align::Centre,
            _ => Align::Digits,
        });
        let plus = one_of(&mut rest, "+- ").filter(|&sign| sign != '-');
        let zero = one_of(&mut rest, "0");
        let format = Self {
            fill: fill.or(zero).unwrap_or(' '),
            align: align.or(zero.map(|_| Align::Digits)),
            plus,
            width: count(&mut rest)?,
            separator: one_of(&mut rest, ",_"),
            precision: match one_of(&mut rest, ".") {
                Some(_) if rest.starts_with(char::is_numeric) => Some(count(&mut rest)?),
                Some(_) => return None,
                None => None,
            },
            letter: one_of(&mut rest, "sdoxXeEfFgG%"),
        };
        // Python groups the zeros of the padding too, and other bases by fours.
        let groups_oddly = format.separator.is_some()
            && (format.fill == '0' || matches!(format.letter, Some('o' | 'x' | 'X')));
        (rest.is_empty() && !groups_oddly).then_some(format)
    }

    /// The `printf` template for a number's magnitude. It is empty for the digits of `str`.
    pub fn template(&self) -> String {
        let precision = self.precision.unwrap_or(6);
        match self.letter {
            None | Some('d') => String::new(),
            Some(base @ ('o' | 'x' | 'X')) => format!("%ll{base}"),
            Some('%') => format!("%.{precision}f%%"),
            Some(letter) => format!("%.{precision}{letter}"),
        }
    }

    /// Formats a string, unless the specification is one for numbers.
    pub fn apply(&self, text: &str) -> Option<String> {
        let text: Vec<char> = (text.chars().take(self.precision.unwrap_or(usize::MAX))).collect();
        let padding = self.width.saturating_sub(text.len());
        let before = match (
            self.align,
            self.plus.or(self.separator),
            self.letter.unwrap_or('s'),
        ) {
            (None | Some(Align::Left), None, 's') => 0,
            (Some(Align::Centre), None, 's') => padding / 2,
            (Some(Align::Right), None, 's') => padding,
            _ => return None,
        };
        let fill = |count| std::iter::repeat_n(self.fill, count);
        Some(
            fill(before)
                .chain(text)
                .chain(fill(padding - before))
                .collect(),
        )
    }
}
