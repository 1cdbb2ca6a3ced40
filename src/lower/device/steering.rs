//! What decides whether, and how often, a work item comes to a barrier.
//!
//! In `for k in range(n // 2): a[i] += k; barrier()`, the loop and the division *steer*, and the
//! sum does not. If nothing that steers differs within a group, the whole group meets at each
//! barrier, even those work items that do nothing else because they have failed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::joins::borders;
use crate::ir::{
    Aliases, Binary, Def, DeviceOp, End, Flow, Function, Grid, Inst, Op, Region, Value,
};
use crate::lower::prover::divides;

/// How a group stays together when some of it has failed.
pub struct Convoy {
    /// The barriers and all that steers them, which the failed go on running.
    pub steering: FxHashSet<Inst>,
    /// Where the group finds out whether any of it has failed, and if so ends: before an
    /// instruction, or in each iteration of a `Loop`. There it might otherwise read out of bounds,
    /// or wait for a store that never comes.
    pub votes: FxHashSet<Inst>,
    /// The barriers, the loops, jumps and failures by which the whole group may miss one, and
    /// their holders.
    pub forks: FxHashSet<Inst>,
    /// The regions after whose work the whole group may join a path with other barriers on it.
    pub rallies: FxHashSet<Region>,
    /// Where work borders on a fork: the later of the two.
    pub borders: FxHashSet<Inst>,
    /// The regions that the whole group enters and a part of it may jump out of, with their holders.
    pub bypassed: FxHashMap<Region, Inst>,
}

impl Convoy {
    pub fn new(f: &Function) -> Self {
        let (outline, insts) = (Outline::new(f), f.all_insts());
        let barriers = Vec::from_iter(barriers(f));
        let steering = outline.steering(barriers.iter().map(|it| &outline.insts[it]));
        let mut votes = FxHashSet::default();
        if f.sites().next().is_some() {
            let is_unsafe = |&&it: &&Inst| match f[it].op {
                Op::Load => true,
                Op::Loop => !is_geometric(f, &outline.flow, it),
                _ => false,
            };
            votes.extend(steering.iter().filter(is_unsafe));
            let others = insts.iter().filter(|it| !steering.contains(it));
            let bodies = (others.filter(|&&it| f[it].op.repeats())).map(|&it| f[it].regions[0]);
            let of_loops = outline.steering(bodies.map(|it| &outline.ends[&it]));
            if reads_what_is_written(f, &of_loops) {
                votes.extend(barriers);
            }
        }
        let forks = outline.forks(&steering, &votes);
        Self {
            rallies: outline.rallies(&steering, &forks),
            borders: borders(f, &steering, &forks),
            bypassed: outline.bypassed(&steering),
            steering,
            votes,
            forks,
        }
    }
}

/// The first that only a part of a group may come to.
pub fn divergent_barrier(f: &Function) -> Option<Inst> {
    let outline = Outline::new(f);
    let differs = |&it: &Inst| {
        matches!(
            f[it].op,
            Op::Device(DeviceOp::AtomicAdd | DeviceOp::Grid(Grid::GlobalId | Grid::LocalId, _))
        )
    };
    barriers(f).find(|it| outline.steering([&outline.insts[it]]).iter().any(differs))
}

pub(super) fn barriers(f: &Function) -> impl Iterator<Item = Inst> {
    (f.all_insts().into_iter()).filter(|&it| f[it].op == Op::Device(DeviceOp::Barrier))
}

/// Whether a loop halves or doubles a number, as in a reduction or a scan. It then soon ends anyway.
fn is_geometric(f: &Function, flow: &Flow, looped: Inst) -> bool {
    f.carried(looped).iter().any(|&value| {
        let scales = |&next: &Value| {
            divides(f, next, value)
                || matches!(f.expression(next), Some((Op::Checked(Binary::Mul) | Op::Exact(Binary::Mul), args))
                    if args.contains(&value) && args.iter().any(|&it| f.integer(it) > Some(1)))
        };
        (flow.inputs(value)).is_some_and(|inputs| inputs[1..].iter().all(scales))
    })
}

