//! Lets a loop of independent iterations vectorise although they can raise.
//!
//! The loop runs in strips. Each is first computed into a buffer by a copy in which a failing check
//! only clears a flag. If the flag survives, the buffer is stored. If not, nothing has been written,
//! and the original loop runs over the strip to raise at the right element.

use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::is_innermost;
use crate::ir::{
    Binary, Builder, Copier, Edit, End, Function, Inst, Op, Schedule, Step, Structured, Ty, Value,
    Values,
};
use crate::rewrite::{Context, Goal, Rewrite};
use crate::types::Comparison;

/// Iterations: few enough that the CPU stores one strip while it computes the next.
const STRIP: i64 = 64;

pub struct DeferChecks;

pub struct Deferrals {
    loops: FxHashSet<Inst>,
    /// Inside the copy that cannot raise, how a failure leaves the iteration.
    failure: Option<End>,
}

impl Rewrite for DeferChecks {
    const NAME: &'static str = "defer-checks";
    type Match = Deferrals;

    fn find(f: &Function, context: &Context) -> Option<Deferrals> {
        let all = (context.goal == Goal::Speed).then(|| f.all_insts())?;
        let loops = FxHashSet::from_iter(all.into_iter().filter(|&inst| gains(f, inst)));
        (!loops.is_empty()).then_some(Deferrals {
            loops,
            failure: None,
        })
    }

    fn apply(f: &mut Function, deferrals: Deferrals, _: &Context) {
        *f = Copier::run(f, deferrals);
    }
}

fn stores(f: &Function, looped: Inst) -> Vec<Inst> {
    let body = f[f[looped].regions[0]].insts.iter().copied();
    body.filter(|&inst| f[inst].op == Op::Store).collect()
}

/// The array and the index of a store, and then its element.
fn place_and_element(f: &Function, store: Inst) -> (&[Value], &[Value]) {
    let args = &f[store].args;
    args.split_at(1 + f.array_type(args[0]).rank)
}

/// Whether only checks keep a loop from vectorising, and its stores can wait.
fn gains(f: &Function, looped: Inst) -> bool {
    if f[looped].op != Op::For(Schedule::Independent)
        || !f[looped].results.is_empty()
        || !is_innermost(f, looped)
    {
        return false;
    }
    let (body, stores, inside) = (
        &f[f[looped].regions[0]],
        stores(f, looped),
        f.inside(looped),
    );
    let is_direct = |&store: &Inst| {
        let mut place = place_and_element(f, store).0.iter();
        place.all(|&it| it == body.params[0] || f.precedes(it, looped))
    };
    let mut stored = false;
    let can_run = inside.iter().all(|inst| match f[*inst].op {
        Op::Store => {
            stored = true;
            stores.contains(inst)
        }
        Op::Load => !stored,
        Op::Check | Op::Checked(_) | Op::If | Op::Block => true,
        Op::Libm(_) => false,
        ref op => op.is_pure(),
    });
    let ends = || {
        inside
            .iter()
            .flat_map(|&inst| &f[inst].regions)
            .map(|&it| &f[it].end)
    };
    let stays = ends().all(|end| match end {
        End::Exit(block, _) => inside.contains(block),
        End::Yield(_) | End::Raise(..) => true,
        End::Next(..) | End::Return(_) | End::Unreachable => false,
    });
    let raises = inside.iter().any(|&inst| f[inst].op.is_check())
        || ends().any(|end| matches!(end, End::Raise(..)));
    can_run
        && stays
        && raises
        && stored
        && matches!(body.end, End::Next(..))
        && stores.iter().all(is_direct)
}

impl Edit<'_> for Deferrals {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        if copier.edit.loops.contains(&inst) {
            return copier.in_buffered_strips(inst);
        }
        let Some(failure) = copier.edit.failure.clone() else {
            return copier.copy(inst);
        };
        let args = copier.args(inst);
        let (holds, results) = match copier.source.f[inst].op {
            Op::Store => return Ok(Values::new()),
            Op::Check => (args[0], Values::new()),
            Op::Checked(op) => {
                let result = copier.b.binary(op, args[0], args[1]);
                (
                    copier.b.surely_fits(op, [args[0], args[1]], result),
                    [result][..].into(),
                )
            }
            _ => return copier.copy(inst),
        };
        copier.if_else(holds, |this, holds| match holds {
            true => Ok(Values::new()),
            false => Err(this.b.end(failure.clone())),
        })?;
        Ok(results)
    }

    fn raising(&self) -> Option<End> {
        self.failure.clone()
    }
}

