//! Resolves names, and builds the functions that own them.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::liveness;
use super::{
    Capture, Expr, ExprKind, Function, GlobalUse, Local, Name, Param, ParamKind, Stmt, Usage,
};
use crate::diagnostics::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    TopLevel,
    Class,
    Function,
    Comprehension,
}

pub(super) struct Scope {
    pub kind: ScopeKind,
    locals: PrimaryMap<Local, Name>,
    by_name: FxHashMap<Name, Local>,
    captures: Vec<Capture>,
    /// The captures that it declares `nonlocal`.
    rebinds: Vec<Local>,
    pub first_param: Option<Name>,
    /// The locals that the statements being converted have bound so far.
    pub bound: Vec<Local>,
    pub loop_depth: usize,
}

impl Scope {
    fn declare(&mut self, name: Name) -> Local {
        let entry = self.by_name.entry(name.clone());
        *entry.or_insert_with(|| self.locals.push(name))
    }
}

/// Turns the parser's tree of one file into HIR.
pub(super) struct Converter {
    /// The text that was parsed.
    pub part: Span,
    pub scopes: Vec<Scope>,
    /// The classes around here, innermost last.
    pub classes: Vec<Name>,
    pub rebound_by_functions: FxHashMap<Name, Span>,
    pub definitions: Vec<Rc<Function>>,
    /// Of the statement of the module that is being converted.
    pub functions: GlobalUse,
    /// Syntax errors that the parser leaves to later stages.
    pub errors: Vec<Diagnostic>,
}

impl Converter {
    pub fn span(&self, node: &impl Ranged) -> Span {
        let Span { file, start, .. } = self.part;
        Span {
            file,
            start: start + node.start().to_u32(),
            end: start + node.end().to_u32(),
        }
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("code is always in a scope")
    }

    pub fn syntax_error(&mut self, message: &str, span: Span) {
        (self.errors).push(Diagnostic::error(format!("syntax error: {message}")).at(span));
    }

    pub fn variable(&mut self, name: &str) -> ExprKind {
        match self.resolve(self.scopes.len() - 1, name, true) {
            Some(local) => ExprKind::Local(local),
            None => ExprKind::Global(name.into()),
        }
    }

    /// In a comprehension, the target of `:=` belongs to the function around it.
    pub fn share_with_function(&mut self, name: &str) {
        let mut around = self.scopes.iter().map(|scope| scope.kind);
        if self
            .scopes
            .last()
            .is_some_and(|scope| scope.kind == ScopeKind::Comprehension)
            && around.rfind(|&kind| kind != ScopeKind::Comprehension) == Some(ScopeKind::Function)
            && let ExprKind::Local(local) = self.variable(name)
        {
            self.scope().rebinds.push(local);
        }
    }

    /// A variable as the target of an assignment.
    pub fn binding(&mut self, name: &str) -> ExprKind {
        let scope = self.scope();
        match scope.by_name.get(name) {
            Some(local) if scope.rebinds.contains(local) => ExprKind::Local(*local),
            Some(&local) if scope.captures.iter().all(|capture| capture.inner != local) => {
                scope.bound.push(local);
                ExprKind::Local(local)
            }
            _ => ExprKind::Unsupported(
                "assigning to a variable of another scope",
                "globals are read at build time; return the value, or keep it in an array argument",
            ),
        }
    }

    /// A function reads globals when it is called, so it does not capture those that a statement
    /// of the module is binding. A comprehension runs at once, and does.
    fn resolve(&mut self, depth: usize, name: &str, at_once: bool) -> Option<Local> {
        let scope = &self.scopes[depth];
        let own = scope.by_name.get(name).copied();
        if scope.kind == ScopeKind::TopLevel {
            return own.filter(|_| at_once);
        }
        // Functions do not see the attributes of their class, which only passes on its captures.
        let is_hidden = scope.kind == ScopeKind::Class && depth + 1 < self.scopes.len();
        let at_once = at_once && scope.kind == ScopeKind::Comprehension;
        own.filter(|_| !is_hidden).or_else(|| {
            let outer = self.resolve(depth - 1, name, at_once)?;
            let scope = &mut self.scopes[depth];
            let inner = match is_hidden {
                true => scope.locals.push(name.into()),
                false => scope.declare(name.into()),
            };
            scope.captures.push(Capture { outer, inner });
            Some(inner)
        })
    }

