//! From the bytes of a user's file to its text.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_FILE: usize = 32 << 20;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (fs::File::open(path)?.take(LARGEST_FILE as u64 + 1)).read_to_end(&mut bytes)?;
    match bytes.len() {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(io::Error::other(format!(
            "it is larger than {} MiB; keep data in a file of its own, and load that under \
             `globals = \"import\"`",
            LARGEST_FILE >> 20
        ))),
    }
}

/// The text as Python reads it: without a byte order mark, and with `\n` at the ends of lines,
/// even inside strings.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let refuse = |cause: &str| Err(io::Error::other(format!("{cause}; save it as UTF-8")));
    if bytes.contains(&0) {
        return refuse("it has zero bytes, as UTF-16 and binary files do");
    }
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text),
        Err(error) => {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let (line, byte) = (good.split(|&it| it == b'\n').count(), bad[0]);
            return refuse(&format!(
                "line {line} has the byte {byte:#04X}, which is not UTF-8"
            ));
        }
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match declared_encoding(&text).filter(|name| !is_utf8(name) && !text.is_ascii()) {
        Some(name) => refuse(&format!(
            "it declares the encoding `{name}`, in which its text differs: remove that comment"
        )),
        None => Ok(text),
    }
}

/// The name in a comment such as `# -*- coding: latin-1 -*-`, by the rule of PEP 263.
fn declared_encoding(text: &str) -> Option<&str> {
    let lines = text.lines().take(2).map(str::trim_start);
    let comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
    let mut rests = comments.flat_map(|line| line.split("coding").skip(1));
    rests.find_map(|rest| {
        let rest = rest.strip_prefix([':', '='])?.trim_start();
        let ends = |it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it);
        rest.split(ends).next().filter(|name| !name.is_empty())
    })
}

fn is_utf8(encoding: &str) -> bool {
    let plain = encoding.to_lowercase().replace(['-', '_'], "");
    plain.starts_with("utf8")
}
