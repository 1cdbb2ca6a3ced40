//! The functions of a C library: their symbols and prototypes.

use std::iter;

use rustc_hash::FxHashMap;

use super::names;
use crate::diagnostics::{Diagnostic, Span};
use crate::interface::tables::slots;
use crate::interface::{Export, Module, Overload};
use crate::manifest::{self, CAbi};
use crate::types::{ArrayType, Dtype, Type};

pub struct CApi<'a> {
    pub(super) module: &'a Module,
    pub last_error: String,
    pub release: String,
    pub functions: Vec<CFunction<'a>>,
}

pub struct CFunction<'a> {
    pub symbol: String,
    pub(super) export: &'a Export,
    pub(super) overload: &'a Overload,
    pub inputs: Vec<Leaf>,
    /// Out-parameters, or at most one number to return if `plain`.
    pub outputs: Vec<Leaf>,
    pub plain: bool,
}

/// One C parameter: a number or an array, on its own or from a tuple.
pub struct Leaf {
    pub name: String,
    pub ty: LeafType,
    /// Its first slot.
    pub slot: usize,
}

#[derive(Clone, Copy)]
pub enum LeafType {
    Scalar(Dtype),
    Array(ArrayType),
}

impl<'a> CApi<'a> {
    /// The module has passed `check_c`.
    pub fn new(listed: &manifest::Module, module: &'a Module) -> Self {
        let mut functions = Vec::new();
        for (entry, export) in listed.exports.iter().zip(&module.exports) {
            for (signature, overload) in entry.signatures.iter().zip(&export.overloads) {
                let plain = entry.c_abi == CAbi::Plain && is_scalar(overload);
                let symbol = symbol(listed, entry, signature);
                functions.push(CFunction::new(symbol, export, overload, plain));
            }
        }
        let [last_error, release] = fixed_symbols(listed);
        Self {
            module,
            last_error,
            release,
            functions,
        }
    }

    /// Everything that the library shows.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        let functions = self.functions.iter().map(|it| it.symbol.as_str());
        functions.chain([self.last_error.as_str(), self.release.as_str()])
    }
}

impl<'a> CFunction<'a> {
    fn new(symbol: String, export: &'a Export, overload: &'a Overload, plain: bool) -> Self {
        let mut taken = Vec::new();
        let params = export.params.iter().map(|it| it.name.as_str());
        Self {
            symbol,
            export,
            overload,
            inputs: leaves(params.zip(&overload.params), &mut taken),
            outputs: leaves(iter::once(("result", &overload.result)), &mut taken),
            plain,
        }
    }

    pub fn argument_slots(&self) -> usize {
        self.overload.params.iter().map(slots).sum()
    }

    pub fn result_slots(&self) -> usize {
        slots(&self.overload.result)
    }
}

/// Flattens tuples: the items of `point` are `point_0` and `point_1`.
fn leaves<'a>(
    values: impl Iterator<Item = (&'a str, &'a Type)>,
    taken: &mut Vec<String>,
) -> Vec<Leaf> {
    let mut pending: Vec<_> = values.map(|(name, ty)| (name.to_owned(), ty)).collect();
    pending.reverse();
    let (mut leaves, mut slot) = (Vec::new(), 0);
    while let Some((name, whole)) = pending.pop() {
        let ty = match whole {
            Type::Scalar(scalar) => LeafType::Scalar(scalar.dtype),
            Type::Array(array) => LeafType::Array(*array),
            Type::Tuple(items) => {
                let items = items.iter().enumerate().rev();
                pending.extend(items.map(|(index, item)| (format!("{name}_{index}"), item)));
                continue;
            }
            _ => continue,
        };
        let name = names::parameter(&name, taken);
        leaves.push(Leaf { name, ty, slot });
        slot += slots(whole);
    }
    leaves
}

/// The faults of a module's C interface. `module` is there if the source has no errors.
pub fn check_c(listed: &manifest::Module, module: Option<&Module>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut symbols = Vec::from(fixed_symbols(listed).map(|symbol| (symbol, listed.name_span)));
    let mut overloads = (module.iter().flat_map(|it| &it.exports)).flat_map(|it| &it.overloads);
    for entry in &listed.exports {
        for signature in &entry.signatures {
            symbols.push((symbol(listed, entry, signature), signature.span));
            if overloads.next().is_some_and(|it| !is_scalar(it)) {
                errors.extend(not_plain(entry, signature));
            }
        }
    }
    let all = (module.iter().flat_map(|it| &it.exports)).flat_map(|it| &it.overloads);
    errors.extend(all.filter_map(no_c_form));
    let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
    for (symbol, span) in &symbols {
        if let Some(objection) = names::objection(symbol) {
            let error = Diagnostic::error(format!("the C symbol `{symbol}` {objection}"));
            errors.push((error.at(*span)).help("rename the export, or set another `c-prefix`"));
        } else if let Some(earlier) = seen.insert(symbol, *span) {
            let whose = match earlier == listed.name_span {
                true => "every library has a function of that name",
                false => "this has the same symbol",
            };
            let error = Diagnostic::error(format!("two functions have the C symbol `{symbol}`"));
            errors.push((error.at(*span).label(earlier, whose)).help("rename the export"));
        }
    }
    errors
}

fn no_c_form(overload: &Overload) -> Option<Diagnostic> {
    let has_form = |ty: &&Type| {
        matches!(
            ty,
            Type::None | Type::Scalar(_) | Type::Array(_) | Type::Tuple(_)
        )
    };
    let ty = overload.types().find(|ty| !has_form(ty))?;
    let error = Diagnostic::error(format!("`{ty}` has no form in C")).at(overload.span);
    Some(error.help("use arrays here, or move this export to a module that has no C output"))
}

fn fixed_symbols(listed: &manifest::Module) -> [String; 2] {
    ["last_error", "release"].map(|name| format!("{}{name}", listed.c_prefix))
}

fn symbol(
    listed: &manifest::Module,
    entry: &manifest::Export,
    signature: &manifest::Signature,
) -> String {
    let suffix = (entry.signatures.len() > 1).then(|| names::suffix(&signature.params));
    format!(
        "{}{}{}",
        listed.c_prefix,
        entry.symbol,
        suffix.unwrap_or_default()
    )
}

/// Whether a function can have a plain prototype.
fn is_scalar(overload: &Overload) -> bool {
    let mut types = overload.params.iter().chain([&overload.result]);
    types.all(|ty| matches!(ty, Type::None | Type::Scalar(_)))
}

/// An inherited `c-abi = "plain"` just passes over functions that cannot have it.
fn not_plain(entry: &manifest::Export, signature: &manifest::Signature) -> Option<Diagnostic> {
    let span = entry.c_abi_span.filter(|_| entry.c_abi == CAbi::Plain)?;
    let message = format!("`{}` cannot have a plain C prototype", entry.symbol);
    let error = Diagnostic::error(message)
        .label(signature.span, "takes or returns an array or a tuple")
        .label(span, "this is for functions of numbers");
    Some(error.help("use `c-abi = \"status\"`"))
}
