//! The flags that name a pass.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indexmap::IndexMap;

use crate::pipeline::{self, Listing};
use crate::rewrite::Pass;

const LISTINGS: [(&str, Listing, &str); 4] = [
    ("final", Listing::Final, "The IR as a back end gets it"),
    (
        "passes",
        Listing::Passes,
        "The IR after each pass that changes it",
    ),
    (
        "llvm",
        Listing::Llvm,
        "LLVM's IR after optimisation, for the highest CPU level",
    ),
    (
        "python",
        Listing::Python,
        "The text that bytecode is assembled from",
    ),
];

fn passes() -> IndexMap<&'static str, &'static Pass> {
    pipeline::steps()
        .map(|(pass, _)| (pass.name, pass))
        .collect()
}

pub fn listing() -> impl TypedValueParser<Value = Listing> {
    let whole = LISTINGS.map(|(name, _, help)| PossibleValue::new(name).help(help));
    let values = whole
        .into_iter()
        .chain(passes().into_keys().map(Into::into));
    PossibleValuesParser::new(values).map(|name| {
        let whole = LISTINGS.iter().find(|(known, ..)| *known == name);
        whole.map_or_else(|| Listing::Around(passes()[&*name].name), |found| found.1)
    })
}

pub fn optional() -> impl TypedValueParser<Value = String> {
    let values = (passes().into_values())
        .map(|pass| PossibleValue::new(pass.name).hide(pass.needed_because.is_some()));
    PossibleValuesParser::new(values).try_map(|name| match passes()[&*name].needed_because {
        Some(reason) => Err(format!("this pass cannot be skipped: {reason}")),
        None => Ok(name),
    })
}
