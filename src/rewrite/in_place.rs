//! Writes a `Map` over an operand that nothing needs afterwards, while that is still in the cache.
//!
//! ```text
//! t = map n {..}                                     t = map n {..}
//! u = map n {(i) yield load t, i / s}    becomes     assign t {(i) yield load t, i / s}
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Rewrite};
use crate::ir::{Aliases, Copier, Def, Edit, Function, Inst, Op, Origin, Region, Step, Value};

pub struct WriteInPlace;

/// For each map, the array that it overwrites.
pub struct Targets(FxHashMap<Inst, Value>);

impl Rewrite for WriteInPlace {
    const NAME: &'static str = "write-in-place";
    type Match = Targets;

    fn find(f: &Function, _: &Context) -> Option<Targets> {
        let has_maps = |&region: &Region| f[region].insts.iter().any(|&inst| f[inst].op == Op::Map);
        let regions = Vec::from_iter(f.all_regions().into_iter().filter(has_maps));
        let aliases = (!regions.is_empty()).then(|| Aliases::new(f))?;
        let found = regions
            .into_iter()
            .flat_map(|region| targets(f, &aliases, region));
        Some(Targets(found.collect())).filter(|targets| !targets.0.is_empty())
    }

    fn apply(f: &mut Function, targets: Targets, _: &Context) {
        *f = Copier::run(f, targets);
    }
}

/// Every operand in an instruction and its regions, with its user unless that is a region's end.
fn uses(f: &Function, inst: Inst) -> Vec<(Value, Option<Inst>)> {
    let users = [inst].into_iter().chain(f.inside(inst));
    let of_user = |user: Inst| {
        let ends = f[user]
            .regions
            .iter()
            .flat_map(|&region| f[region].end.values());
        (f[user].args.iter().map(move |&arg| (arg, Some(user))))
            .chain(ends.map(|&value| (value, None)))
    };
    users.flat_map(of_user).collect()
}

fn targets(f: &Function, aliases: &Aliases, region: Region) -> Vec<(Inst, Value)> {
    let at_end = f[region].end.values().iter();
    let mut needed: FxHashSet<Origin> = at_end
        .flat_map(|&it| aliases.origins(it))
        .copied()
        .collect();
    let mut found = Vec::new();
    for &inst in f[region].insts.iter().rev() {
        let uses = uses(f, inst);
        let is_spent = |&array: &Value| {
            let Def::Result(maker) = f[array].def else {
                return false;
            };
            let reads_own_element = |user: Option<Inst>| {
                let own = [&[array], &f[f[inst].regions[0]].params[..]].concat();
                user.is_some_and(|user| f[user].op == Op::Load && f[user].args[..] == own)
            };
            let mut sharing = uses
                .iter()
                .filter(|(value, _)| aliases.origins(*value).contains(&Origin::Fresh(maker)));
            matches!(f[maker].op, Op::Map | Op::Alloc { .. })
                && (f[array].ty, &f[maker].args) == (f[f[inst].results[0]].ty, &f[inst].args)
                && f[region].insts.contains(&maker)
                && !needed.contains(&Origin::Fresh(maker))
                && !aliases.is_outside(Origin::Fresh(maker))
                && sharing.all(|&(_, user)| reads_own_element(user))
        };
        if f[inst].op == Op::Map {
            found.extend(
                uses.iter()
                    .map(|&(value, _)| value)
                    .find(is_spent)
                    .map(|array| (inst, array)),
            );
        }
        needed.extend(uses.iter().flat_map(|&(value, _)| aliases.origins(value)));
    }
    found
}

impl Edit<'_> for Targets {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let Some(&target) = copier.edit.0.get(&inst) else {
            return copier.copy(inst);
        };
        let target = copier.value(target);
        copier.elementwise(inst, Op::Assign, &[target], &[]);
        Ok([target][..].into())
    }
}
