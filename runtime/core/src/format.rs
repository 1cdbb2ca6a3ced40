//! Numbers under a format specification, which compiled code has read and found to suit them.

use core::fmt::{self, Write};
use core::slice;

use crate::number;
use crate::tables::{Dtype, Kind};

/// Holds any number, besides the decimals that are asked for.
const ROOM: usize = 330;

/// A character of a specification, or zero.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Symbol(u64);

impl Symbol {
    fn ascii(self) -> u8 {
        self.0 as u8
    }

    fn write(self, out: &mut dyn Write, count: usize) -> fmt::Result {
        let character = char::from_u32(self.0 as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        (0..count).try_for_each(|_| out.write_char(character))
    }
}

/// The slots of a number and its specification, as `prelude/strings/formats.py` lists them.
#[repr(C)]
pub struct Field {
    bits: u64,
    fill: Symbol,
    align: Symbol,
    sign: Symbol,
    drops_negative_zero: u64,
    is_alternate: u64,
    width: usize,
    separator: Symbol,
    /// Negative if there is none.
    precision: i64,
    letter: Symbol,
}

/// The ASCII text of a magnitude, in memory from `malloc`.
struct Digits {
    start: *mut u8,
    length: usize,
    capacity: usize,
}

impl Digits {
    fn new(capacity: usize) -> Result<Self, fmt::Error> {
        // SAFETY: `malloc` has no preconditions.
        let start = unsafe { libc::malloc(capacity) }.cast::<u8>();
        let length = 0;
        (!start.is_null())
            .then(|| Self {
                start,
                length,
                capacity,
            })
            .ok_or(fmt::Error)
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: these bytes have been written.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }

    /// Where the exponent starts, or the end.
    fn mantissa_end(&mut self) -> usize {
        let bytes = self.bytes().iter();
        bytes.take_while(|&&byte| byte != b'e').count()
    }

    fn print(&mut self, letter: u8, decimals: i64, size: f64) -> fmt::Result {
        let template = [b'%', b'.', b'*', letter, 0];
        // SAFETY: the template takes an int and a double, and the capacity is true.
        let length = unsafe {
            let (start, template) = (self.start.cast(), template.as_ptr().cast());
            libc::snprintf(start, self.capacity, template, decimals as i32, size)
        };
        self.length = (length as usize).min(self.capacity - 1);
        // The locale may have a decimal comma, which Python ignores.
        if let Some(comma) = self.bytes().iter_mut().find(|byte| **byte == b',') {
            *comma = b'.';
        }
        if length < 0 { Err(fmt::Error) } else { Ok(()) }
    }

    /// `%g`, but with an exponent from ten to the power of `limit` on.
    fn print_general(&mut self, precision: i64, limit: i64, size: f64) -> fmt::Result {
        self.print(b'e', precision - 1, size)?;
        let marker = self.mantissa_end();
        let power = self.bytes().get(marker + 1..).unwrap_or_default();
        let digits = power.iter().skip(1).map(|digit| i64::from(digit - b'0'));
        let exponent = digits.fold(0, |number, digit| 10 * number + digit);
        match if power.first() == Some(&b'-') {
            -exponent
        } else {
            exponent
        } {
            exponent @ -4.. if exponent < limit => self.print(b'f', precision - 1 - exponent, size),
            _ => Ok(()),
        }
    }

    fn drop_trailing_zeros(&mut self) {
        let end = self.mantissa_end();
        let mantissa = self.bytes().iter().take(end);
        if mantissa.clone().any(|&byte| byte == b'.') {
            let mut rest = mantissa.rev().skip_while(|&&byte| byte == b'0').peekable();
            rest.next_if_eq(&&b'.');
            let kept = rest.count();
            self.bytes().copy_within(end.., kept);
            self.length -= end - kept;
        }
    }

    fn require_point(&mut self) -> fmt::Result {
        let end = self.mantissa_end();
        if !self.bytes().contains(&b'.') {
            self.write_str(".")?;
            self.bytes()[end..].rotate_right(1);
        }
        Ok(())
    }
}

impl Write for Digits {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.length + text.len() > self.capacity {
            return Err(fmt::Error);
        }
        // SAFETY: there is room.
        unsafe { (self.start.add(self.length)).copy_from(text.as_ptr(), text.len()) };
        self.length += text.len();
        Ok(())
    }
}

impl Drop for Digits {
    fn drop(&mut self) {
        // SAFETY: it is from `malloc`, and ours alone.
        unsafe { libc::free(self.start.cast()) }
    }
}

impl Field {
    fn base(&self) -> (u64, &'static str) {
        match self.letter.ascii() {
            b'b' => (2, "0b"),
            b'o' => (8, "0o"),
            b'x' => (16, "0x"),
            b'X' => (16, "0X"),
            _ => (10, ""),
        }
    }

