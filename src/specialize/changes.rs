//! The statements that change a global array after it is made, and so must run at load time too.
//!
//! Syntax tells which statements matter. One that stores into the array, or calls a function that
//! may, must compile. One that only lets the project's code see the array is tried: it runs at
//! load time if it compiles to a write.

use indexmap::IndexSet;

use super::globals::Statement;
use super::modules::{Module, ModuleId};
use super::value::{Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{Name, TopLevel, Usage};
use crate::ir::{Function, Op};

pub fn is_changeable(value: &Value) -> bool {
    match value {
        Value::Array(_) | Value::Object(..) | Value::Compound(Tag::List(_), _) => true,
        Value::Compound(Tag::Tuple | Tag::Instance(..), items) => items.iter().any(is_changeable),
        Value::Union(variants) => variants.iter().any(|(_, variant)| is_changeable(variant)),
        _ => false,
    }
}

/// The statements that bind what this one reads, or what the functions among those read.
fn reached<'m>(module: &'m Module, usage: &'m Usage) -> Vec<&'m TopLevel> {
    let mut names: IndexSet<&Name> = usage.reads.iter().collect();
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(&name) = names.get_index(next) {
        for binder in module.statements_binding(name) {
            names.extend(&binder.functions.reads);
            found.push(binder);
        }
        next += 1;
    }
    found
}

impl Specializer<'_> {
    /// Evaluates what may change `name` between the statement that binds it and the one at `end`,
    /// also through a name that was made from it or that it was made from. Any method of a list or an
    /// object may change it.
    pub(super) fn apply_changes(
        &mut self,
        (module, bound): Statement,
        name: &str,
        end: usize,
        has_methods: bool,
    ) -> Eval<()> {
        let hir = self.modules[module].hir.clone();
        let sources = hir.statements[bound].usage.reads.iter().map(|name| &**name);
        let mut related: IndexSet<&str> = sources.chain([name]).collect();
        for (position, TopLevel { usage, .. }) in
            hir.statements[..end].iter().enumerate().skip(bound + 1)
        {
            if usage.reads.contains(name) {
                related.extend(usage.binds.iter().map(|name| &**name));
            }
            let reached = reached(&self.modules[module], usage);
            let is_given = usage.reads.contains(name)
                && reached
                    .iter()
                    .any(|binder| binder.functions.write_arguments);
            let stores = is_given
                || usage.lends.contains(name)
                || usage
                    .stores_into
                    .iter()
                    .any(|target| related.contains(&**target))
                || reached
                    .iter()
                    .any(|binder| binder.functions.writes.contains(name));
            let is_seen = reached
                .iter()
                .any(|binder| binder.usage.binds.contains(name));
            let runs_project = reached
                .iter()
                .any(|binder| binder.functions.exist || binder.imports_project());
            if stores {
                self.evaluate_statement((module, position))?;
            } else if is_seen && (runs_project || has_methods) {
                self.evaluate_if_it_writes((module, position));
            }
        }
        Ok(())
    }

    /// Evaluates the statements with which one of the project's modules changes another.
    pub(super) fn apply_changes_to_imports(&mut self) {
        let mut next = 0;
        while let Some(module) = self.modules.nth(next) {
            next += 1;
            if self.modules[module].is_prelude() {
                continue;
            }
            let hir = self.modules[module].hir.clone();
            for (position, TopLevel { usage, .. }) in hir.statements.iter().enumerate() {
                if usage
                    .stores_into
                    .iter()
                    .any(|name| self.is_imported(module, name))
                {
                    if let Err(stop) = self.evaluate_statement((module, position)) {
                        self.report(stop);
                    }
                } else if usage
                    .reads
                    .iter()
                    .any(|name| self.is_imported(module, name))
                {
                    self.evaluate_if_it_writes((module, position));
                }
            }
        }
    }

    /// State such as a random generator's is shared by all statements, whatever names they use.
    pub(super) fn apply_changes_to_state(&mut self) {
        let mut functions = self.functions.values().flatten();
        let has_state = |f: &Function| f.all_insts().iter().any(|&it| f[it].op == Op::State);
        if !functions.any(has_state) {
            return;
        }
        for module in self.modules.users() {
            let hir = self.modules[module].hir.clone();
            for (position, statement) in hir.statements.iter().enumerate() {
                if !statement.usage.reads.is_empty() {
                    self.evaluate_if_it_writes((module, position));
                }
            }
        }
    }

    /// Whether a name comes from a module of the project that compiled code uses.
    fn is_imported(&self, module: ModuleId, name: &str) -> bool {
        let binders = self.modules[module].statements_binding(name);
        let mut paths = binders.filter_map(|binder| binder.import.as_ref());
        paths.any(|path| self.modules.has_loaded(module, path))
    }
}

impl TopLevel {
    fn imports_project(&self) -> bool {
        (self.import.as_ref()).is_some_and(|path| !super::modules::is_library(path))
    }
}
