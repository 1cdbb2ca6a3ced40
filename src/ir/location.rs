//! The line of the user's source that an instruction stands for, as a debugger is told it.

use std::sync::Arc;

use crate::diagnostics::Span;

/// A function of the user's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub name: Arc<str>,
    /// Relative to the manifest.
    pub file: Arc<str>,
    pub line: u32,
    /// The line that every call leaves by, if there is one.
    pub exit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub function: Definition,
    pub line: u32,
    /// The expression or statement, under `pycc explain` only.
    pub span: Option<Span>,
    /// The call that the function was inlined at.
    pub caller: Option<Arc<Location>>,
}

impl Location {
    pub fn inlined_at(&self, call: &Arc<Self>) -> Arc<Self> {
        let caller = (self.caller.as_ref()).map_or(call.clone(), |it| it.inlined_at(call));
        Arc::new(Self {
            caller: Some(caller),
            ..self.clone()
        })
    }

    /// The function that all the others were inlined into.
    pub fn outermost(&self) -> &Definition {
        (self.caller.as_ref()).map_or(&self.function, |it| it.outermost())
    }
}
