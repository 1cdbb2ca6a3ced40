//! From the text of a file to a module.

use std::rc::Rc;
use std::slice;

use ruff_python_ast as ast;
use rustc_hash::FxHashMap;

use super::scope::{Converter, ScopeKind};
use super::statement::{docstring, from_path};
use super::{Module, TopLevel, Usage};
use crate::diagnostics::{Diagnostic, FileId};

pub fn parse(file: FileId, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let parsed = ruff_python_parser::parse_unchecked_source(text, ast::PySourceType::Python);
    let mut converter = Converter {
        file,
        scopes: Vec::new(),
        changed_by_functions: FxHashMap::default(),
        errors: Vec::new(),
    };
    // Later errors are mostly the parser's attempts to recover from the first.
    if let Some(first) = parsed.errors().first() {
        converter.syntax_error(&first.error.to_string(), converter.span(&first.location));
        return Err(converter.errors);
    }
    let body = &parsed.syntax().body;
    let mut statements = Vec::new();
    for stmt in body {
        match single_imports(stmt) {
            Some(imports) => statements.extend(imports.iter().map(|one| converter.top_level(one))),
            None => statements.push(converter.top_level(stmt)),
        }
    }
    if !converter.errors.is_empty() {
        return Err(converter.errors);
    }
    Ok(Module {
        doc: docstring(body),
        statements,
        changed_by_functions: converter.changed_by_functions,
    })
}

/// One statement for each name of an import, so that names which nothing uses are never resolved.
fn single_imports(stmt: &ast::Stmt) -> Option<Vec<ast::Stmt>> {
    let only = |alias: &ast::Alias| {
        let mut single = stmt.clone();
        if let ast::Stmt::Import(ast::StmtImport { names, .. })
        | ast::Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) = &mut single
        {
            *names = vec![alias.clone()];
        }
        single
    };
    match stmt {
        ast::Stmt::Import(ast::StmtImport { names, .. })
        | ast::Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
            Some(names.iter().map(only).collect())
        }
        _ => None,
    }
}

impl Converter {
    fn top_level(&mut self, stmt: &ast::Stmt) -> TopLevel {
        let body = slice::from_ref(stmt);
        let usage = Usage::of_statements(body);
        let span = self.span(stmt);
        let code = self.function(ScopeKind::TopLevel, "<module>", span, &usage, |this| {
            (Vec::new(), this.block(body))
        });
        let star = (stmt.as_import_from_stmt())
            .filter(|_| usage.binds.contains("*"))
            .map(from_path);
        TopLevel {
            code: Rc::new(code),
            usage,
            star,
        }
    }
}
