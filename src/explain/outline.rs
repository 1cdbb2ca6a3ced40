//! The instructions of a unit, each with the user's text that it stands for and the way to it.

use rustc_hash::FxHashSet;

use crate::diagnostics::Span;
use crate::ir::{
    Address, Binary, End, Function, FunctionId, Inst, InstData, Op, Region, Schedule, Site, Ty,
    Unit, Value,
};
use crate::lower::inner_loops;

/// What is around an instruction, also in the functions that call its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Path {
    /// The innermost loop.
    pub looped: Option<Span>,
    /// Whether that is a `Map`, an `Assign` or a `Reduce`.
    pub is_elementwise: bool,
    /// Whether it holds other loops.
    pub is_outer: bool,
    /// Whether it is under a branch inside that loop.
    pub is_conditional: bool,
    pub is_threaded: bool,
    /// The loop whose iterations run in lanes.
    pub strips: Option<Span>,
    pub spare: Option<Spare>,
}

/// Why some code is there although it seldom runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spare {
    /// The test before this nest has failed.
    Unguarded(Span),
    /// A loop without branches has found that some check fails.
    Repeated,
    /// It is for the first or last few iterations of a loop, or for arrays that overlap.
    Aside,
    /// An assignment's operands overlap its target.
    Overlap,
    /// A ufunc's call is short, or its elements depend on each other.
    InOrder,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub f: &'a Function,
    pub at: Address,
    /// In the library's code, this is the user's call.
    pub span: Span,
    pub path: Path,
}

impl<'a> Item<'a> {
    pub fn data(&self) -> &'a InstData {
        &self.f[self.at.1]
    }

    pub fn op(&self) -> &'a Op {
        &self.data().op
    }
}

/// A function that is called from several places is listed for each.
pub struct Outline<'a> {
    pub items: Vec<Item<'a>>,
    pub raises: Vec<(&'a Site, Path)>,
    unit: &'a Unit,
    /// Stands for a loop of the entry point around the user's function, as a ufunc has.
    defined: Span,
    visited: FxHashSet<(FunctionId, Option<Span>, Path)>,
}

pub fn span_of(data: &InstData) -> Option<Span> {
    data.location.as_ref()?.span
}

impl<'a> Outline<'a> {
    pub fn new(unit: &'a Unit, defined: Span) -> Self {
        let mut outline = Self {
            items: Vec::new(),
            raises: Vec::new(),
            unit,
            defined,
            visited: FxHashSet::default(),
        };
        outline.function(unit.entry, None, Path::default());
        outline
    }

    fn function(&mut self, id: FunctionId, call: Option<Span>, path: Path) {
        if self.visited.insert((id, call, path)) {
            self.region(id, self.unit.functions[&id].body, call, path);
        }
    }

    fn region(&mut self, id: FunctionId, region: Region, call: Option<Span>, path: Path) {
        let f = &self.unit.functions[&id];
        for &inst in &f[region].insts {
            let drives = || f[inst].op.repeats() && is_users(f, f.inside(inst));
            let span = span_of(&f[inst]).or(call);
            let span = span.or_else(|| drives().then_some(self.defined));
            let at = (id, inst);
            let is_in_order = call.is_none() && path.strips.is_none() && is_ordered_driver(f, inst);
            let spare = path.spare.or(is_in_order.then_some(Spare::InOrder));
            let path = Path { spare, ..path };
            self.items
                .extend(span.map(|span| Item { f, at, span, path }));
            for (arm, &nested) in f[inst].regions.iter().enumerate() {
                self.region(id, nested, call, path.into_region(f, inst, arm, span));
            }
            if let Op::Call(callee) = f[inst].op
                && !is_container_code(&self.unit.functions[&callee])
            {
                self.function(callee, span, path);
            }
        }
        if let End::Raise(site, _) = &f[region].end {
            self.raises.push((site, path));
        }
    }
}

