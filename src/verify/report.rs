//! What was found for a signature, in words.

use serde::Deserialize;

use crate::build::Job;
use crate::diagnostics::{Diagnostic, Span};
use crate::pipeline::FRONT_END;
use crate::types::{Arithmetic, Type};

pub enum Report {
    Progress(String),
    Verified(String),
    /// An error for a difference, and a warning for a signature that could not be verified.
    Finding(Diagnostic),
}

/// Of a signature in its module.
#[derive(Clone, Copy, Deserialize)]
pub struct Position {
    pub export: usize,
    overload: usize,
}

#[derive(Deserialize)]
pub struct Tally {
    agreed: usize,
    /// The exceptions of those among them that raise.
    raising: Vec<String>,
    /// Each reason completes "the call ...".
    skipped: Vec<(String, usize)>,
}

#[derive(Deserialize)]
pub struct Difference {
    call: String,
    fact: String,
    source: String,
    compiled: String,
    /// The first stage whose bytecode disagrees, and what that does.
    culprit: Option<(String, String)>,
    /// Whether Numba has run the source.
    is_jitted: bool,
}

pub struct Subject<'a> {
    symbol: &'a str,
    /// With its module and its parameters' types.
    name: String,
    span: Span,
    /// What the manifest says.
    arithmetic: Option<Arithmetic>,
}

fn inputs(count: usize) -> String {
    format!("{count} input{}", if count == 1 { "" } else { "s" })
}

impl<'a> Subject<'a> {
    pub fn new(job: &'a Job, position: Position) -> Self {
        let export = &job.checked.interface().exports[position.export];
        let (symbol, signature) = (&export.symbol, &export.overloads[position.overload]);
        let types = Vec::from_iter(signature.params.iter().map(Type::to_string)).join(", ");
        let name = format!("{}.{symbol}({types})", job.module.name);
        Self {
            symbol,
            name,
            span: signature.span,
            arithmetic: job.module.exports[export.listed].options.arithmetic,
        }
    }

    pub fn progress(&self, text: &str) -> Report {
        Report::Progress(format!("{}: {text}", self.name))
    }

    pub fn tally(&self, tally: &Tally) -> Report {
        let (name, agreed, raising) = (&self.name, tally.agreed, tally.raising.len());
        let skipped = (tally.skipped.iter())
            .map(|(reason, count)| format!("{} skipped: the call {reason}", inputs(*count)));
        if agreed > raising {
            let mut text = format!("{name} on {}", inputs(agreed));
            text.extend((raising > 0).then(|| format!(", {raising} of them raising")));
            text.extend(skipped.map(|line| format!("\n{line}")));
            return Report::Verified(text);
        }
        let why = match tally.raising.first() {
            Some(first) => format!("every call that was compared raises, the first with {first}"),
            None if tally.skipped.is_empty() => "no input goes to this signature".to_owned(),
            None => "no input could be compared".to_owned(),
        };
        let warning = Diagnostic::warning(format!("`{name}` is not verified")).at(self.span);
        let help = format!(
            "name a function that makes valid arguments: `{} = {{ signature = ..., inputs = \"make_inputs\" }}`",
            self.symbol
        );
        Report::Finding(skipped.fold(warning.note(why), Diagnostic::note).help(help))
    }

    pub fn difference(&self, difference: &Difference) -> Report {
        let Difference {
            call,
            fact,
            source,
            compiled,
            culprit,
            is_jitted,
        } = difference;
        let error = Diagnostic::error(format!("`{}` differs from its source in {fact}", self.name))
            .at(self.span)
            .note(format!("the call: {call}"))
            .note(format!("the source {source}"))
            .note(format!("compiled code {compiled}"));
        let is_meant = culprit
            .as_ref()
            .is_some_and(|(stage, _)| stage == FRONT_END);
        let advice = match (self.arithmetic, is_jitted) {
            (Some(Arithmetic::Numba), false) => Some(
                "the source runs by Python's rules, and is compiled by Numba's; \
                 for Python's result, set `arithmetic = \"python\"`",
            ),
            (Some(Arithmetic::Python), true) => Some(
                "the source runs by Numba's rules, and is compiled by Python's; \
                 for Numba's result, remove `arithmetic = \"python\"`",
            ),
            _ => None,
        };
        if let Some(advice) = advice.filter(|_| is_meant) {
            return Report::Finding(error.help(advice));
        }
        let blame = match culprit {
            None => {
                "the IR agrees after every pass, so the fault is in its machine code".to_owned()
            }
            Some((stage, does)) if stage == FRONT_END => {
                format!("the IR disagrees before any pass, as `{stage}` makes it: it {does}")
            }
            Some((pass, does)) => {
                format!("the first pass that disagrees is `{pass}`: after it, the IR {does}")
            }
        };
        let help = "this is a bug in pycc; please report it with this message and the source";
        Report::Finding(error.note(blame).help(help))
    }
}
