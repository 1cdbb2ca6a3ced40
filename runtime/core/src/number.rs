//! Numbers written as `str` writes them in Python and NumPy.

use core::fmt::{self, Write};

use crate::tables::{Dtype, Kind};

pub fn write(out: &mut dyn Write, dtype: Dtype, slots: &[u64]) -> fmt::Result {
    let real = |index: usize| Real {
        value: dtype.real(slots[index]),
        single: dtype.part_size() == 4,
    };
    match dtype.kind {
        Kind::Bool if dtype.integer(slots[0]) == 0 => out.write_str("False"),
        Kind::Bool => out.write_str("True"),
        Kind::Signed => write!(out, "{}", dtype.integer(slots[0]) as i64),
        Kind::Unsigned => write!(out, "{}", dtype.integer(slots[0]) as u64),
        Kind::Float => real(0).write(out, "", ".0"),
        Kind::Complex if real(0).value.to_bits() == 0 => {
            real(1).write(out, "", "")?;
            out.write_str("j")
        }
        Kind::Complex => {
            out.write_str("(")?;
            real(0).write(out, "", "")?;
            real(1).write(out, "+", "")?;
            out.write_str("j)")
        }
    }
}

struct Real {
    value: f64,
    /// A float32 needs fewer digits, and NumPy gives it an exponent sooner.
    single: bool,
}

impl Real {
    /// `plus` goes before a number that is not negative, and `whole` after one with no fraction.
    fn write(&self, out: &mut dyn Write, plus: &str, whole: &str) -> fmt::Result {
        let negative = self.value.is_sign_negative() && !self.value.is_nan();
        out.write_str(if negative { "-" } else { plus })?;
        let size = self.value.abs();
        if !size.is_finite() {
            return out.write_str(if size.is_nan() { "nan" } else { "inf" });
        }
        let mut buffer = ryu::Buffer::new();
        let (shortest, limit) = match self.single {
            true => (buffer.format_finite(size as f32), 1e6),
            false => (buffer.format_finite(size), 1e16),
        };
        let decimal = Decimal::parse(shortest);
        if size == 0.0 || (1e-4..limit).contains(&size) {
            return decimal.write(out, decimal.exponent, whole);
        }
        decimal.write(out, 0, "")?;
        write!(out, "e{:+03}", decimal.exponent)
    }
}

/// `d.ddd` times ten to the exponent, with no zeros at either end of the digits.
struct Decimal {
    digits: [u8; 24],
    count: i32,
    exponent: i32,
}

impl Decimal {
    /// Reads `12.5`, `0.001` or `1.5e-7`.
    fn parse(text: &str) -> Self {
        let marker = text.bytes().position(|byte| byte == b'e');
        let (mantissa, power) = text.as_bytes().split_at(marker.unwrap_or(text.len()));
        let power_digits = power.iter().filter(|byte| byte.is_ascii_digit());
        let size = power_digits.fold(0, |size, digit| 10 * size + i32::from(digit - b'0'));
        let whole = mantissa.iter().take_while(|&&byte| byte != b'.').count() as i32;

        let all = || mantissa.iter().filter(|byte| byte.is_ascii_digit());
        let zeros = all().take_while(|&&digit| digit == b'0').count();
        let mut decimal = Self {
            digits: [b'0'; 24],
            count: 1,
            exponent: 0,
        };
        for ((place, &digit), count) in decimal.digits.iter_mut().zip(all().skip(zeros)).zip(1..) {
            *place = digit;
            if digit != b'0' {
                decimal.count = count;
            }
        }
        if decimal.digits[0] != b'0' {
            let power = if power.contains(&b'-') { -size } else { size };
            decimal.exponent = power + whole - 1 - zeros as i32;
        }
        decimal
    }

    /// Writes the digits with the point after the one at `units`, which may lie outside them.
    fn write(&self, out: &mut dyn Write, units: i32, whole: &str) -> fmt::Result {
        let last = units.max(self.count - 1);
        for index in units.min(0)..=last {
            let digit = self.digits.get(index as usize).unwrap_or(&b'0');
            out.write_char(char::from(*digit))?;
            if index == units {
                out.write_str(if index < last { "." } else { whole })?;
            }
        }
        Ok(())
    }
}
