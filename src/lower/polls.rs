//! Lets long calls notice Ctrl-C, and deep ones the end of the stack.
//!
//! A loop that could vectorise never polls. Its iterations are counted before it starts; and if no
//! array limits their number, it runs in strips, with a poll before each.

use super::loops::{is_innermost, is_loop};
use crate::ir::{
    Binary, Copier, Def, Edit, Function, Inst, Op, Schedule, Site, Step, Structured, Value, Values,
};
use crate::rewrite::{Context, Rewrite};
use crate::types::{Comparison, Exception};

const STRIP: i64 = 1 << 20;

/// An innermost loop of at most this many iterations counts as part of the code around it.
const NEGLIGIBLE: i128 = 64;

pub struct AddPolls;

pub struct Polls {
    recursive: bool,
    /// Whether the code that is being copied may run many times in one call of the export.
    repeated: bool,
}

impl Rewrite for AddPolls {
    const NAME: &'static str = "add-polls";
    const NEEDED_BECAUSE: Option<&'static str> = Some("deep recursion would overflow the stack");
    type Match = Polls;

    fn find(f: &Function, context: &Context) -> Option<Polls> {
        let recursive = context.unit.is_recursive(context.current);
        let repeated = context.current != context.unit.entry;
        let takes_time = |&inst: &Inst| f[inst].op.repeats() || is_bulk(&f[inst].op);
        (recursive || f.all_insts().iter().any(takes_time)).then_some(Polls {
            recursive,
            repeated,
        })
    }

    fn apply(f: &mut Function, polls: Polls, _: &Context) {
        *f = Copier::run(f, polls);
    }
}

impl Edit<'_> for Polls {
    fn inst(copier: &mut Copier<'_, Self>, inst: Inst) -> Step {
        let f = copier.source.f;
        match f[inst].op {
            Op::Call(_) if copier.edit.recursive => {
                let site = place(f, inst).raising(
                    Exception::RecursionError,
                    "maximum recursion depth exceeded",
                );
                copier.b.emit(Op::CheckStack, &[], &[], Some(&site));
                let one = copier.b.int(1);
                copier.poll(one, inst);
            }
            ref op if is_bulk(op) => {
                let (results, mut work) = (copier.copy(inst)?, copier.b.int(0));
                for &value in copier.args(inst).iter().chain(&results) {
                    if copier.b.f[value].ty.is_array() {
                        let shape = copier.b.shape(value);
                        let size = copier.b.product(&shape);
                        work = copier.b.binary(Binary::Max, work, size);
                    }
                }
                copier.poll(work, inst);
                return Ok(results);
            }
            Op::For(schedule) if is_innermost(f, inst) => return copier.innermost(inst, schedule),
            _ if is_loop(f, inst) => {
                let outside = std::mem::replace(&mut copier.edit.repeated, true);
                let results = copier.copy(inst);
                copier.edit.repeated = outside;
                return results;
            }
            _ => {}
        }
        copier.copy(inst)
    }

    fn iteration(copier: &mut Copier<'_, Self>, looped: Inst) {
        let f = copier.source.f;
        let mut body = f[f[looped].regions[0]].insts.iter();
        let polls_anyway = |&inner: &Inst| {
            is_innermost(f, inner) && most_trips(f, inner) > NEGLIGIBLE && is_limited(f, inner)
        };
        let is_counted = f[looped].op != Op::Loop && body.any(polls_anyway);
        if is_loop(f, looped) && !is_innermost(f, looped) && !is_counted {
            let one = copier.b.int(1);
            copier.poll(one, looped);
        }
    }
}

fn most_trips(f: &Function, looped: Inst) -> i128 {
    f[f[looped].args[1]].range.high - f[f[looped].args[0]].range.low
}

/// Whether a counted loop is short, or no longer than some array.
fn is_limited(f: &Function, looped: Inst) -> bool {
    let (start, stop) = (f[looped].args[0], f[looped].args[1]);
    most_trips(f, looped) <= STRIP.into()
        || (f[start].range.low >= -i128::from(STRIP) && is_length(f, stop, 8))
        || walks_an_array(f, looped)
}

