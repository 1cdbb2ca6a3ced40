//! Which arrays a function may write to, and which it may return.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Aliases, End, Function, FunctionId, Inst, Op, Origin, Site, Unit, Value};

/// In terms of a function's parameters, tables and read-only views.
#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// With the site of one write to each.
    pub writes: BTreeMap<Origin, Option<Site>>,
    /// It stores to state that outlives the call. That is not among `writes`.
    pub changes_state: bool,
    /// For each result.
    pub shows: Vec<BTreeSet<Origin>>,
}

type Summaries = BTreeMap<FunctionId, Summary>;

pub fn summarize(unit: &Unit) -> Summary {
    let empty = |f: &Function| Summary {
        shows: vec![BTreeSet::new(); f.results.len()],
        ..Summary::default()
    };
    let mut summaries: Summaries = unit
        .functions
        .iter()
        .map(|(&id, f)| (id, empty(f)))
        .collect();
    loop {
        let mut changed = false;
        for (id, f) in unit.functions.iter().rev() {
            let summary = grown(f, summaries[id].clone(), &summaries);
            changed |= summary != summaries[id];
            summaries.insert(*id, summary);
        }
        if !changed || summaries.len() == 1 {
            return summaries[&unit.entry].clone();
        }
    }
}

fn grown(f: &Function, mut summary: Summary, summaries: &Summaries) -> Summary {
    let shown_by = |call: Inst, result| match f[call].op {
        Op::Call(callee) => {
            let position = f[call].results.iter().position(|&other| other == result);
            position.map(|position| summaries[&callee].shows[position].iter().copied().collect())
        }
        _ => None,
    };
    let aliases = Aliases::with_calls(f, |call, result| shown_by(call, result).unwrap_or_default());
    let outside = |array: Value| {
        let origins = aliases.origins(array).iter().copied();
        origins.filter(|origin| !matches!(origin, Origin::Fresh(_)))
    };
    for inst in f.all_insts().into_iter().map(|inst| &f[inst]) {
        let mut note = |origin, site: &Option<Site>| {
            summary.writes.entry(origin).or_insert_with(|| site.clone());
        };
        match inst.op {
            Op::Call(callee) => {
                summary.changes_state |= summaries[&callee].changes_state;
                for (&written, site) in &summaries[&callee].writes {
                    let site = site
                        .clone()
                        .filter(|site| !site.frames.is_empty())
                        .or(inst.site.clone());
                    match written {
                        Origin::Param(param) => {
                            outside(inst.args[param]).for_each(|origin| note(origin, &site))
                        }
                        other => note(other, &site),
                    }
                }
            }
            Op::Store if matches!(f.expression(inst.args[0]), Some((Op::State, _))) => {
                summary.changes_state |= outside(inst.args[0]).next().is_some();
            }
            ref op if op.writes_first() => {
                outside(inst.args[0]).for_each(|origin| note(origin, &inst.site))
            }
            _ => {}
        }
    }
    for region in f.all_regions() {
        if let End::Return(results) = &f[region].end {
            (summary.shows.iter_mut().zip(results))
                .for_each(|(shows, &result)| shows.extend(outside(result)));
        }
    }
    summary
}