fn is_users(f: &Function, insts: Vec<Inst>) -> bool {
    insts.into_iter().any(|inst| f[inst].location.is_some())
}

/// Whether it is a loop around the user's function, beside a faster one.
fn is_ordered_driver(f: &Function, inst: Inst) -> bool {
    let drives = |it: Inst, schedule| {
        f[it].op == Op::For(schedule) && f[it].location.is_none() && is_users(f, f.inside(it))
    };
    let is_fast =
        |it: Inst| drives(it, Schedule::Independent) || f[it].op == Op::For(Schedule::Lanes);
    let has_faster = |all: Vec<Inst>| all.into_iter().any(is_fast);
    let is_slow = drives(inst, Schedule::Ordered) || drives(inst, Schedule::Fallback);
    is_slow && !has_faster(f.inside(inst)) && has_faster(f.all_insts())
}

/// The inner workings of dicts and their kin would bury what there is to say of a line.
pub fn is_container_code(f: &Function) -> bool {
    f.types(f.params()).contains(&Ty::Object) && !is_users(f, f.all_insts())
}

impl Path {
    fn into_region(mut self, f: &Function, holder: Inst, arm: usize, span: Option<Span>) -> Self {
        let data = &f[holder];
        if data.op.repeats() {
            (self.looped, self.is_conditional) = (span.or(self.looped), false);
            self.is_elementwise = data.op.is_elementwise();
            self.is_outer = !inner_loops(f, holder).is_empty();
            self.is_threaded |= data.op.is_parallel();
            if data.op == Op::For(Schedule::Fallback) {
                let is_repeated = self.strips.is_some() && self.strips == span;
                self.spare = self.spare.or(Some(if is_repeated {
                    Spare::Repeated
                } else {
                    Spare::Aside
                }));
            }
            self.strips = span.filter(|_| is_in_strips(f, holder)).or(self.strips);
        } else if data.op == Op::If {
            let spare = match (f.producer(data.args[0]).map(|it| &it.op), arm) {
                (Some(Op::Guard(_)), 1) => span.map(Spare::Unguarded),
                (Some(Op::Guard(_)), _) => return self,
                (_, 0) if is_overlap(f, data.args[0]) => Some(Spare::Overlap),
                _ => None,
            };
            (self.spare, self.is_conditional) = (self.spare.or(spare), true);
        }
        self
    }
}

fn is_overlap(f: &Function, condition: Value) -> bool {
    match f.expression(condition) {
        Some((Op::Conflicts { .. }, _)) => true,
        Some((Op::Binary(Binary::Or), parts)) => parts.iter().all(|&it| is_overlap(f, it)),
        Some((Op::Binary(Binary::And), &[can_meet, test])) => {
            is_overlap(f, test) && !is_overlap(f, can_meet)
        }
        _ => false,
    }
}

/// The loop over lanes that does most, among those that an instruction holds.
pub fn busiest_lanes(f: &Function, holder: Inst) -> Option<Inst> {
    let lanes = f
        .inside(holder)
        .into_iter()
        .filter(|&it| f[it].op == Op::For(Schedule::Lanes));
    let depth = |lanes: Inst| {
        f.inside(holder)
            .iter()
            .filter(|&&it| f[it].op.repeats() && f.inside(it).contains(&lanes))
            .count()
    };
    lanes.max_by_key(|&it| (depth(it), f.inside(it).len()))
}

/// Whether a loop goes over strips, each in lanes or else in the original loop.
pub fn is_in_strips(f: &Function, looped: Inst) -> bool {
    let blocks = f[f[looped].regions[0]]
        .insts
        .iter()
        .filter(|&&it| f[it].op == Op::Block);
    blocks.map(|&it| &f[f[it].regions[0]].insts).any(|held| {
        let has_lanes = |&it: &Inst| f[it].op == Op::Block && busiest_lanes(f, it).is_some();
        held.iter().any(has_lanes)
            && held
                .iter()
                .any(|&it| f[it].op == Op::For(Schedule::Fallback))
    })
}
