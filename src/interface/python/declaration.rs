//! An export's parameters, spelled as in a `def`.

use crate::interface::Param;
use crate::types::Literal;

const NAN: &str = "float('nan')";

/// `x, /, scale=1.0, *, axis=0`, with an annotation for each parameter that has a type.
pub fn declaration(params: &[Param], types: &[String]) -> String {
    let mut items = Vec::new();
    for (index, param) in params.iter().enumerate() {
        if !param.positional && params[..index].iter().all(|it| it.positional) {
            items.push("*".to_owned());
        }
        let name = &param.name;
        items.push(
            match (types.get(index).filter(|it| !it.is_empty()), &param.default) {
                (None, None) => name.clone(),
                (None, Some(value)) => format!("{name}={}", expression(value)),
                (Some(ty), None) => format!("{name}: {ty}"),
                (Some(ty), Some(_)) => format!("{name}: {ty} = ..."),
            },
        );
        if !param.keyword && params[index + 1..].iter().all(|it| it.keyword) {
            items.push("/".to_owned());
        }
    }
    items.join(", ")
}

/// The declaration as `inspect` can read it from a built-in function, if there is such a form.
pub fn text_signature(params: &[Param]) -> Option<String> {
    let readable = |param: &Param| {
        let default = param.default.as_ref();
        param.name.is_ascii() && default.is_none_or(|it| is_readable(it, param.keyword))
    };
    // It folds sums and differences, but makes no calls.
    (params.iter().all(readable)).then(|| declaration(params, &[]).replace(NAN, "1e999-1e999"))
}

/// CPython 3.11 drops the comma of `(1,)`, and counts every comma to find the `/`.
fn is_readable(literal: &Literal, commas: bool) -> bool {
    match literal {
        Literal::Tuple(items) => {
            commas && items.len() != 1 && items.iter().all(|it| is_readable(it, commas))
        }
        Literal::Complex(real, imaginary) => is_sum(*real, *imaginary),
        _ => true,
    }
}

/// Whether `real+imaginaryj` gives exactly these parts.
fn is_sum(real: f64, imaginary: f64) -> bool {
    [real, imaginary]
        .iter()
        .all(|part| part.is_finite() && part.is_sign_positive())
}

/// Python source for exactly this value, in ASCII, or else `...`.
pub fn expression(literal: &Literal) -> String {
    match literal {
        Literal::None => "None".to_owned(),
        Literal::Bool(true) => "True".to_owned(),
        Literal::Bool(false) => "False".to_owned(),
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => float(*value),
        Literal::Complex(real, imaginary) if is_sum(*real, *imaginary) => {
            format!("{real:?}+{imaginary:?}j")
        }
        Literal::Complex(real, imaginary) => {
            format!("complex({}, {})", float(*real), float(*imaginary))
        }
        Literal::Str(text) => format!("'{}'", String::from_iter(text.chars().map(character))),
        Literal::Member(..) | Literal::Other => "...".to_owned(),
        Literal::Tuple(items) => {
            let items: Vec<_> = items.iter().map(expression).collect();
            let comma = if items.len() == 1 { "," } else { "" };
            format!("({}{comma})", items.join(", "))
        }
    }
}

/// Like `expression`, where `module` names the module. Finding an enum may import the source, so it
/// waits for a call that needs it.
pub fn default_source(literal: &Literal) -> String {
    match literal {
        Literal::Member(class, name) => format!("module.{class}.{name}"),
        _ => expression(literal),
    }
}

fn character(character: char) -> String {
    match character {
        ' '..='~' if !"'\\".contains(character) => character.to_string(),
        _ => format!("\\U{:08x}", u32::from(character)),
    }
}

fn float(value: f64) -> String {
    match value.is_nan() {
        true => NAN.to_owned(),
        false => format!("{value:?}").replace("inf", "1e999"),
    }
}
