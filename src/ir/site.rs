//! Where in the user's source an instruction comes from, and what it says when it fails.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostics::Span;
use crate::types::{Arguments, ErrorClass, Exception, Piece, Thrown};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub span: Span,
    pub function: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Default, Hash, Serialize, Deserialize)]
pub struct Site {
    /// Innermost first. There are several where calls were inlined, and none in the prelude.
    pub frames: Arc<[Frame]>,
    pub exception: Option<ErrorClass>,
    pub text: Arc<[Piece]>,
}

impl Site {
    pub fn inlined_at(&self, call: &Self) -> Self {
        let frames = self.frames.iter().chain(call.frames.iter());
        Self {
            frames: frames.cloned().collect(),
            ..self.clone()
        }
    }

    pub fn thrown(&self) -> Option<Thrown> {
        let listed = self.text.iter().find_map(|piece| match *piece {
            Piece::Arguments(payload) => Some(Arguments::Listed(payload)),
            _ => None,
        });
        let arguments = match self.text.is_empty() {
            true => Arguments::None,
            false => listed.unwrap_or(Arguments::Message),
        };
        (self.exception.clone()).map(|class| Thrown { class, arguments })
    }

    /// The same place, with another exception.
    pub fn raising(&self, exception: Exception, message: &str) -> Self {
        Self {
            frames: self.frames.clone(),
            exception: Some(exception.into()),
            text: [Piece::Text(message.to_owned())].into(),
        }
    }
}
