//! Numbers under a format specification.

use core::fmt::{self, Write};

use crate::message::Message;
use crate::number;
use crate::tables::{Align, Dtype, Format, Kind};

/// Holds the greatest float with the most decimals that the compiler allows.
const ROOM: usize = 1400;

pub fn write(out: &mut dyn Write, kind: Kind, slot: u64, format: &Format) -> fmt::Result {
    let real = f64::from_bits(slot);
    let (is_negative, magnitude) = match kind {
        Kind::Float => (
            real.is_sign_negative() && !real.is_nan(),
            real.abs().to_bits(),
        ),
        Kind::Signed => ((slot as i64) < 0, (slot as i64).unsigned_abs()),
        _ => (false, slot),
    };
    let sign = if is_negative { "-" } else { &format.plus };
    let mut digits = Message::new();
    write_magnitude(&mut digits, kind, magnitude, format)?;
    let digits = digits.as_str();

    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    let length = sign.len() + digits.len() + whole.saturating_sub(1) / 3 * format.separator.len();
    let padding = format.width.saturating_sub(length);
    let (before, inside) = match format.align {
        Align::Left => (0, 0),
        Align::Right => (padding, 0),
        Align::Centre => (padding / 2, 0),
        Align::Digits => (0, padding),
    };
    let pad = |out: &mut dyn Write, count| (0..count).try_for_each(|_| out.write_str(&format.fill));
    pad(out, before)?;
    out.write_str(sign)?;
    pad(out, inside)?;
    for (position, digit) in digits.bytes().enumerate() {
        if (1..whole).contains(&position) && (whole - position) % 3 == 0 {
            out.write_str(&format.separator)?;
        }
        out.write_char(digit.into())?;
    }
    pad(out, padding - before - inside)
}

fn write_magnitude(out: &mut dyn Write, kind: Kind, bits: u64, format: &Format) -> fmt::Result {
    let is_float = kind == Kind::Float;
    if format.template.is_empty() {
        let kind = if is_float {
            Kind::Float
        } else {
            Kind::Unsigned
        };
        return number::write(out, Dtype { kind, size: 8 }, &[bits]);
    }
    let mut buffer = [0u8; ROOM];
    let (start, template) = (buffer.as_mut_ptr().cast(), format.template.as_c());
    // SAFETY: the compiler wrote a template that takes one argument of this kind.
    let length = unsafe {
        match is_float {
            true => libc::snprintf(start, ROOM, template, f64::from_bits(bits)),
            false => libc::snprintf(start, ROOM, template, bits),
        }
    };
    // The locale may have a decimal comma, which Python ignores.
    (buffer.iter().take(length as usize))
        .try_for_each(|&byte| out.write_char(if byte == b',' { '.' } else { byte.into() }))
}
