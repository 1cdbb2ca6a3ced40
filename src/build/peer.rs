//! Putting the specialiser's questions to a Python, whichever of the two started the other.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::backend::python::Wire;
use crate::diagnostics::{Diagnostic, Loaded, Sources};
use crate::live::{Geometry, Handle, Live, Object, Question};

/// It has no tag that serde would look for, since that would take integers through 64 bits.
#[derive(Deserialize)]
struct Reply {
    object: Option<Object>,
    /// With the number of bytes that follow.
    contents: Option<(Geometry, usize)>,
    raised: Option<Raised>,
    /// The files of the project that Python has read since its last reply.
    #[serde(default)]
    read: Vec<PathBuf>,
    /// The modules that it mentions for the first time, if they are not to be read from disk.
    #[serde(default)]
    loaded: Vec<Loaded>,
}

#[derive(Deserialize)]
struct Raised {
    traceback: String,
    /// The module that could not be found, if that was the error.
    missing: Option<String>,
}

pub trait Peer {
    fn wire(&mut self) -> &mut Wire;

    /// Why no answer came.
    fn ended(&mut self) -> Diagnostic;

    /// Completes the error for an exception. `missing` is a module that could not be found.
    fn advised(&self, error: Diagnostic, _missing: Option<&str>) -> Diagnostic {
        error
    }
}

fn reply(
    peer: &mut impl Peer,
    question: &Question,
    sources: &mut Sources,
) -> Result<Reply, Diagnostic> {
    peer.wire().send(question);
    let mut reply: Reply = peer.wire().next().ok_or_else(|| peer.ended())?;
    for path in &reply.read {
        sources.inputs.observe(path);
    }
    sources.adopt(reply.loaded.drain(..));
    let Some(raised) = reply.raised.take() else {
        return Ok(reply);
    };
    let doing = match question {
        Question::Global(path, _) if sources.adopted_name(Path::new(path)).is_none() => {
            format!("importing {}", sources.shown(Path::new(path)))
        }
        Question::Module(name) => format!("importing `{name}`"),
        _ => "reading this".to_owned(),
    };
    let error = Diagnostic::error(format!("{doing} raised an exception"));
    Err((peer.advised(error, raised.missing.as_deref())).note(raised.traceback))
}

impl<P: Peer> Live for P {
    fn ask(
        &mut self,
        question: &Question,
        sources: &mut Sources,
    ) -> Result<Option<Object>, Diagnostic> {
        Ok(reply(self, question, sources)?.object)
    }

    fn contents(
        &mut self,
        array: Handle,
        sources: &mut Sources,
    ) -> Result<(Geometry, Vec<u8>), Diagnostic> {
        let reply = reply(self, &Question::Contents(array), sources)?;
        let attached = |(geometry, size)| Some((geometry, self.wire().attachment(size)?));
        (reply.contents.and_then(attached)).ok_or_else(|| self.ended())
    }
}