    /// Builds a function whose parameters and body `convert` gives, in a scope of its own.
    pub fn function(
        &mut self,
        kind: ScopeKind,
        name: &str,
        span: Span,
        usage: &Usage,
        convert: impl FnOnce(&mut Self) -> (Vec<Param>, Vec<Stmt>),
    ) -> Function {
        let mut scope = Scope {
            kind,
            locals: PrimaryMap::new(),
            by_name: FxHashMap::default(),
            captures: Vec::new(),
            rebinds: Vec::new(),
            first_param: None,
            bound: Vec::new(),
            loop_depth: 0,
        };
        for name in &usage.binds {
            if kind == ScopeKind::Function && usage.declares_global.contains(name) {
                self.rebound_by_functions.insert(name.clone(), span);
            } else if !usage.declares_nonlocal.contains(name) {
                scope.declare(name.clone());
            }
        }
        self.scopes.push(scope);
        for name in &usage.declares_nonlocal {
            match self.variable(name) {
                ExprKind::Local(local) => self.scope().rebinds.push(local),
                _ => self.syntax_error(&format!("no binding for nonlocal `{name}`"), span),
            }
        }
        let (params, mut body) = convert(self);
        let scope = self.scopes.pop().expect("pushed above");
        let globals = scope
            .locals
            .keys()
            .filter(|_| matches!(kind, ScopeKind::TopLevel | ScopeKind::Class));
        let reread = liveness::analyse(&mut body, globals.collect());
        if kind == ScopeKind::Function {
            let global = |name: &&Name| !scope.by_name.contains_key(*name);
            let written = usage.stores_into.iter().chain(&usage.lends);
            let is_param = |name: &Name| {
                params
                    .iter()
                    .any(|param| scope.locals[param.local] == *name)
            };
            self.functions.exist = true;
            self.functions.write_arguments |= written.clone().any(is_param);
            (self.functions.reads).extend(usage.reads.iter().filter(global).cloned());
            self.functions
                .writes
                .extend(written.filter(global).cloned());
        }
        Function {
            name: name.into(),
            span,
            doc: None,
            is_generator: usage.yields,
            params,
            locals: scope.locals,
            captures: scope.captures,
            reread,
            rebinds: scope.rebinds,
            initializes: Vec::new(),
            body,
        }
    }

    /// A variable that the source does not name.
    pub fn hidden_local(&mut self) -> Local {
        let local = self.scope().locals.push(".hidden".into());
        self.scope().bound.push(local);
        local
    }

    pub fn param(&mut self, name: &str, kind: ParamKind, has_default: bool) -> Param {
        self.scope().first_param.get_or_insert_with(|| name.into());
        Param {
            local: self.scope().declare(name.into()),
            kind,
            has_default,
        }
    }

    /// A `def` or a `lambda`.
    pub fn definition(
        &mut self,
        name: &str,
        span: Span,
        parameters: &ast::Parameters,
        doc: Option<String>,
        usage: &Usage,
        body: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) -> ExprKind {
        let defaults: Vec<Expr> = (parameters.iter_non_variadic_params())
            .filter_map(|param| param.default().map(|default| self.expr(default)))
            .collect();
        let function = self.function(ScopeKind::Function, name, span, usage, |this| {
            (this.params(parameters), body(this))
        });
        let function = Rc::new(Function { doc, ..function });
        self.definitions.push(function.clone());
        ExprKind::Function(function, defaults)
    }

    fn params(&mut self, all: &ast::Parameters) -> Vec<Param> {
        let of_kind = |params: &[ast::ParameterWithDefault], kind| -> Vec<_> {
            let described = params.iter();
            (described.map(|param| (param.name().clone(), kind, param.default.is_some()))).collect()
        };
        let rest = (all.vararg.iter()).map(|rest| (rest.name.clone(), ParamKind::Rest, false));
        let declared = (of_kind(&all.posonlyargs, ParamKind::Positional).into_iter())
            .chain(of_kind(&all.args, ParamKind::Either))
            .chain(rest)
            .chain(of_kind(&all.kwonlyargs, ParamKind::Keyword))
            .chain((all.kwarg.iter()).map(|rest| (rest.name.clone(), ParamKind::Keywords, false)));
        let mut params: Vec<Param> = Vec::new();
        for (name, kind, has_default) in declared {
            let param = self.param(&name, kind, has_default);
            if params.iter().any(|earlier| earlier.local == param.local) {
                self.syntax_error(&format!("duplicate parameter `{name}`"), self.span(&name));
            }
            params.push(param);
        }
        params
    }
}
