//! The Python that runs a module's source for `globals = "import"`.

use serde_json::{Map, Value as Json, json};

use super::peer::Peer;
use crate::backend::python::{Interpreter, Wire, Worker};
use crate::diagnostics::{Diagnostic, Sources};
use crate::manifest::Module;
use crate::specialize::{LIBRARIES, import_roots};

pub struct Importer {
    worker: Worker,
    interpreter: Interpreter,
}

/// What stands in for each module of the manifest, should the source import it.
pub fn unbuilt(modules: &[Module]) -> Json {
    let described = modules.iter().map(|module| {
        let exports = module.exports.iter();
        let exports = exports.map(|it| (it.symbol.clone(), json!([it.module, it.function])));
        let source = module.source.to_string_lossy();
        let description = json!({ "source": source, "exports": Map::from_iter(exports) });
        (module.name.clone(), description)
    });
    described.collect()
}

impl Importer {
    pub fn start(
        interpreter: Interpreter,
        module: &Module,
        unbuilt: &Json,
        sources: &Sources,
    ) -> Result<Self, Diagnostic> {
        let mut command = interpreter.command("pycc._live.importer");
        // The order of a set of strings must not differ between builds.
        let mut worker = Worker::start(&interpreter, command.env("PYTHONHASHSEED", "0"))?;
        let roots = import_roots(&module.source, sources);
        worker.wire.send(&json!({
            "source": module.source.to_string_lossy(),
            "folder": sources.root().to_string_lossy(),
            "roots": Vec::from_iter(roots.iter().map(|root| root.to_string_lossy())),
            "script": module.script,
            "modules": unbuilt,
            "libraries": LIBRARIES,
        }));
        Ok(Self {
            worker,
            interpreter,
        })
    }
}

impl Peer for Importer {
    fn wire(&mut self) -> &mut Wire {
        &mut self.worker.wire
    }

    fn ended(&mut self) -> Diagnostic {
        let failure = self.worker.finish(&self.interpreter).err();
        let error = Diagnostic::error(format!("{} ended too early", self.interpreter));
        failure.unwrap_or(error).note(WHY)
    }

    fn advised(&self, error: Diagnostic, missing: Option<&str>) -> Diagnostic {
        missing.into_iter().fold(error.note(WHY), |error, name| {
            error.help(format!(
                "install `{name}` for {}, or choose another with `--python PATH`; \
                 for a build by pip, list it in `[build-system] requires`",
                self.interpreter
            ))
        })
    }
}

const WHY: &str = "`globals = \"import\"` runs the source at build time";