fn reads_what_is_written(f: &Function, insts: &FxHashSet<Inst>) -> bool {
    let aliases = Aliases::new(f);
    let memory = |inst: Inst| aliases.origins(f[inst].args[0]);
    let stores = (f.all_insts().into_iter()).filter(|&it| f[it].op.writes_first());
    let written = FxHashSet::from_iter(stores.flat_map(memory));
    let reads = |&it: &Inst| matches!(f[it].op, Op::Load | Op::Device(DeviceOp::AtomicAdd));
    (insts.iter().copied().filter(reads).flat_map(memory)).any(|it| written.contains(it))
}

/// The way from the body to an instruction or to the end of a region: a position in each region.
pub(super) type Path = [(Region, usize)];

pub(super) struct Outline<'a> {
    pub f: &'a Function,
    flow: Flow,
    pub insts: FxHashMap<Inst, Box<Path>>,
    pub ends: FxHashMap<Region, Box<Path>>,
}

impl<'a> Outline<'a> {
    fn new(f: &'a Function) -> Self {
        let (mut insts, mut ends) = (FxHashMap::default(), FxHashMap::default());
        let mut pending = vec![(f.body, Vec::new())];
        while let Some((region, outside)) = pending.pop() {
            let path = |position| [&outside[..], &[(region, position)]].concat();
            for (position, &inst) in f[region].insts.iter().enumerate() {
                pending.extend(f[inst].regions.iter().map(|&it| (it, path(position))));
                insts.insert(inst, path(position).into());
            }
            ends.insert(region, path(f[region].insts.len()).into());
        }
        let flow = Flow::new(f);
        Self {
            f,
            flow,
            insts,
            ends,
        }
    }

    /// The instructions along a path, outermost first.
    pub fn along(&self, path: &Path) -> impl Iterator<Item = Inst> {
        (path.iter()).filter_map(|&(region, position)| self.f[region].insts.get(position).copied())
    }

    /// Whether to come to the end of a region is to miss a place, now or in a later iteration.
    fn skips(&self, region: Region, place: &Path) -> bool {
        let (f, end) = (self.f, &*self.ends[&region]);
        let depth = match &f[region].end {
            End::Exit(target, _) | End::Next(target, _) => self.insts[target].len(),
            End::Return(_) => 0,
            End::Yield(_) | End::Raise(..) | End::Unreachable => return false,
        };
        let shared = end.iter().zip(place).take_while(|(a, b)| a == b).count();
        let is_earlier = (end.get(shared).zip(place.get(shared)))
            .is_some_and(|(end, place)| end.0 == place.0 && end.1 < place.1);
        // A construct does not depend on the jumps inside it.
        let around = shared.min(place.len() - 1);
        depth <= around
            && (is_earlier || self.along(&end[depth..around]).any(|it| f[it].op.repeats()))
    }

    /// The ends of regions that give a construct's merges their values.
    pub fn feeders(&self, construct: Inst) -> impl Iterator<Item = &Path> {
        let feeds = move |region: &Region| match &self.f[*region].end {
            End::Yield(_) => self.f[construct].regions.contains(region),
            end => end.target() == Some(construct),
        };
        (self.ends.iter()).filter_map(move |(region, path)| feeds(region).then_some(&**path))
    }

    /// The instructions at these places, and those that decide whether a work item comes there.
    fn steering<'s>(&'s self, places: impl IntoIterator<Item = &'s Box<Path>>) -> FxHashSet<Inst> {
        let (f, mut found) = (self.f, FxHashSet::default());
        let mut places = Vec::from_iter(places.into_iter().map(|it| &**it));
        let (mut seen_places, mut seen_values) = (FxHashSet::default(), FxHashSet::default());
        while let Some(place) = places.pop() {
            if !seen_places.insert(place) {
                continue;
            }
            let jumps = self.ends.iter().filter(|(it, _)| self.skips(**it, place));
            places.extend(jumps.map(|(_, path)| &**path));
            let mut values: Vec<Value> = Vec::new();
            for inst in self.along(place).filter(|&it| found.insert(it)) {
                let carried = if f[inst].op.repeats() {
                    f.carried(inst).len()
                } else {
                    0
                };
                values.extend(&f[inst].args[..f[inst].args.len() - carried]);
            }
            while let Some(value) = values.pop() {
                if let Def::Result(inst) | Def::Param(inst) = f[value].def
                    && seen_values.insert(value)
                {
                    places.push(&self.insts[&inst]);
                    if let Some(inputs) = self.flow.inputs(value) {
                        values.extend(inputs);
                        places.extend(self.feeders(inst));
                    }
                }
            }
        }
        found
    }
}
