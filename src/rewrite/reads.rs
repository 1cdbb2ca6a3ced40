//! Reads fields before a loop that does not write them.
//!
//! In `for j in range(n): rows[i][j] = self.a[j]`, the row, the array and their lengths are then
//! ordinary values from outside the loop, whose checks can be removed. A read may depend on a check,
//! as that of `rows[i]` does. The check is then tested first, and the original loop runs if it fails.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Rewrite};
use crate::ir::{
    Binary, Builder, Copier, Edit, End, Field, Function, Inst, Op, Schedule, Step, Structured,
    Unary, Value, Values,
};
use crate::types::Comparison;

/// A loop of more instructions is not copied.
const LARGEST_LOOP: usize = 1000;

pub struct HoistReads;

#[derive(Default)]
pub struct Reads {
    /// What goes before each loop.
    moves: FxHashMap<Inst, Vec<Inst>>,
    /// Inside such a loop, what has been read.
    known: FxHashMap<(Field, Values), Value>,
}

impl Rewrite for HoistReads {
    const NAME: &'static str = "hoist-reads";
    type Match = Reads;

    fn find(f: &Function, _: &Context) -> Option<Reads> {
        let loops = f.all_insts().into_iter();
        let loops =
            loops.filter(|&inst| matches!(f[inst].op, Op::For(_)) && !f[inst].op.is_parallel());
        let moves: FxHashMap<_, _> = loops
            .filter_map(|it| Some((it, unchanging(f, it)?)))
            .collect();
        (!moves.is_empty()).then(|| Reads {
            moves,
            ..Reads::default()
        })
    }

    fn apply(f: &mut Function, reads: Reads, _: &Context) {
        *f = Copier::run(f, reads);
    }
}

/// What every iteration does alike before it can leave, up to the last read among that.
fn unchanging(f: &Function, looped: Inst) -> Option<Vec<Inst>> {
    let body = &f[f[looped].regions[0]].insts;
    let is_read = |inst: &Inst| matches!(f[*inst].op, Op::Get(_));
    let inside = body.iter().any(is_read).then(|| f.inside(looped))?;
    if inside.len() > LARGEST_LOOP || inside.iter().any(|&it| f.calls_with_objects(it)) {
        return None;
    }
    let written = FxHashSet::from_iter(inside.iter().filter_map(|&inst| match &f[inst].op {
        Op::Set(field) => Some(field.id),
        _ => None,
    }));
    let may_leave = |inst: Inst| {
        let holders = f.inside(inst).into_iter().chain([inst]);
        holders
            .flat_map(|it| &f[it].regions)
            .any(|&region| match f[region].end {
                End::Yield(_) => false,
                ref end => end.target().is_none_or(|target| target < inst),
            })
    };
    let (mut moved, mut values) = (Vec::new(), FxHashSet::<Value>::default());
    for &inst in body.iter().take_while(|&&inst| !may_leave(inst)) {
        let data = &f[inst];
        let operands = match &data.op {
            Op::Get(field) if !written.contains(&field.id) => &data.args[..],
            Op::Check => &data.args[..1],
            Op::Index | Op::Checked(_) => &data.args,
            op if op.is_pure() => &data.args,
            _ => continue,
        };
        if (operands.iter()).all(|it| values.contains(it) || f.precedes(*it, looped)) {
            moved.push(inst);
            values.extend(&data.results);
        }
    }
    moved.truncate(moved.iter().rposition(is_read)? + 1);
    // With a second copy of each loop in a nest, the innermost would have many.
    let needs_copy = moved.iter().any(|&inst| f[inst].op.is_check());
    let is_nest = inside
        .iter()
        .any(|&it| matches!(f[it].op, Op::For(_) | Op::Loop));
    (!(needs_copy && is_nest)).then_some(moved)
}

/// True only if a check passes.
fn passes(b: &mut Builder, op: &Op, args: &[Value]) -> Value {
    // Each operand that is tested, and the magnitude that it stays below.
    let limits = match *op {
        Op::Index => vec![(args[0], args[1])],
        Op::Checked(op) => {
            let limit = b.int(if op == Binary::Mul { 1 << 31 } else { 1 << 62 });
            vec![(args[0], limit), (args[1], limit)]
        }
        _ => return args[0],
    };
    (limits.into_iter()).fold(b.boolean(true), |holds, (value, limit)| {
        let least = b.unary(Unary::Neg, limit);
        let tests = [(Comparison::Ge, least), (Comparison::Lt, limit)];
        tests.into_iter().fold(holds, |holds, (test, bound)| {
            let fits = b.compare(test, value, bound);
            b.binary(Binary::And, holds, fits)
        })
    })
}

impl Edit<'_> for Reads {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let (f, data) = (copier.source.f, &copier.source.f[inst]);
        if let Op::Get(field) = &data.op {
            let key = (field.clone(), copier.args(inst));
            if let Some(&value) = copier.edit.known.get(&key) {
                return Ok([value][..].into());
            }
        }
        let Some(moved) = copier.edit.moves.get(&inst).cloned() else {
            return copier.copy(inst);
        };
        let args = copier.args(inst);
        copier.block(|this, done| {
            this.block(|this, unusual| {
                let outer = this.edit.known.clone();
                let results = this
                    .hoisted(&moved, &args, unusual)
                    .and_then(|()| this.copy(inst));
                this.edit.known = outer;
                Err(this.b.end(End::Exit(done, results?)))
            })?;
            Ok(match moved.iter().any(|&it| f[it].op.is_check()) {
                true => this.counted(inst, Schedule::Fallback, &args),
                false => args[2..].into(),
            })
        })
    }
}

impl Copier<'_, Reads> {
    /// Leaves the block `unusual` if the loop does not run, or if a check fails.
    fn hoisted(&mut self, moved: &[Inst], bounds: &[Value], unusual: Inst) -> Step<()> {
        let f = self.source.f;
        let is_empty = self.b.compare(Comparison::Ge, bounds[0], bounds[1]);
        self.b.exit_if(is_empty, unusual, &[])?;
        for &inst in moved {
            let data = &f[inst];
            if data.op.is_check() {
                let operands = if data.op == Op::Check {
                    &data.args[..1]
                } else {
                    &data.args
                };
                let args = self.values(operands);
                let holds = passes(&mut self.b, &data.op, &args);
                let fails = self.b.not(holds);
                self.b.exit_if(fails, unusual, &[])?;
            }
            if data.op != Op::Check {
                let results = Reads::inst(self, inst)?;
                self.bind(&data.results, &results);
                if let Op::Get(field) = &data.op {
                    let key = (field.clone(), self.args(inst));
                    self.edit.known.insert(key, results[0]);
                }
            }
        }
        Ok(())
    }
}
