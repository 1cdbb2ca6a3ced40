//! The help that goes with a name which compiled code cannot use.

use super::Specializer;
use crate::diagnostics::Diagnostic;
use crate::hir::Name;

/// The known names that are very like one of a library's, which may well exist and be another thing.
pub fn misspellings<'a>(name: &'a str, known: &'a [Name]) -> impl Iterator<Item = &'a str> {
    let is_near = move |other: &&str| strsim::damerau_levenshtein(name, other) <= name.len() / 4;
    known.iter().map(|it| &**it).filter(is_near)
}

impl Specializer<'_> {
    /// What `advice.py` of the prelude has for a dotted name, or for a module that it is in.
    pub(super) fn advice(&mut self, dotted: &str) -> Option<Name> {
        let table = self.prelude_value("advice", "ADVICE").ok()?;
        let covers = |name: &str| {
            (dotted.strip_prefix(name)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        table.parts().find_map(|row| {
            let [names, advice] = row.as_sequence()? else {
                return None;
            };
            (names.as_str()?.split(' ').any(covers)).then(|| advice.as_str().cloned())?
        })
    }

    /// For a name that a library's module lacks in the prelude.
    pub(super) fn with_alternative(
        &mut self,
        error: Diagnostic,
        [owner, name]: [&str; 2],
        known: &[Name],
    ) -> Diagnostic {
        if let Some(advice) = self.advice(&format!("{owner}.{name}")) {
            return error.help(&*advice);
        }
        (error
            .help("check the spelling against the page of supported functions, docs/functions.md"))
        .suggest(name, misspellings(name, known))
    }
}
