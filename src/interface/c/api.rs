//! The functions of a C library: their symbols and prototypes.

use rustc_hash::FxHashMap;

use super::leaves::{Leaf, formless, leaves};
use super::loops::CLoop;
use super::names;
use crate::diagnostics::{Diagnostic, Span};
use crate::interface::tables::slots;
use crate::interface::{Export, Member, Module, Overload, Role};
use crate::manifest::{self, CAbi};
use crate::types::{Class, ClassKind, Type};

pub struct CApi<'a> {
    pub(super) module: &'a Module,
    pub(super) prefix: String,
    pub last_error: String,
    pub release: String,
    pub functions: Vec<CFunction<'a>>,
    pub loops: Vec<CLoop<'a>>,
    pub handles: Vec<CHandle<'a>>,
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

/// The opaque type of a class or a generator.
pub struct CHandle<'a> {
    pub(super) class: &'a Class,
    pub(super) name: String,
    /// The symbol of the function that gives up a reference.
    pub free: String,
    span: Span,
}

impl<'a> CApi<'a> {
    /// An attribute whose type has no form in C is left out.
    pub fn new(listed: &manifest::Module, module: &'a Module) -> Self {
        let (prefix, mut functions) = (&listed.c_prefix, Vec::new());
        for export in module.callables() {
            for overload in export.overloads.iter().filter(|it| formless(it).is_none()) {
                let plain =
                    listed.exports[export.listed].c_abi == CAbi::Plain && is_scalar(overload);
                let params =
                    &overload.params[usize::from(export.has_receiver()) + export.launch_params()..];
                let symbol = symbol(
                    prefix,
                    &stem(export, overload),
                    export.overloads.len(),
                    params,
                );
                functions.push(CFunction::new(symbol, export, overload, plain));
            }
        }
        let handles = module
            .exported_classes()
            .into_iter()
            .map(|(class, members)| CHandle {
                class,
                name: format!("{prefix}{}", class.name),
                free: format!("{prefix}{}_free", class.name),
                span: members[0].1.overloads[0].span,
            });
        let loops = (module.ufuncs())
            .flat_map(|both| (both.0.overloads.iter()).map(move |it| CLoop::new(prefix, both, it)));
        let [last_error, release] = fixed_symbols(listed);
        Self {
            module,
            prefix: prefix.clone(),
            last_error,
            release,
            functions,
            loops: loops.collect(),
            handles: handles.collect(),
        }
    }

    /// Everything that the library shows.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        let functions = self.functions.iter().map(|it| &it.symbol);
        let frees = self.handles.iter().map(|it| &it.free);
        (functions
            .chain(self.loops.iter().map(|it| &it.symbol))
            .chain(frees)
            .chain([&self.last_error, &self.release]))
        .map(String::as_str)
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
            inputs: leaves(params.zip(&overload.described_params()), &mut taken),
            outputs: leaves([("result", &overload.described_result())], &mut taken),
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

/// A function's symbol, without its prefix and suffix.
fn stem(export: &Export, overload: &Overload) -> String {
    let Some(Member { class, name, role }) = &export.member else {
        let create = if overload.result.is_generator() {
            "_create"
        } else {
            ""
        };
        return format!("{}{create}", export.symbol);
    };
    // C++ reserves every name with two underscores in a row.
    let name = name.trim_matches('_');
    let member = match role {
        Role::Constructor => "create".to_owned(),
        Role::Getter => format!("get_{name}"),
        Role::Setter => format!("set_{name}"),
        _ if overload.result.is_generator() => format!("{name}_create"),
        Role::Static | Role::Method => name.to_owned(),
    };
    format!("{}_{member}", class.name)
}

fn symbol(prefix: &str, stem: &str, overloads: usize, params: &[Type]) -> String {
    let suffix = (overloads > 1).then(|| names::suffix(params));
    format!("{prefix}{stem}{}", suffix.unwrap_or_default())
}

/// The faults of a module's C interface. `module` is there if the source has no errors.
pub fn check_c(listed: &manifest::Module, module: Option<&Module>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut symbols = Vec::from(fixed_symbols(listed).map(|symbol| (symbol, listed.name_span)));
    if let Some(module) = module {
        let api = CApi::new(listed, module);
        for CFunction {
            symbol,
            export,
            overload,
            ..
        } in api.functions
        {
            symbols.push((symbol, overload.span));
            errors.extend(not_plain(&listed.exports[export.listed], overload));
        }
        for CLoop {
            symbol,
            export,
            overload,
            ..
        } in api.loops
        {
            symbols.push((symbol, overload.span));
            errors.extend(not_plain(&listed.exports[export.listed], overload));
        }
        symbols.extend(
            api.handles
                .into_iter()
                .flat_map(|it| [(it.name, it.span), (it.free, it.span)]),
        );
        errors.extend(module.exports.iter().flat_map(no_form));
    } else {
        for entry in listed
            .exports
            .iter()
            .filter(|it| it.methods.is_none() && it.ufunc.is_none())
        {
            let own = |params| {
                symbol(
                    &listed.c_prefix,
                    &entry.symbol,
                    entry.signatures.len(),
                    params,
                )
            };
            symbols.extend(entry.signatures.iter().map(|it| (own(&it.params), it.span)));
        }
    }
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

fn no_form(export: &Export) -> impl Iterator<Item = Diagnostic> {
    let is_attribute = matches!(
        export.member,
        Some(Member {
            role: Role::Getter | Role::Setter,
            ..
        })
    );
    export
        .overloads
        .iter()
        .filter(move |_| !is_attribute)
        .filter_map(|overload| {
            let ty = formless(overload)?;
            let instead = match ty {
                Type::Class(class, _) if let ClassKind::Dataclass { .. } = class.kind => {
                    "export it with `kind = \"class\"`"
                }
                Type::Class(..) => "use an int",
                Type::Records(..) => "pass each field as an array",
                _ => "use an array",
            };
            let help = format!("{instead}, or move this export to a module that has no C output");
            Some(
                Diagnostic::error(format!("`{ty}` has no form in C"))
                    .at(overload.span)
                    .help(help),
            )
        })
}

fn fixed_symbols(listed: &manifest::Module) -> [String; 2] {
    ["last_error", "release"].map(|name| format!("{}{name}", listed.c_prefix))
}

/// Whether a function can have a plain prototype.
fn is_scalar(overload: &Overload) -> bool {
    (overload.types()).all(|ty| matches!(ty, Type::None | Type::Scalar(_)))
}

/// An inherited `c-abi = "plain"` just passes over functions that cannot have it.
fn not_plain(entry: &manifest::Export, overload: &Overload) -> Option<Diagnostic> {
    let span = (entry.c_abi_span).filter(|_| entry.c_abi == CAbi::Plain && !is_scalar(overload))?;
    let message = format!("`{}` cannot have a plain C prototype", entry.symbol);
    let error = Diagnostic::error(message)
        .label(
            overload.span,
            "takes or returns something that is not a number",
        )
        .label(span, "this is for functions of numbers");
    Some(error.help("use `c-abi = \"status\"`"))
}
