//! Keeps temporary arrays off the heap, or at least allocates them once for a whole loop.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Aliases, Copier, Edit, End, Function, Inst, Op, Origin, Region, Step, Ty, Value};
use crate::rewrite::{Context, Rewrite};

/// In bytes: for one array, and for all of a function's.
const LARGEST_ON_STACK: i128 = 1024;
const FRAME_BUDGET: i128 = 8192;

pub struct PlaceTemporaries;

#[derive(Clone, Copy)]
enum Place {
    Stack,
    /// Memory that lasts as long as this loop.
    Scratch(Inst),
}

#[derive(Default)]
pub struct Places {
    chosen: FxHashMap<Inst, Place>,
    scratches: FxHashMap<Inst, Value>,
}

impl Rewrite for PlaceTemporaries {
    const NAME: &'static str = "place-temporaries";
    type Match = Places;

    fn find(f: &Function, context: &Context) -> Option<Places> {
        let is_allocation = |&inst: &Inst| matches!(f[inst].op, Op::Alloc { .. });
        let aliases = f
            .all_insts()
            .iter()
            .any(is_allocation)
            .then(|| Aliases::new(f))?;
        let mut lives = Lives {
            f,
            aliases,
            loops: Vec::new(),
            allocations: Vec::new(),
            escaping: FxHashSet::default(),
            outlasting: FxHashSet::default(),
        };
        lives.region(f.body);
        let mut room = if context.unit.is_recursive(context.current) {
            0
        } else {
            FRAME_BUDGET
        };
        let mut places = Places::default();
        for &(inst, outermost) in lives
            .allocations
            .iter()
            .filter(|(it, _)| !lives.escaping.contains(it))
            .filter(|(it, _)| !lives.aliases.is_outside(Origin::Fresh(*it)))
        {
            let item = f.dtype(f[inst].results[0]).size() as i128;
            let bytes = (f[inst].args.iter())
                .try_fold(item, |bytes, &n| bytes.checked_mul(f.integer(n)?.max(1)));
            if let Some(bytes) = bytes.filter(|&bytes| bytes <= LARGEST_ON_STACK.min(room)) {
                room -= bytes;
                places.chosen.insert(inst, Place::Stack);
            } else if let Some(looped) = outermost.filter(|_| !lives.outlasting.contains(&inst)) {
                places.chosen.insert(inst, Place::Scratch(looped));
            }
        }
        (!places.chosen.is_empty()).then_some(places)
    }

    fn apply(f: &mut Function, places: Places, _: &Context) {
        *f = Copier::run(f, places);
    }
}

/// How long the array of each `Alloc` may be needed.
struct Lives<'a> {
    f: &'a Function,
    aliases: Aliases,
    loops: Vec<Inst>,
    /// Each with the outermost loop around it.
    allocations: Vec<(Inst, Option<Inst>)>,
    /// Beyond the function, or until the same instruction runs again.
    escaping: FxHashSet<Inst>,
    /// Beyond its outermost loop.
    outlasting: FxHashSet<Inst>,
}

impl Lives<'_> {
    /// The allocations that these values may show, among those that come after `start`.
    fn shown(&self, values: &[Value], start: Option<Inst>) -> Vec<Inst> {
        let origins = values.iter().flat_map(|&value| self.aliases.origins(value));
        let fresh = origins.filter_map(|origin| match *origin {
            Origin::Fresh(inst) if Some(inst) > start => Some(inst),
            _ => None,
        });
        fresh.collect()
    }

    fn region(&mut self, region: Region) {
        let f = self.f;
        for &inst in &f[region].insts {
            let data = &f[inst];
            match data.op {
                Op::Alloc { .. } => self.allocations.push((inst, self.loops.first().copied())),
                Op::SetGlobal(_) => self.escaping.extend(self.shown(&data.args, None)),
                Op::Loop | Op::For(_) => self
                    .escaping
                    .extend(self.shown(f.carried(inst), Some(inst))),
                _ => {}
            }
            let outside = self.loops.clone();
            match data.op.is_parallel() {
                // Each chunk needs scratch memory of its own.
                true => self.loops.clear(),
                false => self.loops.extend(data.op.repeats().then_some(inst)),
            }
            data.regions.iter().for_each(|&nested| self.region(nested));
            self.loops = outside;
        }
        match (&f[region].end, self.loops.first()) {
            (End::Return(values), _) => self.escaping.extend(self.shown(values, None)),
            (End::Exit(block, values), Some(looped)) if block < looped => {
                self.outlasting.extend(self.shown(values, None));
            }
            _ => {}
        }
    }
}

impl Edit<'_> for Places {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        if f[inst].op.repeats() {
            for held in f.inside(inst) {
                if matches!(copier.edit.chosen.get(&held), Some(&Place::Scratch(looped)) if looped == inst)
                {
                    let scratch = copier.b.emit(Op::Scratch, &[], &[Ty::Scratch], None)[0];
                    copier.edit.scratches.insert(held, scratch);
                }
            }
        }
        let (&Op::Alloc { zeroed }, Some(&place)) = (&f[inst].op, copier.edit.chosen.get(&inst))
        else {
            return copier.copy(inst);
        };
        let (mut args, site) = (copier.args(inst), copier.site(inst));
        args.extend(copier.edit.scratches.get(&inst).copied());
        let op = match place {
            // A program may read what it has not written, and must find numbers there.
            Place::Stack => Op::Stack { zeroed: true },
            Place::Scratch(_) => Op::Reuse { zeroed },
        };
        Ok(copier
            .b
            .emit(op, &args, &f.types(&f[inst].results), site.as_ref()))
    }
}
