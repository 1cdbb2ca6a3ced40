//! The Python that runs a module's source for `globals = "import"`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::backend::python::{Interpreter, Worker};
use crate::diagnostics::{Diagnostic, Sources};
use crate::live::{Geometry, Handle, Live, Object, Question};
use crate::manifest::Module;
use crate::specialize::{LIBRARIES, import_roots};

/// It has no tag that serde would look for, since that would take integers through 64 bits.
#[derive(Deserialize)]
struct Reply {
    object: Option<Object>,
    /// With the number of bytes that follow.
    contents: Option<(Geometry, usize)>,
    raised: Option<Raised>,
    /// The files of the project that Python has read since its last reply.
    read: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Raised {
    traceback: String,
    /// The module that could not be found, if that was the error.
    missing: Option<String>,
}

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
        worker.send(&json!({
            "source": module.source.to_string_lossy(),
            "folder": sources.root().to_string_lossy(),
            "roots": Vec::from_iter(roots.iter().map(|root| root.to_string_lossy())),
            "modules": unbuilt,
            "libraries": LIBRARIES,
        }));
        Ok(Self {
            worker,
            interpreter,
        })
    }

    fn reply(&mut self, question: &Question, sources: &mut Sources) -> Result<Reply, Diagnostic> {
        self.worker.send(question);
        let mut reply: Reply = self.worker.next().ok_or_else(|| self.ended())?;
        for path in &reply.read {
            sources.inputs.observe(path);
        }
        let Some(raised) = reply.raised.take() else {
            return Ok(reply);
        };
        let doing = match question {
            Question::Global(path, _) => {
                let path = Path::new(path);
                let shown = path.strip_prefix(sources.root()).unwrap_or(path);
                format!("importing {}", shown.display())
            }
            Question::Module(name) => format!("importing `{name}`"),
            _ => "reading this".to_owned(),
        };
        let error = Diagnostic::error(format!("{doing} raised an exception"))
            .note(WHY)
            .note(raised.traceback);
        Err(match raised.missing {
            Some(name) => error.help(format!(
                "install `{name}` for {}, or choose another with `--python PATH`; \
                 for a build by pip, list it in `[build-system] requires`",
                self.interpreter
            )),
            None => error,
        })
    }

    fn ended(&mut self) -> Diagnostic {
        let failure = self.worker.finish(&self.interpreter).err();
        let error = Diagnostic::error(format!("{} ended too early", self.interpreter));
        failure.unwrap_or(error).note(WHY)
    }
}

const WHY: &str = "`globals = \"import\"` runs the source at build time";

impl Live for Importer {
    fn ask(
        &mut self,
        question: &Question,
        sources: &mut Sources,
    ) -> Result<Option<Object>, Diagnostic> {
        Ok(self.reply(question, sources)?.object)
    }

    fn contents(
        &mut self,
        array: Handle,
        sources: &mut Sources,
    ) -> Result<(Geometry, Vec<u8>), Diagnostic> {
        let reply = self.reply(&Question::Contents(array), sources)?;
        let attached = |(geometry, size)| Some((geometry, self.worker.attachment(size)?));
        (reply.contents.and_then(attached)).ok_or_else(|| self.ended())
    }
}
