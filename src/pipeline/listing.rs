//! The compiler's work, as text for those who want to look inside.

use std::fmt::Display;

use super::passes::FRONT_END;
use super::task::Task;
use super::{Checked, bytecode};
use crate::diagnostics::{Diagnostic, Sources};
use crate::platform::Cpu;

#[derive(Clone, Copy)]
pub enum Listing {
    /// The IR as a back end gets it.
    Final,
    /// The IR after each pass that changes it.
    Passes,
    /// The IR before and after each run of the pass with this name.
    Around(&'static str),
    /// LLVM's IR after optimisation, for the highest CPU level.
    Llvm,
    /// The text that bytecode is assembled from.
    Python,
}

pub fn list(
    checked: &Checked,
    cpus: &[Cpu],
    listing: Listing,
    sources: &Sources,
) -> Result<String, Diagnostic> {
    let mut text = String::new();
    for mut body in checked.bodies() {
        let name = body.name.clone();
        let mut show =
            |when: &str, code: &dyn Display| text += &format!("== {name}{when}\n{code}\n");
        match listing {
            Listing::Final => {
                body.lower(&checked.steps);
                show("", body.unit());
            }
            Listing::Passes => {
                show(&format!(", after {FRONT_END}"), body.unit());
                for &step in &checked.steps {
                    if body.apply(step) {
                        show(&format!(", after {}", step.0.name), body.unit());
                    }
                }
            }
            Listing::Around(pass) => {
                for &step in &checked.steps {
                    let before = (step.0.name == pass).then(|| body.unit().to_string());
                    body.apply(step);
                    if let Some(before) = before {
                        show(&format!(", before {pass}"), &before);
                        show(&format!(", after {pass}"), body.unit());
                    }
                }
            }
            Listing::Llvm => show("", &Task::new(body, checked, cpus).0.llvm_text()?),
            Listing::Python => return Ok(bytecode(checked, sources).to_string()),
        }
    }
    Ok(text)
}