impl Copier<'_, Deferrals> {
    fn in_buffered_strips(&mut self, looped: Inst) -> Step {
        let (bounds, b) = (self.args(looped), &mut self.b);
        let (zero, strip) = (b.int(0), b.int(STRIP));
        let stop = b.binary(Binary::Max, bounds[0], bounds[1]);
        let trips = b.binary(Binary::Sub, stop, bounds[0]);
        let rounded = b.offset(trips, STRIP - 1);
        let strips = b.binary(Binary::FloorDiv, rounded, strip);
        Ok(self.count(
            Schedule::Independent,
            &[zero, strips],
            &[],
            |this, _, number| {
                let b = &mut this.b;
                let done = b.exact(Binary::Mul, number[0], strip);
                let (start, left) = (
                    b.exact(Binary::Add, bounds[0], done),
                    b.exact(Binary::Sub, trips, done),
                );
                let length = b.binary(Binary::Min, left, strip);
                this.strip(looped, start, length)
            },
        ))
    }

    fn strip(&mut self, looped: Inst, start: Value, length: Value) -> Step {
        let f = self.source.f;
        let (zero, room, passes) = (self.b.int(0), self.b.int(STRIP), self.b.boolean(true));
        let stores = stores(f, looped);
        let buffer = |&store: &Inst| {
            let ty = Ty::contiguous(f.dtype(f[store].args[0]), 1);
            (
                store,
                self.b
                    .emit(Op::Stack { zeroed: false }, &[room], &[ty], None)[0],
            )
        };
        let buffers = FxHashMap::from_iter(stores.iter().map(buffer));
        let passed = self.count(
            Schedule::Independent,
            &[zero, length, passes],
            &[Ty::BOOL],
            |this, _, state| {
                let counter = this.b.exact(Binary::Add, start, state[0]);
                let outcome = this.tentatively(looped, counter)?;
                let mut rest = &outcome[1..];
                for store in &stores {
                    let element;
                    (element, rest) = rest.split_at(place_and_element(f, *store).1.len());
                    this.b.store(buffers[store], &state[..1], element, None);
                }
                Ok([this.b.binary(Binary::And, state[1], outcome[0])][..].into())
            },
        );
        self.if_else(passed[0], |this, passed| {
            if !passed {
                let stop = this.b.exact(Binary::Add, start, length);
                return Ok(this.counted(looped, Schedule::Fallback, &[start, stop]));
            }
            Ok(this.count(
                Schedule::Independent,
                &[zero, length],
                &[],
                |this, _, at| {
                    let counter = this.b.exact(Binary::Add, start, at[0]);
                    this.bind(&f[f[looped].regions[0]].params, &[counter]);
                    for store in &stores {
                        let (place, element) = (
                            this.values(place_and_element(f, *store).0),
                            this.b.load(buffers[store], at),
                        );
                        this.b.store(place[0], &place[1..], &element, None);
                    }
                    Ok(Values::new())
                },
            ))
        })
    }

    /// One iteration without its stores. Gives whether its checks pass, and then the elements.
    fn tentatively(&mut self, looped: Inst, counter: Value) -> Step {
        let f = self.source.f;
        let stores = stores(f, looped).into_iter();
        let elements = Vec::from_iter(stores.flat_map(|it| place_and_element(f, it).1).copied());
        let types = [Ty::BOOL].into_iter().chain(f.types(&elements));
        let zeros = types.map(|ty| self.b.constant(ty, 0)).collect();
        let body = &f[f[looped].regions[0]];
        self.bind(&body.params, &[counter]);
        let outcome = self.block(|this, iteration| {
            this.edit.failure = Some(End::Exit(iteration, zeros));
            this.insts(&body.insts)?;
            Ok([this.b.boolean(true)]
                .into_iter()
                .chain(this.values(&elements))
                .collect())
        });
        self.edit.failure = None;
        outcome
    }
}

impl Builder {
    /// False if the wrapped result has overflowed, and for some large products that have not.
    fn surely_fits(&mut self, op: Binary, [a, b]: [Value; 2], result: Value) -> Value {
        if op != Binary::Mul {
            let other = if op == Binary::Add {
                self.binary(Binary::Xor, b, result)
            } else {
                self.binary(Binary::Xor, a, b)
            };
            let changed = self.binary(Binary::Xor, a, result);
            let signs = self.binary(Binary::And, changed, other);
            return self.compare_with(Comparison::Ge, signs, 0);
        }
        let smaller = self.f[a]
            .range
            .magnitude()
            .min(self.f[b].range.magnitude())
            .clamp(1, 1 << 31);
        let mut fits = self.boolean(true);
        let is_first_smaller = self.f[a].range.magnitude() <= self.f[b].range.magnitude();
        for (factor, is_smaller) in [(a, is_first_smaller), (b, !is_first_smaller)] {
            let most = if is_smaller {
                smaller
            } else {
                i128::from(i64::MAX) / smaller
            };
            for (test, bound) in [(Comparison::Le, most), (Comparison::Ge, -most)] {
                let within = self.compare_with(test, factor, bound);
                fits = self.binary(Binary::And, fits, within);
            }
        }
        fits
    }
}
