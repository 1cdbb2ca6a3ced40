//! Which arrays a function may write to, and which it may return.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Aliases, End, FieldId, Function, FunctionId, Inst, Op, Origin, Site, Unit, Value};

/// In terms of a function's parameters, tables, fields and read-only views.
#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// With the site of one write to each.
    pub writes: BTreeMap<Origin, Option<Site>>,
    /// It stores to state that outlives the call. That is not among `writes`.
    pub changes_state: bool,
    /// What it stores in each field.
    pub keeps: BTreeMap<FieldId, BTreeSet<Origin>>,
    /// For each result.
    pub shows: Vec<BTreeSet<Origin>>,
}

impl Summary {
    /// Adds what another entry point does with fields, since objects may pass between them.
    pub fn share_fields_with(&mut self, other: &Self) {
        for (&field, kept) in &other.keeps {
            let outside = kept.iter().filter(|it| !matches!(it, Origin::Param(_)));
            self.keeps.entry(field).or_default().extend(outside);
        }
        for (written, site) in other
            .writes
            .iter()
            .filter(|it| matches!(it.0, Origin::Field(_)))
        {
            self.writes.entry(*written).or_insert_with(|| site.clone());
        }
    }

    /// Adds what the fields that are written or returned may hold.
    pub fn through_fields(mut self) -> Self {
        let keeps = &self.keeps;
        let held = |start: Origin| {
            let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(origin) = pending.pop() {
                if let (true, Origin::Field(field)) = (found.insert(origin), origin) {
                    pending.extend(keeps.get(&field).into_iter().flatten());
                }
            }
            found
        };
        for (written, site) in self.writes.clone() {
            for origin in held(written) {
                self.writes.entry(origin).or_insert_with(|| site.clone());
            }
        }
        for shows in &mut self.shows {
            *shows = shows.iter().copied().flat_map(held).collect();
        }
        self
    }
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
            return summaries[&unit.entry].clone().through_fields();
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
        let own = |origin| match origin {
            Origin::Param(param) => outside(inst.args[param]).collect(),
            other => vec![other],
        };
        match inst.op {
            Op::Set(ref field) if field.ty().is_array() => {
                (summary.keeps.entry(field.id).or_default()).extend(outside(inst.args[2]));
            }
            Op::Call(callee) => {
                for (&field, kept) in &summaries[&callee].keeps {
                    (summary.keeps.entry(field).or_default())
                        .extend(kept.iter().copied().flat_map(own));
                }
                summary.changes_state |= summaries[&callee].changes_state;
                for (&written, site) in &summaries[&callee].writes {
                    let site = site
                        .clone()
                        .filter(|site| !site.frames.is_empty())
                        .or(inst.site.clone());
                    own(written)
                        .into_iter()
                        .for_each(|origin| note(origin, &site));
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