    /// Writes the magnitude, and says whether the number has a minus sign.
    fn integer(&self, digits: &mut Digits, value: i128) -> Result<bool, fmt::Error> {
        let (mut rest, base) = (value.unsigned_abs() as u64, self.base().0);
        while rest != 0 || digits.length == 0 {
            digits.write_char(char::from_digit((rest % base) as u32, 16).ok_or(fmt::Error)?)?;
            rest /= base;
        }
        digits.bytes().reverse();
        Ok(value < 0)
    }

    /// Like `integer`.
    fn float(&self, digits: &mut Digits, value: f64) -> Result<bool, fmt::Error> {
        let letter = self.letter.ascii().to_ascii_lowercase();
        let size = value.abs() * if letter == b'%' { 100.0 } else { 1.0 };
        let precision = if self.precision < 0 {
            6
        } else {
            self.precision
        };
        let is_alternate = self.is_alternate != 0 && size.is_finite();
        match letter {
            _ if !size.is_finite() || (letter == 0 && self.precision < 0) => {
                let (kind, bits) = (Kind::Float, size.to_bits());
                number::write(digits, Dtype { kind, size: 8 }, &[bits])?;
            }
            b'e' => digits.print(b'e', precision, size)?,
            b'f' | b'%' => digits.print(b'f', precision, size)?,
            _ => {
                let precision = precision.max(1);
                digits.print_general(precision, precision - i64::from(letter == 0), size)?;
                if !is_alternate {
                    digits.drop_trailing_zeros();
                }
                if letter == 0 && digits.bytes().iter().all(u8::is_ascii_digit) {
                    digits.write_str(".0")?;
                }
            }
        }
        if is_alternate {
            digits.require_point()?;
        }
        let end = digits.mantissa_end();
        let is_zero = (digits.bytes().iter().take(end)).all(|byte| b"0.".contains(byte));
        digits.write_str(if letter == b'%' { "%" } else { "" })?;
        let is_unsigned = value.is_nan() || (is_zero && self.drops_negative_zero != 0);
        Ok(value.is_sign_negative() && !is_unsigned)
    }
}

/// A site that formats a number points here, so other modules do not link it.
#[unsafe(no_mangle)]
pub fn pycc_format(out: &mut dyn Write, kind: Kind, field: &Field) -> fmt::Result {
    let mut digits = Digits::new(ROOM + field.precision.max(0) as usize)?;
    let (letter, bits) = (field.letter.ascii(), field.bits);
    let is_integer = kind != Kind::Float && !b"eEfFgG%".contains(&letter);
    let is_negative = match (kind, is_integer) {
        (Kind::Float, _) => field.float(&mut digits, f64::from_bits(bits)),
        (Kind::Signed, false) => field.float(&mut digits, bits as i64 as f64),
        (_, false) => field.float(&mut digits, bits as f64),
        _ => field.integer(&mut digits, Dtype { kind, size: 8 }.integer(bits)),
    }?;
    let digits = digits.bytes();
    if letter.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    let sign = match (is_negative, field.sign.ascii()) {
        (true, _) => "-",
        (_, b'+') => "+",
        (_, b' ') => " ",
        _ => "",
    };
    let (base, prefix) = field.base();
    let prefix = if field.is_alternate != 0 { prefix } else { "" };

    let is_whole = |byte: &&u8| is_integer || byte.is_ascii_digit();
    let whole = digits.iter().take_while(is_whole).count();
    let group = match (field.separator.0, base) {
        (0, _) => usize::MAX,
        (_, 10) => 3,
        _ => 4,
    };
    let others = sign.len() + prefix.len() + digits.len();
    let length = |zeros: usize| others + zeros + (whole + zeros).saturating_sub(1) / group;
    // Zeros that fill the field are grouped with the digits.
    let fills_with_digits = field.fill.0 == b'0'.into() && field.align.ascii() == b'=' && whole > 0;
    let is_short = |&zeros: &usize| fills_with_digits && length(zeros) < field.width;
    let zeros = (0..).take_while(is_short).count();
    let padding = field.width.saturating_sub(length(zeros));
    let (before, inside) = match field.align.ascii() {
        b'<' => (0, 0),
        b'^' => (padding / 2, 0),
        b'=' => (0, padding),
        _ => (padding, 0),
    };
    field.fill.write(out, before)?;
    out.write_str(sign)?;
    out.write_str(prefix)?;
    field.fill.write(out, inside)?;
    let all = core::iter::repeat_n(&b'0', zeros).chain(&*digits);
    for (position, &digit) in all.enumerate() {
        if (1..zeros + whole).contains(&position) && (zeros + whole - position) % group == 0 {
            field.separator.write(out, 1)?;
        }
        out.write_char(digit.into())?;
    }
    field.fill.write(out, padding - before - inside)
}
