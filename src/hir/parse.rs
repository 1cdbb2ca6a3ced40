//! From the text of a file to a module.

use std::rc::Rc;
use std::slice;

use ruff_python_ast as ast;
use rustc_hash::FxHashMap;

use super::scope::{Converter, ScopeKind};
use super::statement::{docstring, from_path};
use super::{GlobalUse, Module, ModulePath, TopLevel, Usage};
use crate::diagnostics::{Diagnostic, FileId};

pub fn parse(file: FileId, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let parsed = ruff_python_parser::parse_unchecked_source(text, ast::PySourceType::Python);
    let mut converter = Converter {
        file,
        scopes: Vec::new(),
        rebound_by_functions: FxHashMap::default(),
        functions: GlobalUse::default(),
        errors: Vec::new(),
    };
    // Later errors are mostly the parser's attempts to recover from the first.
    if let Some(first) = parsed.errors().first() {
        converter.syntax_error(&first.error.to_string(), converter.span(&first.location));
        return Err(converter.errors);
    }
    let body = &parsed.syntax().body;
    let mut statements = Vec::new();
    for stmt in body.iter().filter(|stmt| !is_main_block(stmt)) {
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
        rebound_by_functions: converter.rebound_by_functions,
    })
}

/// `if __name__ == "__main__":`, which does not run when a module is imported.
fn is_main_block(stmt: &ast::Stmt) -> bool {
    let choice = stmt
        .as_if_stmt()
        .filter(|choice| choice.elif_else_clauses.is_empty());
    let Some(test) = choice.and_then(|choice| choice.test.as_compare_expr()) else {
        return false;
    };
    match (&*test.left, &*test.ops, &*test.comparators) {
        (ast::Expr::Name(name), [ast::CmpOp::Eq], [ast::Expr::StringLiteral(text)])
        | (ast::Expr::StringLiteral(text), [ast::CmpOp::Eq], [ast::Expr::Name(name)]) => {
            name.id == "__name__" && text.value.to_str() == "__main__"
        }
        _ => false,
    }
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
            usage,
            functions: std::mem::take(&mut self.functions),
            import,
        }
    }
}
