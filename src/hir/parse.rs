//! From the text of a file to a module.

use std::rc::Rc;
use std::slice;

use ruff_python_ast as ast;
use ruff_python_parser::Parsed;
use rustc_hash::FxHashMap;

use super::scope::{Converter, ScopeKind};
use super::statement::{docstring, from_path};
use super::{Function, GlobalUse, Module, ModulePath, TopLevel, Usage, nesting};
use crate::diagnostics::{Diagnostic, FileId, Span};

pub fn parse(file: FileId, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let parsed = ruff_python_parser::parse_unchecked_source(text, ast::PySourceType::Python);
    if let Err(error) = nesting::check(file, parsed.suite()) {
        // Even dropping the tree would recurse over it.
        std::mem::forget(parsed);
        return Err(vec![error]);
    }
    convert(parsed, Span::new(file, 0..text.len()), text)
}

/// Parses whole statements of the prelude. `text` is the file's.
pub fn parse_part(part: Span, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let parsed =
        ruff_python_parser::parse_unchecked_source(&text[part.range()], ast::PySourceType::Python);
    convert(parsed, part, text)
}

fn convert(
    parsed: Parsed<ast::ModModule>,
    part: Span,
    text: &str,
) -> Result<Module, Vec<Diagnostic>> {
    let mut converter = Converter {
        part,
        scopes: Vec::new(),
        classes: Vec::new(),
        rebound_by_functions: FxHashMap::default(),
        definitions: Vec::new(),
        functions: GlobalUse::default(),
        errors: Vec::new(),
    };
    // A function's later errors are mostly the parser's attempts to recover from its first.
    let mut reported = None;
    for error in parsed.errors() {
        let span = converter.span(&error.location);
        let is_elsewhere = |last| {
            (text.get(last..span.range().start))
                .is_some_and(|between: &str| between.contains("\ndef "))
        };
        if reported.is_none_or(is_elsewhere) {
            let error = Diagnostic::error(format!("syntax error: {}", error.error)).at(span);
            (converter.errors).push(error.note_if_invisible(text.get(span.range().start..)));
            reported = Some(span.range().start);
        }
    }
    if reported.is_some() {
        return Err(converter.errors);
    }
    let body = parsed.into_syntax().body;
    let doc = docstring(&body);
    let singles = body.into_iter().flat_map(single_imports);
    let statements = singles.map(|stmt| converter.top_level(&stmt)).collect();
    if !converter.errors.is_empty() {
        return Err(converter.errors);
    }
    Ok(Module {
        doc,
        statements,
        rebound_by_functions: converter.rebound_by_functions,
        definitions: converter.definitions,
    })
}

/// Parses a formatted file, in which two blank lines surround each function and class of the
/// module and occur nowhere else. Those are left for `parse_part`, since a program uses few of them.
pub fn parse_lazily(file: FileId, text: &str) -> Result<Module, Vec<Diagnostic>> {
    const GAP: &str = "\n\n\n";
    let (mut module, mut start) = (Module::default(), 0);
    for part in text.split_inclusive(GAP) {
        let span = Span::new(file, start..start + part.len());
        start += part.len();
        let head = part.lines().find(|line| !line.starts_with('@'));
        match head.and_then(|head| {
            (head.strip_prefix("def ").or(head.strip_prefix("class ")))?.split_once(['(', ':'])
        }) {
            Some((name, _)) => module.statements.push(deferred(name, span)),
            None => module.statements.extend(parse_part(span, text)?.statements),
        }
    }
    Ok(module)
}

fn deferred(name: &str, span: Span) -> TopLevel {
    let mut usage = Usage::default();
    usage.binds.insert(name.into());
    TopLevel {
        code: Rc::new(Function::empty(name.into(), span)),
        is_deferred: true,
        usage,
        functions: GlobalUse::default(),
        import: None,
    }
}

/// One statement for each name of an import, so that names which nothing uses are never resolved.
fn single_imports(mut stmt: ast::Stmt) -> Vec<ast::Stmt> {
    fn names(stmt: &mut ast::Stmt) -> Option<&mut Vec<ast::Alias>> {
        match stmt {
            ast::Stmt::Import(ast::StmtImport { names, .. })
            | ast::Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => Some(names),
            _ => None,
        }
    }
    let Some(aliases) = names(&mut stmt).map(std::mem::take) else {
        return vec![stmt];
    };
    let only = |alias| {
        let mut single = stmt.clone();
        names(&mut single).expect("it is an import").push(alias);
        single
    };
    aliases.into_iter().map(only).collect()
}

impl Converter {
    fn top_level(&mut self, stmt: &ast::Stmt) -> TopLevel {
        let body = slice::from_ref(stmt);
        let usage = Usage::of_statements(body);
        let span = self.span(stmt);
        let code = self.function(ScopeKind::TopLevel, "<module>", span, &usage, |this| {
            (Vec::new(), this.block(body))
        });
        let import = match stmt {
            ast::Stmt::ImportFrom(import) => Some(from_path(import)),
            ast::Stmt::Import(import) => import.names.first().map(|alias| ModulePath {
                level: 0,
                dotted: alias.name.to_string(),
            }),
            _ => None,
        };
        TopLevel {
            code: Rc::new(code),
            is_deferred: false,
            usage,
            functions: std::mem::take(&mut self.functions),
            import,
        }
    }
}
