//! The keys of a ufunc or a gufunc, and what its signatures must be like.

use super::model::{Identity, Signature, Ufunc};
use super::table::{Entry, Table};
use crate::diagnostics::{Diagnostic, Diagnostics, Span};
use crate::types::{Cores, Dtype, MAX_OPERANDS, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    Class,
    Ufunc,
    Gufunc,
    Kernel,
}

/// Takes `layout` and `identity` from the table of an export of any kind.
pub fn read(kind: Kind, table: &mut Table) -> Result<Option<Ufunc>, Diagnostic> {
    let (layout, identity) = (table.take("layout"), table.take("identity"));
    for (entry, owner, name) in [
        (&layout, Kind::Gufunc, "gufunc"),
        (&identity, Kind::Ufunc, "ufunc"),
    ] {
        if let Some(Entry { key, key_span, .. }) = entry.as_ref().filter(|_| kind != owner) {
            let error = Diagnostic::error(format!("only a {name} has `{key}`")).at(*key_span);
            return Err(error.help(format!("remove it, or set `kind = \"{name}\"`")));
        }
    }
    if kind == Kind::Gufunc && layout.is_none() {
        let error = Diagnostic::error("this gufunc has no `layout`").at(table.span);
        return Err(error.help("name the core axes of each operand: `layout = \"(m,n),(n)->(m)\"`"));
    }
    let ufunc = Ufunc {
        cores: layout.as_ref().map(cores).transpose()?,
        identity: identity.as_ref().map(read_identity).transpose()?,
    };
    Ok(matches!(kind, Kind::Ufunc | Kind::Gufunc).then_some(ufunc))
}

fn cores(entry: &Entry) -> Result<Cores, Diagnostic> {
    Cores::parse(&entry.read::<String>()?).map_err(|why| {
        entry
            .invalid(why)
            .help("a layout is written like `(m,n),(n)->(m)`")
    })
}

fn read_identity(entry: &Entry) -> Result<(Identity, Span), Diagnostic> {
    let identity = match entry.read() {
        Ok(toml::Value::Boolean(truth)) => Identity::Bool(truth),
        Ok(toml::Value::Integer(value)) => Identity::Int(value),
        Ok(toml::Value::Float(value)) => Identity::Float(value.to_bits()),
        Ok(toml::Value::String(word)) if word == "reorderable" => Identity::Reorderable,
        _ => return Err(entry.invalid("expected a number, a boolean or \"reorderable\"")),
    };
    Ok((identity, entry.span))
}

/// Checks the signatures, and orders them so that NumPy, which takes the first that its operands
/// can be safely cast to, finds the narrowest.
pub fn arrange(
    ufunc: &Ufunc,
    listed: Vec<Signature>,
    diagnostics: &mut Diagnostics,
) -> Vec<Signature> {
    let inputs = |it: &Signature| {
        let count = ufunc.cores.as_ref().map_or(usize::MAX, |it| it.inputs);
        Vec::from_iter(dtypes(it).into_iter().take(count))
    };
    let mut ordered: Vec<Signature> = Vec::new();
    for signature in listed {
        let checked = match &ufunc.cores {
            Some(cores) => check_cores(&signature, cores),
            None => check_scalars(&signature),
        };
        let fits = |()| ordered.iter().try_for_each(|it| check_pair(&signature, it));
        if diagnostics.keep(checked.and_then(fits)).is_none() {
            continue;
        }
        let own = inputs(&signature);
        let is_wider = |other: &Signature| {
            let other = inputs(other);
            own != other && own.iter().zip(other).all(|(it, to)| it.casts_safely_to(to))
        };
        let position = ordered.iter().position(is_wider).unwrap_or(ordered.len());
        ordered.insert(position, signature);
    }
    ordered
}

fn dtypes(signature: &Signature) -> Vec<Dtype> {
    signature.params.iter().filter_map(Type::element).collect()
}

fn check_pair(signature: &Signature, earlier: &Signature) -> Result<(), Diagnostic> {
    let message = match (dtypes(signature), dtypes(earlier)) {
        (own, other) if own.len() != other.len() => {
            "every signature of a ufunc must have the same number of parameters"
        }
        (own, other) if own == other => "two signatures have the same dtypes",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(message)
        .at(signature.span)
        .at(earlier.span))
}

fn check_scalars(signature: &Signature) -> Result<(), Diagnostic> {
    let error = |message: String| Err(Diagnostic::error(message).at(signature.span));
    let results = match &signature.result {
        Some(Type::Tuple(items)) if !items.is_empty() => &items[..],
        result => result.as_slice(),
    };
    for (types, verb) in [(&signature.params[..], "takes"), (results, "returns")] {
        if let Some(ty) = types.iter().find(|it| !matches!(it, Type::Scalar(_))) {
            let help = match ty {
                Type::Array(_) | Type::None => {
                    "give the types of one element, as in `f8(f8, f8)`; a function of arrays is \
                     exported with `kind = \"gufunc\"`"
                }
                _ => "several results are a tuple of numbers, as in `UniTuple(f8, 2)(f8)`",
            };
            let error = error(format!("a ufunc {verb} numbers, not `{ty}`"));
            return error.map_err(|it| it.help(help));
        }
    }
    match signature.params.len() {
        0 => error("a ufunc must take at least one number".to_owned()),
        count if count + results.len().max(1) > MAX_OPERANDS => error(format!(
            "a ufunc can have at most {MAX_OPERANDS} inputs and outputs"
        )),
        _ => Ok(()),
    }
}

fn check_cores(signature: &Signature, cores: &Cores) -> Result<(), Diagnostic> {
    let error = |message: String, help: String| {
        Err(Diagnostic::error(message).at(signature.span).help(help))
    };
    let (given, wanted) = (signature.params.len(), cores.operands.len());
    let by_parameters = "a gufunc writes its outputs to its last parameters, as in \
        `void(f8[:], f8[:])`";
    if let Some(result) = signature.result.as_ref().filter(|it| **it != Type::None) {
        let message = format!("a gufunc returns nothing, but this signature says `{result}`");
        return error(message, by_parameters.to_owned());
    }
    if given != wanted {
        let message =
            format!("the layout `{cores}` has {wanted} operands, but this signature gives {given}");
        return error(message, by_parameters.to_owned());
    }
    for (position, (ty, core)) in signature.params.iter().zip(&cores.operands).enumerate() {
        let is_input = position < cores.inputs;
        let fits = match ty {
            Type::Scalar(_) => core.is_empty() && is_input,
            Type::Array(array) => array.rank == core.len() || (array.rank, core.len()) == (1, 0),
            _ => false,
        };
        if fits {
            continue;
        }
        let dtype = ty.element().unwrap_or(Dtype::F64);
        let help = match core.len() {
            0 if is_input => format!("write `{dtype}`"),
            0 => format!("write `{dtype}[:]`, and assign to its element 0"),
            rank => format!("write `{dtype}[{}]`", vec![":"; rank].join(", ")),
        };
        let (number, core) = (position + 1, cores.spelt(position));
        let role = if is_input { "input" } else { "output" };
        let message =
            format!("parameter {number} is `{ty}`, but the layout makes it the {role} `{core}`");
        return error(message, help);
    }
    Ok(())
}
