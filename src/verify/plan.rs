//! What the worker is told: where the code is, what it exports, and how hard to try.

use std::path::Path;

use clap::value_parser;
use serde_json::{Value as Json, json};

use crate::backend::python::describe;
use crate::build::Job;
use crate::diagnostics::Sources;
use crate::interface::{Member, Role};
use crate::specialize::import_roots;

#[derive(clap::Args)]
pub struct Effort {
    /// How many inputs to try for each signature
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    count: u32,

    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The processor time that one call of the source may take
    #[arg(long, value_name = "SECONDS", default_value_t = 2.0, value_parser = seconds)]
    timeout: f64,

    /// The memory that one call may take
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    memory: u32,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.01..=1e5).contains(it));
    seconds.ok_or("expected a number from 0.01 to 100000")
}

pub fn plan(job: &Job, extension: &Path, sources: &Sources, effort: &Effort) -> Json {
    let module = &job.module;
    let exports = job.checked.interface().exports.iter().map(|compiled| {
        let export = &module.exports[compiled.listed];
        // Attributes and the items of generators are seen as parts of what other calls give.
        let (function, inputs) = match &compiled.member {
            None
            | Some(Member {
                role: Role::Constructor,
                ..
            }) => (Some(export.function.clone()), export.inputs.as_ref()),
            Some(Member { name, .. }) => {
                let method = export
                    .methods
                    .iter()
                    .flatten()
                    .find(|it| it.symbol == *name);
                (method.map(|_| format!("{}.{name}", export.function)), None)
            }
        };
        json!({
            "description": describe(compiled),
            "function": function.map(|function| (&export.module, function)),
            "inputs": inputs,
            "declares_result": Vec::from_iter(compiled.overloads.iter().map(|it| !it.is_inferred)),
            "fast_math": export.options.fast_math,
            "bounds_check": export.options.bounds_check,
        })
    });
    let classes = module.exports.iter().filter(|it| it.methods.is_some());
    let classes = classes.map(|it| (it.symbol.clone(), json!([it.module, it.function])));
    let roots = import_roots(&module.source, sources);
    json!({
        "name": module.name,
        "extension": extension.to_string_lossy(),
        "source": module.source.to_string_lossy(),
        "folder": sources.root().to_string_lossy(),
        "roots": Vec::from_iter(roots.iter().map(|root| root.to_string_lossy())),
        "exports": Vec::from_iter(exports),
        "script": module.script,
        "classes": serde_json::Map::from_iter(classes),
        "count": effort.count,
        "seed": effort.seed,
        "seconds": effort.timeout,
        "memory": u64::from(effort.memory) << 20,
    })
}
