//! Moves each pure instruction out of every loop that does not change its operands.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Context, Rewrite};
use crate::ir::{Function, Inst, Op, Region, Value};

pub struct Hoist;

impl Rewrite for Hoist {
    const NAME: &'static str = "hoist";
    /// What goes before each loop.
    type Match = FxHashMap<Inst, Vec<Inst>>;

    fn find(f: &Function, _: &Context) -> Option<Self::Match> {
        let mut search = Search {
            f,
            depths: SecondaryMap::new(),
            loops: Vec::new(),
            moves: FxHashMap::default(),
        };
        search.region(f.body, false);
        Some(search.moves).filter(|moves| !moves.is_empty())
    }

    fn apply(f: &mut Function, mut moves: Self::Match, _: &Context) {
        let mut moved = EntitySet::new();
        moved.extend(moves.values().flatten().copied());
        for region in f.all_regions() {
            let staying = f[region]
                .insts
                .iter()
                .filter(|&&inst| !moved.contains(inst));
            let with_hoisted = |&inst| moves.remove(&inst).into_iter().flatten().chain([inst]);
            f[region].insts = staying.flat_map(with_hoisted).collect();
        }
    }
}

struct Search<'a> {
    f: &'a Function,
    /// How many loops will be around each value.
    depths: SecondaryMap<Value, usize>,
    loops: Vec<Inst>,
    moves: FxHashMap<Inst, Vec<Inst>>,
}

impl Search<'_> {
    fn region(&mut self, region: Region, in_branch: bool) {
        let f = self.f;
        for &param in &f[region].params {
            self.depths[param] = self.loops.len();
        }
        for &inst in &f[region].insts {
            let data = &f[inst];
            let mut depth = self.loops.len();
            // A branch may be rare, and then its slow operations are best left in it.
            if data.op.is_pure() && (!in_branch || data.op.cost() <= 1) {
                depth = data
                    .args
                    .iter()
                    .map(|&arg| self.depths[arg])
                    .max()
                    .unwrap_or(0);
                if let Some(&looped) = self.loops.get(depth) {
                    self.moves.entry(looped).or_default().push(inst);
                }
            }
            for &result in &data.results {
                self.depths[result] = depth;
            }
            let repeats = data.op.repeats();
            self.loops.extend(repeats.then_some(inst));
            for &nested in &data.regions {
                self.region(nested, !repeats && (in_branch || data.op == Op::If));
            }
            self.loops.pop_if(|_| repeats);
        }
    }
}
