//! A `[[module]]` table and its exports.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use super::kernels;
use super::model::{Device, Export, Module, Signature};
use super::settings::Settings;
use super::signature;
use super::table::{Entry, Table};
use super::ufuncs::{self, Kind};
use crate::diagnostics::{Diagnostic, Diagnostics, Sources, Span};

const KEYWORDS: &str = "False None True and as assert async await break class continue def del
    elif else except finally for from global if import in is lambda nonlocal not or pass raise
    return try while with yield";

const LISTING: &str = "under a line `[module.exports]`, list functions with their signatures, as in `area = \"f8(f8)\"`";

pub fn read(
    entry: Entry,
    defaults: &Settings,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let mut table = diagnostics.keep(entry.table())?;
    let mut require = |key| table.require(key, "this module");
    let name = diagnostics.keep(require("name").and_then(import_name));
    let source = diagnostics.keep(require("source").and_then(|it| source(it, sources)));
    let entries = require("exports").and_then(export_entries);
    let entries = diagnostics.keep(entries.map_err(|error| error.help(LISTING)));
    let settings = defaults.for_module(&mut table, diagnostics);
    table.report_unknown_keys(diagnostics);

    let exports = (entries?.into_iter())
        .filter_map(|entry| export(entry, &settings, sources, diagnostics))
        .collect();
    let exports = distinct(exports, diagnostics);
    Some(assembled(name?, source?, exports, settings))
}

pub fn assembled(
    (name, name_span): (String, Span),
    (source, source_span): (PathBuf, Span),
    exports: Vec<Export>,
    settings: Settings,
) -> Module {
    let last_part = name.rsplit_once('.').map_or(&*name, |(_, last)| last);
    let (cpu, cpu_span) = settings.cpu.unzip();
    let owner = |it: &Export| Some(it.function.strip_prefix("CC.")?.split_once('.')?.0.into());
    Module {
        script: exports.iter().find_map(owner),
        c_prefix: settings.c_prefix.unwrap_or(format!("{last_part}_")),
        name,
        name_span,
        source,
        source_span,
        exports,
        emit: settings.emit,
        version: settings.version,
        amd_gpu: settings.amd_gpu,
        cpu: cpu.unwrap_or("portable".to_owned()),
        cpu_span,
        imports_globals: settings.imports_globals,
        is_explained: false,
        is_lenient: false,
    }
}

fn import_name(entry: Entry) -> Result<(String, Span), Diagnostic> {
    let name = normalized(&entry.read::<String>()?);
    if !name.split('.').all(is_identifier) {
        return Err(entry.invalid("expected an import name, such as `geo._fast`"));
    }
    if let Some((stem, "so" | "py")) = name.rsplit_once('.') {
        let error = entry.invalid("this is an import name, not that of a file");
        return Err(error.help(format!("write `{stem}`")));
    }
    Ok((name, entry.span))
}

fn source(entry: Entry, sources: &Sources) -> Result<(PathBuf, Span), Diagnostic> {
    let text: String = entry.read()?;
    let path: PathBuf = sources.root().join(&text).components().collect();
    if !sources.inputs.observe(&path).is_file() {
        let error = Diagnostic::error(format!("there is no file `{text}`")).at(entry.span);
        let error = error.note("paths are relative to the manifest");
        return Err(
            match sources
                .inputs
                .observe(&path.with_added_extension("py"))
                .is_file()
            {
                true => error.help(format!("did you mean `{text}.py`?")),
                false => error,
            },
        );
    }
    if text.ends_with(".ipynb") {
        let error = entry.invalid("this is a notebook");
        return Err(error.help("move the functions to a .py file, and import that in the notebook"));
    }
    Ok((path, entry.span))
}

fn export_entries(entry: Entry) -> Result<Vec<Entry>, Diagnostic> {
    let Table { span, entries, .. } = entry.table()?;
    if entries.is_empty() {
        return Err(Diagnostic::error("this module exports nothing").at(span));
    }
    Ok(entries)
}

