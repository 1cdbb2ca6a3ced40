//! Where in the user's source an instruction comes from, and what it says when it fails.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostics::Span;
use crate::types::{Exception, Piece};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub span: Span,
    pub function: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// Innermost first. There are several where calls were inlined, and none in the prelude.
    pub frames: Arc<[Frame]>,
    pub exception: Option<Exception>,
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

    /// The same place, with another exception.
    pub fn raising(&self, exception: Exception, message: &str) -> Self {
        Self {
            frames: self.frames.clone(),
            exception: Some(exception),
            text: [Piece::Text(message.to_owned())].into(),
        }
    }
}
