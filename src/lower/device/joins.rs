//! Where the paths of a group part and join around its barriers, which PoCL 7.1 can get wrong.
//!
//! Each answer is a field of the [`Convoy`](super::Convoy), and is described there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::steering::{Outline, Path, barriers};
use crate::ir::{DeviceOp, End, Function, Inst, Op, Region};

pub(super) fn borders(
    f: &Function,
    steering: &FxHashSet<Inst>,
    forks: &FxHashSet<Inst>,
) -> FxHashSet<Inst> {
    let is_barrier = |it: Inst| f[it].op == Op::Device(DeviceOp::Barrier);
    let is_work = |&it: &Inst| {
        let is_for_all = steering.contains(&it) || f[it].op == Op::Device(DeviceOp::Shared);
        forks.contains(&it) || !f[it].regions.is_empty() || !(is_for_all || f[it].op.is_pure())
    };
    let mut borders = FxHashSet::default();
    for region in f.all_regions() {
        let work = Vec::from_iter(f[region].insts.iter().copied().filter(is_work));
        let is_border = |pair: &&[Inst]| {
            pair.iter().any(|it| forks.contains(it)) && !pair.iter().any(|&it| is_barrier(it))
        };
        borders.extend(work.windows(2).filter(is_border).map(|pair| pair[1]));
    }
    borders
}

impl Outline<'_> {
    fn is_for_all(&self, place: &Path, steering: &FxHashSet<Inst>) -> bool {
        self.along(place).all(|it| steering.contains(&it))
    }

    pub fn bypassed(&self, steering: &FxHashSet<Inst>) -> FxHashMap<Region, Inst> {
        let is_for_some = |it: &Region| !self.is_for_all(&self.ends[it], steering);
        let mut pending = Vec::from_iter(self.ends.keys().copied().filter(is_for_some));
        let mut bypassed = FxHashMap::default();
        while let Some(region) = pending.pop() {
            let Some(target) = self.f[region].end.target() else {
                continue;
            };
            let left = &self.ends[&region][self.insts[&target].len() - 1..];
            for (holder, &(inside, _)) in self.along(left).zip(&left[1..]) {
                if steering.contains(&holder) && bypassed.insert(inside, holder).is_none() {
                    pending.push(inside);
                }
            }
        }
        bypassed
    }

    pub fn forks(&self, steering: &FxHashSet<Inst>, votes: &FxHashSet<Inst>) -> FxHashSet<Inst> {
        let f = self.f;
        let is_cause =
            |it: &Inst| f[*it].site.is_some() || f[*it].op.repeats() || votes.contains(it);
        let causes = barriers(f).chain(steering.iter().copied().filter(is_cause));
        let mut forks = FxHashSet::from_iter(causes.flat_map(|it| self.along(&self.insts[&it])));
        loop {
            let known = forks.len();
            for (&region, end) in &self.ends {
                let leaves_fork = match &f[region].end {
                    End::Exit(target, _) | End::Next(target, _) => forks.contains(target),
                    End::Return(_) | End::Raise(..) => true,
                    End::Yield(_) | End::Unreachable => false,
                };
                if leaves_fork && self.is_for_all(end, steering) {
                    forks.extend(self.along(end));
                }
            }
            if forks.len() == known {
                return forks;
            }
        }
    }

    pub fn rallies(
        &self,
        steering: &FxHashSet<Inst>,
        forks: &FxHashSet<Inst>,
    ) -> FxHashSet<Region> {
        let f = self.f;
        let rallies = self.ends.iter().filter(|&(&region, end)| {
            let mut work = f[region].insts.iter().filter(|&&it| !f[it].op.is_pure());
            let is_last = matches!(
                f[region].end,
                End::Return(_) | End::Raise(..) | End::Unreachable
            );
            let holder = self.along(end).last();
            let meets_others = holder.is_some_and(|it| {
                forks.contains(&it) && (!f[it].op.repeats() || self.feeders(it).count() > 1)
            });
            (work.next_back()).is_some_and(|&it| f[it].op != Op::Device(DeviceOp::Barrier))
                && (is_last || meets_others)
                && self.is_for_all(end, steering)
        });
        (rallies.filter(|_| !steering.is_empty()).map(|(&it, _)| it)).collect()
    }
}
