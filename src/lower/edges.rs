//! Gives the first and last few iterations of a loop copies of their own, if the rest then need not
//! wrap an index around, clamp it, or ask whether they are at an edge.
//!
//! In `for i in range(n): b[i] = a[i - 1] + a[(i + 1) % n]`, that leaves `range(1, n - 1)`, where
//! `remove-checks` finds both indices to be what they say.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::loops::is_innermost;
use crate::ir::{Binary, Copier, Edit, Function, Inst, Op, Polynomial, Schedule, Step, Ty, Value};
use crate::rewrite::{Context, Goal, Rewrite};

const WIDEST_EDGE: i128 = 4;
pub const LARGEST_BODY: usize = 400;

pub struct PeelEdges;

/// How many iterations each loop has at its two edges.
pub struct Edges(FxHashMap<Inst, [i64; 2]>);

impl Rewrite for PeelEdges {
    const NAME: &'static str = "peel-edges";
    type Match = Edges;

    fn find(f: &Function, context: &Context) -> Option<Edges> {
        let (all, mut facts) = (
            (context.goal == Goal::Speed).then(|| f.all_insts())?,
            Facts::new(f),
        );
        let is_hot = |&it: &Inst| {
            matches!(f[it].op, Op::For(Schedule::Ordered | Schedule::Independent))
                && is_innermost(f, it)
        };
        let found = all
            .into_iter()
            .filter(is_hot)
            .map(|it| (it, edges(&mut facts, it)));
        Some(Edges(found.filter(|it| it.1 != [0, 0]).collect())).filter(|it| !it.0.is_empty())
    }

    fn apply(f: &mut Function, edges: Edges, _: &Context) {
        *f = Copier::run(f, edges);
    }
}

/// Whether an operation on an index may do one thing near the ends of a loop, and another between.
pub fn has_edges(op: &Op) -> bool {
    matches!(
        op,
        Op::Binary(Binary::Mod | Binary::Min | Binary::Max) | Op::Compare(_)
    )
}

fn edges(facts: &mut Facts, looped: Inst) -> [i64; 2] {
    let (f, mut widths) = (facts.f, [0, 0]);
    let (body, bounds) = (
        f.inside(looped),
        [0, 1].map(|it| facts.exact(f[looped].args[it])),
    );
    let counter = Polynomial::variable(f[f[looped].regions[0]].params[0]);
    // Only a loop that could vectorise gains enough.
    let is_simple = |&it: &Inst| !matches!(f[it].op, Op::Call(_) | Op::Print | Op::Set(_));
    if body.len() > LARGEST_BODY
        || !body.iter().all(is_simple)
        || f[f[looped].args[0]].range.magnitude() > 1 << 62
    {
        return widths;
    }
    for &inst in &body {
        let (zero, args) = (Polynomial::default(), &f[inst].args);
        if args.len() != 2 || f[args[0]].ty != Ty::INT {
            continue;
        }
        let [a, b] = [0, 1].map(|it| facts.modular(args[it]));
        // Each pair is equal where something changes, and the change comes so much later.
        let crossings = match f[inst].op {
            Op::Index => vec![(&a, &zero, 0)],
            Op::Binary(Binary::Mod) => vec![(&a, &zero, 0), (&a, &b, 0)],
            Op::Binary(Binary::Min | Binary::Max) => vec![(&a, &b, 0), (&b, &a, 0)],
            Op::Compare(_) => vec![(&a, &b, 1), (&b, &a, 1)],
            _ => continue,
        };
        for (moving, fixed, delay) in crossings {
            let distance = |bound: &Polynomial| {
                let at_bound = moving.clone().plus(-1, &counter)?.plus(1, bound)?;
                fixed.clone().plus(-1, &at_bound)?.as_constant()
            };
            let found = [
                distance(&bounds[0]).map(|it| it + delay),
                distance(&bounds[1]).map(|it| -it),
            ];
            for (width, found) in widths.iter_mut().zip(found) {
                *width = found
                    .filter(|&it| it <= WIDEST_EDGE)
                    .map_or(*width, |it| it.max(0).max((*width).into()) as i64);
            }
        }
    }
    widths
}

impl Edit<'_> for Edges {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let (Some(&[left, right]), &Op::For(schedule)) =
            (copier.edit.0.get(&inst), &copier.source.f[inst].op)
        else {
            return copier.copy(inst);
        };
        let (args, b) = (copier.args(inst), &mut copier.b);
        let (start, stop) = (args[0], args[1]);
        let end = b.binary(Binary::Max, stop, start);
        let middle = [
            b.offset(start, left),
            if right > 0 {
                b.offset(end, -right)
            } else {
                stop
            },
        ];
        let first = [start, b.binary(Binary::Min, middle[0], stop)];
        let last = [b.binary(Binary::Max, middle[1], first[1]), stop];
        let parts: [([Value; 2], _, _); 3] = [
            (first, Schedule::Fallback, left > 0),
            (middle, schedule, true),
            (last, Schedule::Fallback, right > 0),
        ];
        let parts = parts.into_iter().filter(|it| it.2);
        Ok(
            parts.fold(args[2..].into(), |carried, (bounds, schedule, _)| {
                copier.counted(inst, schedule, &[&bounds[..], &carried].concat())
            }),
        )
    }
}
