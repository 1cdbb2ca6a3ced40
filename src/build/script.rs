//! A build for `pycc.CC`. The script that has started pycc is the manifest and the running Python in
//! one, on standard input and output. Nothing is cached, and the script puts the output in place.

use std::path::PathBuf;
use std::{fs, io};

use serde::Deserialize;

use super::peer::Peer;
use super::placement::Placement;
use super::project::Job;
use crate::backend::llvm::target;
use crate::backend::python::Wire;
use crate::diagnostics::{Diagnostic, Diagnostics, Loaded, Sources};
use crate::manifest::Request;
use crate::pipeline;
use crate::specialize::LIBRARIES;

#[derive(Deserialize)]
struct Order {
    /// The folder from which files are named.
    root: PathBuf,
    loaded: Vec<Loaded>,
    module: Request,
    output: PathBuf,
}

pub struct Script {
    wire: Wire,
}

impl Peer for Script {
    fn wire(&mut self) -> &mut Wire {
        &mut self.wire
    }

    fn ended(&mut self) -> Diagnostic {
        Diagnostic::error("the build script has ended")
    }
}

/// Builds the one module that the script asks for, and gives all that there is to report.
pub fn build_for_script() -> Result<(Diagnostics, Sources), Diagnostic> {
    let wire = Wire::new(io::stdin(), io::stdout());
    let mut script = Script { wire };
    script.wire.send(&LIBRARIES.as_slice());
    let mut order: Order = script.wire.next().ok_or_else(|| script.ended())?;
    let (mut diagnostics, mut sources) = (Diagnostics::default(), Sources::new(&order.root));
    sources.adopt(order.loaded.drain(..));
    if let Some(job) = check(&order.module, &mut script, &mut sources, &mut diagnostics) {
        let written = job.extension(&sources).and_then(|contents| {
            let unwritable = |cause| super::outputs::unwritable(&order.output, cause);
            fs::write(&order.output, contents).map_err(unwritable)
        });
        diagnostics.keep(written);
    }
    Ok((diagnostics, sources))
}

fn check(
    request: &Request,
    script: &mut Script,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Job> {
    let module = request.module(sources, diagnostics)?;
    let cpus = diagnostics.keep(target::levels(&module.cpu));
    let (checked, found) = pipeline::check(&module, &[], sources, Some(script));
    diagnostics.extend(found);
    Some(Job {
        checked: checked.filter(|_| !diagnostics.has_errors())?,
        cpus: cpus?,
        placement: Placement::new(&module, sources.root(), None),
        module,
    })
}
