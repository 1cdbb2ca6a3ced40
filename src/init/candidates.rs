//! The signatures that a function may be meant to have, the likeliest first.

use indexmap::{IndexMap, IndexSet};
use ruff_python_ast::{ParameterWithDefault, Stmt, StmtFunctionDef};
use ruff_python_parser::parse_module;

use super::annotations::{Guess, Reader, product, type_of_literal};
use super::usage::Usage;
use crate::types::Dtype;

/// The most combinations of guesses that are tried for one function.
const MOST_GUESSES: usize = 24;

pub struct Function {
    pub name: String,
    /// Each is the list of signatures of an export. There is at least one.
    pub candidates: IndexSet<Vec<String>>,
    pub is_annotated: bool,
    /// The parameters whose annotations do not say all.
    pub guessed: Vec<String>,
}

/// What one parameter may be. Each option has a type for each alternative of a union.
type Options = Vec<Vec<String>>;

/// The public functions of a file.
pub fn functions(text: &str) -> Vec<Function> {
    let body = parse_module(text)
        .map(|it| it.into_suite())
        .unwrap_or_default();
    let reader = Reader::new(text, &body);
    let definitions = body.iter().filter_map(Stmt::as_function_def_stmt);
    let mut last: IndexMap<_, _> = definitions.map(|def| (def.name.as_str(), def)).collect();
    last.retain(|name, _| !name.starts_with('_') && *name != "main");
    last.values().map(|def| function(def, &reader)).collect()
}

fn function(def: &StmtFunctionDef, reader: &Reader) -> Function {
    let mut params = Vec::from_iter(def.parameters.iter_non_variadic_params());
    let is_unknowable = |it: &mut &ParameterWithDefault| {
        it.annotation().is_none() && it.default().is_some_and(|it| type_of_literal(it).is_none())
    };
    while params.pop_if(is_unknowable).is_some() {}
    let options = Vec::from_iter(params.iter().map(|it| options(it, def, reader)));
    let result = def.returns.as_ref().and_then(|annotation| {
        let [first, second] =
            [(Dtype::F64, 1), (Dtype::I64, 2)].map(|(dtype, rank)| Guess { dtype, rank });
        let types = reader.types(annotation, first);
        (types.len() == 1 && types == reader.types(annotation, second)).then(|| types.concat())
    });
    let is_bare = |ty: &String| ["tuple", "list", "dict", "set"].contains(&&*ty.to_lowercase());
    let result = result.filter(|ty| !is_bare(ty));
    let required = params.iter().rposition(|it| it.default.is_none());
    let mut candidates = IndexSet::new();
    for count in [params.len(), required.map_or(0, |last| last + 1)] {
        for choice in choices(&options[..count]) {
            let rows = product(&choice);
            for result in [result.as_deref().unwrap_or_default(), ""] {
                let signatures = rows.iter().map(|types| signature(result, types));
                candidates.insert(
                    IndexSet::<String>::from_iter(signatures)
                        .into_iter()
                        .collect(),
                );
            }
        }
    }
    let says_nothing =
        |it: &&ParameterWithDefault| it.annotation().is_none() && it.default.is_none();
    let has_any = def.returns.is_some() || params.iter().any(|it| it.annotation().is_some());
    let guessed = params.iter().zip(&options).filter(|(_, it)| it.len() > 1);
    Function {
        name: def.name.to_string(),
        candidates,
        is_annotated: has_any && !params.iter().any(says_nothing),
        guessed: guessed.map(|(it, _)| it.name().to_string()).collect(),
    }
}

fn signature(result: &str, params: &[String]) -> String {
    match (result, params.join(", ")) {
        ("None", params) => format!("void({params})"),
        (_, params) if result.contains(" | ") => format!("({result})({params})"),
        (_, params) => format!("{result}({params})"),
    }
}

fn options(param: &ParameterWithDefault, def: &StmtFunctionDef, reader: &Reader) -> Options {
    let usage = Usage::of(param.name(), &def.body);
    let rank = usage.rank.max(1);
    let mut dtypes = [Dtype::F64, Dtype::I64];
    dtypes.rotate_left(usize::from(usage.counts));
    let guesses = [(0, rank), (1, rank), (0, rank + 1)].map(|(choice, rank)| Guess {
        dtype: dtypes[choice],
        rank,
    });
    let annotated = |guess| Some(reader.types(param.annotation()?, guess));
    let mut options: IndexSet<_> = guesses.into_iter().filter_map(annotated).collect();
    options.retain(|types| !types.is_empty());
    if options.is_empty() {
        let scalars = dtypes
            .iter()
            .filter(|_| usage.rank == 0)
            .map(Dtype::to_string);
        let likely = param.default().and_then(type_of_literal).into_iter();
        let all = likely.chain(scalars).chain(guesses.map(Guess::array));
        options.extend(all.map(|ty| vec![ty]));
    }
    options.into_iter().collect()
}

/// Ways to choose an option for each parameter, those nearest to the first options first.
fn choices(options: &[Options]) -> Vec<Options> {
    let mut found = IndexSet::from([vec![0; options.len()]]);
    let mut next = 0;
    while let Some(choice) = found
        .get_index(next)
        .cloned()
        .filter(|_| found.len() < MOST_GUESSES)
    {
        for param in (0..options.len()).filter(|&it| choice[it] + 1 < options[it].len()) {
            let mut neighbour = choice.clone();
            neighbour[param] += 1;
            found.insert(neighbour);
        }
        next += 1;
    }
    let chosen = |choice: Vec<usize>| {
        options
            .iter()
            .zip(choice)
            .map(|(all, it)| all[it].clone())
            .collect()
    };
    found.into_iter().map(chosen).collect()
}