/// Whether a number is at most the length of an array, give or take a little.
fn is_length(f: &Function, number: Value, depth: usize) -> bool {
    let of = |operand| depth > 0 && is_length(f, operand, depth - 1);
    match (f[number].def, f.expression(number)) {
        _ if f[number].range.high <= STRIP.into() => true,
        (Def::Param(looped), _) => {
            f[looped].op != Op::Loop
                && !f.carried(looped).contains(&number)
                && of(f[looped].args[1])
        }
        (_, Some((Op::Dim(_), _))) => true,
        (_, Some((Op::Binary(Binary::Min), &[a, b]))) => of(a) || of(b),
        (
            _,
            Some((Op::Exact(Binary::Add) | Op::Binary(Binary::Max) | Op::Broadcast, &[a, b, ..])),
        ) => of(a) && of(b),
        (_, Some((Op::Exact(Binary::Sub), &[a, b]))) => of(a) && f[b].range.low >= 0,
        _ => false,
    }
}

/// The first line of the user's that an instruction or its regions name.
fn place(f: &Function, inst: Inst) -> Site {
    let mut sites = [inst]
        .into_iter()
        .chain(f.inside(inst))
        .filter_map(|inst| f[inst].site.as_ref());
    let frames = sites
        .find(|site| !site.frames.is_empty())
        .map(|site| site.frames.clone());
    Site {
        frames: frames.unwrap_or_default(),
        exception: None,
        text: [].into(),
    }
}

/// Whether an operation goes over whole arrays, in no loop of this function's.
fn is_bulk(op: &Op) -> bool {
    matches!(
        op,
        Op::Runtime(_) | Op::Alloc { zeroed: true } | Op::Reuse { zeroed: true }
    )
}

/// Whether every iteration moves on to another element of some array.
fn walks_an_array(f: &Function, looped: Inst) -> bool {
    let body = &f[f[looped].regions[0]];
    let mut moving = vec![body.params[0]];
    body.insts.iter().map(|&inst| &f[inst]).any(|inst| {
        let moves = inst.args.iter().any(|arg| moving.contains(arg));
        let is_step = matches!(
            inst.op,
            Op::Index
                | Op::RangeItem
                | Op::Exact(_)
                | Op::Checked(_)
                | Op::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Stretch)
        );
        moving.extend(inst.results.iter().filter(|_| moves && is_step));
        let index = || &inst.args[1..=f.array_type(inst.args[0]).rank];
        moves
            && matches!(inst.op, Op::Load | Op::Store)
            && index().iter().any(|it| moving.contains(it))
    })
}

impl Copier<'_, Polls> {
    fn poll(&mut self, work: Value, inst: Inst) {
        self.b
            .emit(Op::Poll, &[work], &[], Some(&place(self.source.f, inst)));
    }

    fn innermost(&mut self, inst: Inst, schedule: Schedule) -> Step {
        let (f, args) = (self.source.f, self.args(inst));
        if is_limited(f, inst) {
            if self.edit.repeated && most_trips(f, inst) > NEGLIGIBLE {
                let end = self.b.binary(Binary::Max, args[0], args[1]);
                let trips = self.b.binary(Binary::Sub, end, args[0]);
                let one = self.b.int(1);
                let work = self.b.binary(Binary::Add, trips, one);
                self.poll(work, inst);
            }
            return self.copy(inst);
        }
        let (stop, state) = (args[1], [&args[..1], &args[2..]].concat());
        let types = [f.types(&f[inst].args[..1]), f.types(f.carried(inst))].concat();
        self.block(|this, done| {
            Err(this.repeat(&state, &types, |this, _, state| {
                let (b, start) = (&mut this.b, state[0]);
                let is_done = b.compare(Comparison::Ge, start, stop);
                b.exit_if(is_done, done, &state[1..])?;
                let last_start = b.int(i64::MAX - STRIP);
                let safe_start = b.binary(Binary::Min, start, last_start);
                let full = b.offset(safe_start, STRIP);
                let end = b.binary(Binary::Min, full, stop);
                let trips = b.exact(Binary::Sub, end, start);
                this.poll(trips, inst);
                let carried = this.counted(inst, schedule, &[&[start, end], &state[1..]].concat());
                Ok([end].into_iter().chain(carried).collect::<Values>())
            }))
        })
    }
}
