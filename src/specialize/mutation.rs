//! Which types of objects the program changes, once they have been made.

use indexmap::{IndexMap, IndexSet};

use super::form::Form;
use super::globals::Statement;
use super::heap::TypeId;
use super::objects::RowOf;
use super::{Specializer, writes};
use crate::diagnostics::{Diagnostic, Span};
use crate::ir::{Op, Origin, Site, Ty, Unit};

#[derive(Default)]
pub struct Mutations {
    /// One place for each type, at run time and in each statement of a module.
    changes: IndexMap<(TypeId, Option<Statement>), Span>,
    /// Of the globals that hold objects.
    globals: Vec<Form>,
}

impl Specializer<'_> {
    /// An object that this very function has made is no global, and no argument.
    pub(super) fn note_change(&mut self, RowOf { ty, object, .. }: RowOf) {
        let is_new = matches!(self.f().expression(object), Some((Op::New(_), _)));
        if is_new && self.globals.horizon().is_none() {
            return;
        }
        let key = (self.heap.root(ty), self.globals.horizon());
        self.mutations.changes.entry(key).or_insert(self.cx.at);
    }

    pub(super) fn note_global(&mut self, form: &Form) {
        (self.mutations.globals).extend(form.slots().contains(&Ty::Object).then(|| form.clone()));
    }

    /// Where objects of a type are changed, in a statement of a module or else at run time.
    pub(super) fn change_to(&self, ty: TypeId, during: Option<Statement>) -> Option<Span> {
        self.mutations
            .changes
            .get(&(self.heap.root(ty), during))
            .copied()
    }

    /// The types of the objects that globals reach.
    pub(super) fn global_types(&self) -> IndexSet<TypeId> {
        let forms = self.mutations.globals.iter();
        forms.flat_map(|form| self.heap.reached(form)).collect()
    }

    pub(super) fn changes_to_globals(&self, during: Option<Statement>) -> Vec<Span> {
        let types = self.global_types().into_iter();
        types.filter_map(|ty| self.change_to(ty, during)).collect()
    }

    /// Where a unit writes to arrays that global objects hold.
    pub(super) fn writes_to_globals(&self, unit: &Unit) -> Vec<Span> {
        let types = self.global_types();
        let is_global = |origin: &Origin| matches!(origin, Origin::Field(it) if types.contains(&self.heap.owner(*it)));
        let writes = (!types.is_empty()).then(|| writes::summarize(unit).writes);
        let sites = writes
            .into_iter()
            .flatten()
            .filter(|(origin, _)| is_global(origin));
        let place = |site: Option<Site>| Some(site?.frames.first()?.span);
        sites
            .map(|(_, site)| place(site).unwrap_or(self.cx.at))
            .collect()
    }

    pub(super) fn refuse_changes_to_globals<'u>(&mut self, units: impl Iterator<Item = &'u Unit>) {
        let written = Vec::from_iter(units.flat_map(|unit| self.writes_to_globals(unit)));
        for span in self.changes_to_globals(None).into_iter().chain(written) {
            let error = "this may change a global object, but globals are read at build time";
            let help = "pass it as an argument, or change a copy";
            (self.diagnostics).push(Diagnostic::error(error).at(span).help(help));
        }
    }
}