fn export(
    entry: Entry,
    inherited: &Settings,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Export> {
    diagnostics.keep(check_symbol(&entry))?;
    let mut export = bare_export(&entry.key, entry.key_span, inherited);
    let listed = if entry.is_table() {
        let table = diagnostics.keep(entry.table())?;
        read_details(&mut export, table, inherited, sources, diagnostics)?
    } else {
        entry
    };
    export.signatures = signatures(listed, sources, diagnostics);
    if let Some(ufunc) = &export.ufunc {
        export.signatures = ufuncs::arrange(ufunc, export.signatures, diagnostics);
    }
    if export.options.device == Device::Kernel {
        (export.signatures).retain(|it| diagnostics.keep(kernels::check(it)).is_some());
    }
    (!export.signatures.is_empty()).then_some(export)
}

pub fn bare_export(symbol: &str, span: Span, inherited: &Settings) -> Export {
    Export {
        symbol: normalized(symbol),
        module: None,
        function: normalized(symbol),
        span,
        signatures: Vec::new(),
        methods: None,
        ufunc: None,
        inputs: None,
        options: inherited.options,
        c_abi: inherited.c_abi,
        c_abi_span: None,
    }
}

/// An entry of a class's `methods`.
fn method(
    entry: Entry,
    inherited: &Settings,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Export> {
    let mut method = bare_export(&entry.key, entry.key_span, inherited);
    if !is_identifier(&entry.key) || ["__init__", "__new__", "__del__"].contains(&&*entry.key) {
        let error = Diagnostic::error(format!("`{}` cannot be exported as a method", entry.key));
        diagnostics.push(
            error
                .at(entry.key_span)
                .note("the class's `signature` is that of its constructor"),
        );
    }
    method.signatures = signatures(entry, sources, diagnostics);
    (!method.signatures.is_empty()).then_some(method)
}

/// Applies the table form of an export, and gives back its signatures.
fn read_details<'a>(
    export: &mut Export,
    mut table: Table<'a>,
    inherited: &Settings,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Entry<'a>> {
    let kinds = [
        ("function", Kind::Function),
        ("class", Kind::Class),
        ("ufunc", Kind::Ufunc),
        ("gufunc", Kind::Gufunc),
        ("kernel", Kind::Kernel),
    ];
    let kind = table.take("kind");
    let kind = diagnostics.keep(kind.map_or(Ok(Kind::Function), |it| it.choice(&kinds)))?;
    let (is_class, ufunc) = (
        kind == Kind::Class,
        diagnostics.keep(ufuncs::read(kind, &mut table)),
    );
    let listed = diagnostics.keep(table.require("signature", "this export"));
    let function = table.take("function");
    let inputs = table.take("inputs");
    export.inputs = inputs.and_then(|entry| diagnostics.keep(function_path(&entry)));
    export.c_abi_span = table.span_of("c-abi");
    let settings = inherited.for_export(&mut table, diagnostics);
    (export.options, export.c_abi) = (settings.options, settings.c_abi);
    let device = diagnostics.keep(kernels::device(kind, &mut table));
    let methods = table.take("methods");
    if let Some(methods) = methods.as_ref().filter(|_| !is_class) {
        let error = Diagnostic::error("only a class has `methods`").at(methods.span);
        diagnostics.push(error.help("add `kind = \"class\"`"));
    } else if is_class {
        let methods = methods.and_then(|it| diagnostics.keep(it.table()));
        let entries = methods.into_iter().flat_map(|it| it.entries);
        let methods = entries.filter_map(|it| method(it, &settings, sources, diagnostics));
        export.methods = Some(distinct(methods.collect(), diagnostics));
    }
    table.report_unknown_keys(diagnostics);
    (export.ufunc, export.options.device) = (ufunc?, device?);
    if export.options.device != Device::Cpu {
        (export.options.parallel, export.options.stated.parallel) = (false, true);
    }
    if let Some(function) = function {
        (export.module, export.function) = diagnostics.keep(exported(&function, inherited))?;
        export.span = function.span;
    }
    listed
}

fn check_symbol(entry: &Entry) -> Result<(), Diagnostic> {
    let name = &entry.key;
    let fault = if !is_identifier(name) {
        "this is not a Python name"
    } else if name.starts_with("_pycc_") || (name.starts_with("__") && name.ends_with("__")) {
        "names like this are reserved for the module itself"
    } else if entry.is_flag() {
        "this looks like an option"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("`{name}` cannot be exported"))
        .label(entry.key_span, fault)
        .note("every key below `[module.exports]` is a symbol; a module's options go above it"))
}

/// Besides a global, it may be `CC.fast.area`: what the source's `CC("fast")` exports as `area`.
fn exported(entry: &Entry, settings: &Settings) -> Result<(Option<String>, String), Diagnostic> {
    let text: String = entry.read()?;
    match Vec::from_iter(text.split('.'))[..] {
        ["CC", _, _] if settings.imports_globals => Ok((None, text)),
        ["CC", _, _] => Err(entry.invalid("this needs `globals = \"import\"` on the module")),
        _ => function_path(entry),
    }
}

/// Reads `dist` or `geo.metrics:dist`.
fn function_path(entry: &Entry) -> Result<(Option<String>, String), Diagnostic> {
    let text = normalized(&entry.read::<String>()?);
    let (module, function) = match text.split_once(':') {
        Some((module, function)) => (Some(module), function),
        None => (None, &*text),
    };
    let mut packages = module.iter().flat_map(|module| module.split('.'));
    if !is_identifier(function) || !packages.all(is_identifier) {
        return Err(entry.invalid("expected `function` or `package.module:function`"));
    }
    Ok((module.map(str::to_owned), function.to_owned()))
}

fn signatures(entry: Entry, sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Signature> {
    let mut found: Vec<Signature> = Vec::new();
    for item in diagnostics.keep(entry.items()).unwrap_or_default() {
        let parse = |text: String| signature::parse(&text, item.span, sources.snippet(item.span));
        let Some(signature) = diagnostics.keep(item.read().and_then(parse)) else {
            continue;
        };
        match found.iter().find(|first| first.params == signature.params) {
            Some(first) => diagnostics.push(
                Diagnostic::error("two signatures have the same parameter types")
                    .label(signature.span, "this one could never be called")
                    .at(first.span),
            ),
            None => found.push(signature),
        }
    }
    found
}

/// A name as Python reads it: the micro sign is the letter mu, and an accent is part of its letter.
fn normalized(name: &str) -> String {
    name.nfkc().collect()
}

/// Keys that differ in TOML may be one name in Python.
fn distinct(mut exports: Vec<Export>, diagnostics: &mut Diagnostics) -> Vec<Export> {
    let mut places = FxHashMap::default();
    exports.retain(|Export { symbol, span, .. }| {
        let first = places.insert(symbol.clone(), *span);
        diagnostics.extend(first.map(|first| {
            Diagnostic::error(format!("`{symbol}` is exported twice"))
                .at(*span)
                .label(first, "Python reads this as the same name")
        }));
        first.is_none()
    });
    exports
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first| is_xid_start(first) || first == '_')
        && name.chars().all(is_xid_continue)
        && !KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}
