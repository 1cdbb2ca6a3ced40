//! An export's IR and assembly, in stretches that each come from one line of the user's.

use rustc_hash::FxHashMap;

use super::subject::Subject;
use crate::backend::llvm::Annotated;
use crate::diagnostics::FileId;
use crate::ir::{Address, Unit};

pub struct Listing {
    pub title: String,
    /// The CPU level, if it is for one.
    pub cpu: Option<String>,
    pub stretches: Vec<Stretch>,
}

pub struct Stretch {
    pub line: Option<(FileId, u32)>,
    pub text: String,
}

pub fn listings(subject: &Subject) -> Vec<Listing> {
    let stages = &subject.trace.stages;
    let mut lines = FxHashMap::<Address, _>::default();
    for item in &subject.lowered.items {
        let line = (item.span.file, subject.sources.line(item.span));
        lines.entry(item.at).or_insert(line);
    }
    let listing = |title: &str, cpu: Option<&String>, code: &Annotated| {
        let line = |at: &Option<Address>| lines.get(at.as_ref()?).copied();
        let stretches = code
            .chunk_by(|a, b| line(&a.0) == line(&b.0))
            .map(|run| Stretch {
                line: line(&run[0].0),
                text: Vec::from_iter(run.iter().map(|(_, text)| text.as_str())).join("\n"),
            });
        Listing {
            title: title.to_owned(),
            cpu: cpu.cloned(),
            stretches: stretches.collect(),
        }
    };
    let probes = stages.probes.iter().rev();
    let llvm = (probes.clone().take(1)).map(|it| listing("LLVM IR", Some(&it.cpu), &it.llvm));
    let assembly = probes.map(|it| listing("Assembly", Some(&it.cpu), &it.assembly));
    let own = listing("pycc IR", None, &printed(&stages.lowered));
    [own].into_iter().chain(llvm).chain(assembly).collect()
}

fn printed(unit: &Unit) -> Annotated {
    let mut lines = Annotated::new();
    for (&id, f) in &unit.functions {
        let addresses = (f.printed_insts().into_iter()).map(|inst| Some((id, inst?)));
        lines.extend(addresses.zip(format!("{id} {f}").lines().map(str::to_owned)));
    }
    lines
}
