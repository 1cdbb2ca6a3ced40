//! Which arrays at the boundary must be writable, and which results must not be.

use std::iter::repeat;

use super::Specializer;
use super::crossing::{Position, slots};
use super::export::Bodies;
use super::writes::{Summary, summarize};
use crate::diagnostics::Diagnostic;
use crate::interface::{Export, Overload};
use crate::ir::Origin;
use crate::types::Type;

impl Specializer<'_> {
    /// Completes each overload, and reports writes to what is read-only.
    pub(super) fn describe_access(&mut self, exports: &mut [Export], bodies: &[Vec<Bodies>]) {
        let summaries =
            Vec::from_iter(bodies.iter().flatten().map(|it| {
                Vec::from_iter(it.strided.iter().chain([&it.contiguous]).map(summarize))
            }));
        let mut module = Summary::default();
        summaries
            .iter()
            .flatten()
            .for_each(|it| module.share_fields_with(it));
        let overloads = exports
            .iter_mut()
            .flat_map(|it| repeat(it.title()).zip(&mut it.overloads));
        for ((title, overload), summaries) in overloads.zip(summaries) {
            let note = self.while_compiling(&title, &overload.params, overload.span);
            for (body, mut summary) in summaries.into_iter().enumerate() {
                summary.share_fields_with(&module);
                let summary = summary.through_fields();
                self.refuse_writes_to_tables(overload, &summary, &note);
                let at = Some(Position::new(overload.span, body > 0));
                let arguments = self.array_origins(&overload.params, at, &Origin::Param);
                merge(
                    &mut overload.writes,
                    arguments.iter().map(|it| summary.writes.contains_key(it)),
                );
                let results = self.array_origins(
                    std::slice::from_ref(&overload.result),
                    None,
                    &Origin::Param,
                );
                merge(
                    &mut overload.read_only,
                    results.into_iter().map(|result| {
                        let shown = match result {
                            Origin::Param(slot) => summary.shows.get(slot),
                            Origin::Field(field) => summary.keeps.get(&field),
                            _ => None,
                        };
                        shown.is_some_and(|it| it.contains(&Origin::ReadOnly))
                    }),
                );
            }
        }
    }

    /// For each array in some values, its slot or its field of a row.
    fn array_origins(
        &mut self,
        types: &[Type],
        at: Option<Position>,
        origin: &dyn Fn(usize) -> Origin,
    ) -> Vec<Origin> {
        let mut found = Vec::new();
        for (slot, (_, ty)) in slots(types).into_iter().enumerate() {
            if let Type::Array(_) = ty {
                found.push(origin(slot));
            } else if ty.is_copied() {
                let fields = self.row_fields(ty, at);
                found.extend(
                    self.array_origins(ty.parts(), at, &|slot| Origin::Field(fields[slot].id)),
                );
            }
        }
        found
    }

    fn refuse_writes_to_tables(&mut self, overload: &Overload, summary: &Summary, note: &str) {
        for (written, site) in &summary.writes {
            let (message, help) = match written {
                Origin::Table => (
                    "this may write to a global array, but globals are read at build time",
                    "pass it as an argument, or write to a copy",
                ),
                Origin::ReadOnly => ("this may write to a read-only view", "write to a copy"),
                Origin::Param(_) | Origin::Fresh(_) | Origin::Field(_) => continue,
            };
            let frame = site.iter().find_map(|site| site.frames.first());
            let span = frame.map_or(overload.span, |frame| frame.span);
            self.diagnostics
                .push(Diagnostic::error(message).at(span).note(note).help(help));
        }
    }
}

/// Sets each flag that either has set.
fn merge(flags: &mut Vec<bool>, more: impl ExactSizeIterator<Item = bool>) {
    flags.resize(more.len(), false);
    flags
        .iter_mut()
        .zip(more)
        .for_each(|(flag, more)| *flag |= more);
}
