//! Typed SSA with nested regions.
//!
//! A *value* is a real number, an array or an object. A *region* is a list of instructions and an *end*,
//! which says where control goes next. `If`, `Block` and the loops hold regions, and a value can be
//! used only in the region that defines it and in those nested there. Summing an array reads:
//!
//! ```text
//! v1: i8 = dim 0 v0
//! v7: f8 = for @2 0, v1, 0.0 {(v4: i8, v5: f8)
//!     v6: f8 = load v0, v4
//!     v8: f8 = add v5, v6
//!     next @2 v8
//! }
//! ```
//!
//! Most passes do not edit a function: they [copy](Copier) it through a [`Builder`], which folds
//! what it can. Instructions and values are therefore numbered in the order of the source.

mod alias;
mod arrays;
mod builder;
mod chunks;
mod constant;
mod contents;
mod control;
mod copy;
mod detach;
mod device;
mod flow;
mod fold;
mod guard;
mod interval;
mod location;
mod objects;
mod op;
mod print;
mod rescue;
mod resume;
mod site;
mod verify;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::types::{ArrayType, Dtype};

pub use alias::{Aliases, Origin};
pub use arrays::Axis;
pub use builder::Builder;
pub use chunks::{CHUNK_BITS, Chunks, Iterations, MOST_CHUNKS};
pub use constant::Number;
pub use contents::Contents;
pub use control::{Diverged, Step, Structured};
pub use copy::{Copier, Edit};
pub use detach::Attachments;
pub use device::{DeviceOp, Grid};
pub use flow::Flow;
pub use guard::{Guard, Polynomial};
pub use interval::Interval;
pub use location::{Definition, Location};
pub use objects::{Field, FieldId, Row};
pub use op::{Binary, Op, SUM_BLOCK, SUM_LANES, Schedule, Unary, Walk};
pub use rescue::Cause;
pub use resume::resumable;
pub use site::{Frame, Site};
pub use verify::{Phase, assert_valid};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst(u32);
entity_impl!(Inst, "@");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(u32);
entity_impl!(Region, "region");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "fn");

/// A variable of the module, which is set once, when the module is loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Global(u32);
entity_impl!(Global, "global");

/// An instruction of a unit.
pub type Address = (FunctionId, Inst);

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Never complex: a complex number is two values.
    Real(Dtype),
    Array(ArrayType),
    /// See [`objects`].
    Object,
    /// Memory that one iteration of a loop leaves to the next.
    Scratch,
}

impl Ty {
    pub const BOOL: Self = Self::Real(Dtype::Bool);
    pub const INT: Self = Self::Real(Dtype::I64);

    /// The most precise type that holds both.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Array(a), Self::Array(b)) if (a.dtype, a.rank) == (b.dtype, b.rank) => {
                let layout = a.layout.join(b.layout);
                Some(Self::Array(ArrayType { layout, ..a }))
            }
            _ => (self == other).then_some(self),
        }
    }

    /// How many 8-byte slots are enough for a value.
    pub fn slots(self) -> usize {
        match self {
            Self::Real(_) | Self::Object | Self::Scratch => 1,
            Self::Array(array) => 2 + 2 * array.rank,
        }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// Whether references to its values are counted.
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Array(_) | Self::Object)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    /// The bits of a number. A constant array is a placeholder that is never read.
    Constant(u64),
    Argument,
    /// A parameter of the instruction's region.
    Param(Inst),
    Result(Inst),
}

#[derive(Clone, Debug, Hash)]
pub struct ValueData {
    pub ty: Ty,
    pub def: Def,
    /// What an integer or a boolean can be, wherever it is used.
    pub range: Interval,
}

#[derive(Clone, Debug, Hash)]
pub struct InstData {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub regions: SmallVec<[Region; 2]>,
    /// Present on whatever can fail, prints, or writes to an array of the user's.
    pub site: Option<Site>,
    /// Present only under `debug = true`, and for `pycc explain`.
    pub location: Option<Arc<Location>>,
    /// In the owned phase, what to release if the instruction fails, as far as the next `Try`.
    pub cleanup: Vec<Value>,
}

impl InstData {
    /// The user's expression, if it has a site.
    pub fn span(&self) -> Option<crate::diagnostics::Span> {
        Some(self.site.as_ref()?.frames.first()?.span)
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct RegionData {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub end: End,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub enum End {
    /// Gives the results of the `If` or `Try`, or an element of the `Map`, `Reduce` or `Assign`.
    Yield(Values),
    /// Leaves an enclosing `Block` with its results.
    Exit(Inst, Values),
    /// Starts the next iteration of an enclosing loop.
    Next(Inst, Values),
    Return(Values),
    Raise(Site, Values),
    #[default]
    Unreachable,
}

impl End {
    pub fn values(&self) -> &[Value] {
        match self {
            Self::Yield(values)
            | Self::Exit(_, values)
            | Self::Next(_, values)
            | Self::Return(values)
            | Self::Raise(_, values) => values,
            Self::Unreachable => &[],
        }
    }

    pub fn target(&self) -> Option<Inst> {
        match self {
            Self::Exit(target, _) | Self::Next(target, _) => Some(*target),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Function {
    pub name: String,
    pub body: Region,
    pub results: Vec<Ty>,
    /// Whether the prelude asks for it to be called rather than inlined.
    pub outlined: bool,
    values: PrimaryMap<Value, ValueData>,
    insts: PrimaryMap<Inst, InstData>,
    regions: PrimaryMap<Region, RegionData>,
}

macro_rules! arena {
    ($field:ident: $key:ty => $data:ty) => {
        impl Index<$key> for Function {
            type Output = $data;
            fn index(&self, key: $key) -> &$data {
                &self.$field[key]
            }
        }

        impl IndexMut<$key> for Function {
            fn index_mut(&mut self, key: $key) -> &mut $data {
                &mut self.$field[key]
            }
        }
    };
}
arena!(values: Value => ValueData);
arena!(insts: Inst => InstData);
arena!(regions: Region => RegionData);

impl Function {
    pub fn params(&self) -> &[Value] {
        &self[self.body].params
    }

    pub fn types(&self, values: &[Value]) -> Vec<Ty> {
        values.iter().map(|&value| self[value].ty).collect()
    }

    /// The dtype of a number, or of an array's elements.
    pub fn dtype(&self, value: Value) -> Dtype {
        match self[value].ty {
            Ty::Real(dtype) | Ty::Array(ArrayType { dtype, .. }) => dtype,
            Ty::Object | Ty::Scratch => Dtype::U8,
        }
    }

    pub fn array_type(&self, value: Value) -> ArrayType {
        match self[value].ty {
            Ty::Array(array) => array,
            other => unreachable!("{value} is {other}, not an array"),
        }
    }

    /// The instruction that gives a value as its result.
    pub fn producer(&self, value: Value) -> Option<&InstData> {
        match self[value].def {
            Def::Result(inst) => Some(&self[inst]),
            _ => None,
        }
    }

    /// The operation and operands that give a value.
    pub fn expression(&self, value: Value) -> Option<(&Op, &[Value])> {
        (self.producer(value)).map(|inst| (&inst.op, inst.args.as_slice()))
    }

    /// Whether a value that is used inside an instruction's regions comes from outside them.
    pub fn precedes(&self, value: Value, construct: Inst) -> bool {
        match self[value].def {
            Def::Constant(_) | Def::Argument => true,
            Def::Param(inst) | Def::Result(inst) => inst < construct,
        }
    }

    /// The instructions of a region at every depth, each before those that it holds.
    pub fn walk(&self, region: Region) -> Vec<Inst> {
        let mut found = Vec::new();
        let mut pending: Vec<Inst> = self[region].insts.iter().rev().copied().collect();
        while let Some(inst) = pending.pop() {
            found.push(inst);
            let regions = self[inst].regions.iter().rev();
            pending.extend(regions.flat_map(|&region| self[region].insts.iter().rev()));
        }
        found
    }

    /// What a jump to a construct gives values to.
    pub fn merges(&self, target: Inst) -> &[Value] {
        match self[target].op.repeats() {
            true => self.carried(target),
            false => &self[target].results,
        }
    }

    /// The instructions that one holds, at every depth.
    pub fn inside(&self, inst: Inst) -> Vec<Inst> {
        let regions = self[inst].regions.iter();
        regions.flat_map(|&region| self.walk(region)).collect()
    }

    pub fn all_insts(&self) -> Vec<Inst> {
        self.walk(self.body)
    }

    pub fn all_regions(&self) -> Vec<Region> {
        let insts = self.all_insts().into_iter();
        let nested = insts.flat_map(|inst| self[inst].regions.clone());
        [self.body].into_iter().chain(nested).collect()
    }

    /// Every place that raises, prints, or passes on an error.
    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        let insts = self.all_insts().into_iter().map(|inst| &self[inst]);
        let failing = insts.filter(|inst| inst.op.may_fail() || matches!(inst.op, Op::Routine(_)));
        let raising =
            (self.all_regions().into_iter()).filter_map(|region| match &self[region].end {
                End::Raise(site, _) => Some(site),
                _ => None,
            });
        failing.flat_map(|inst| &inst.site).chain(raising)
    }

    /// A new constant `False`.
    pub fn falsehood(&mut self) -> Value {
        let (ty, def, range) = (Ty::BOOL, Def::Constant(0), Interval::exactly(0));
        self.values.push(ValueData { ty, def, range })
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        (self.all_insts().into_iter()).filter_map(|inst| match self[inst].op {
            Op::Call(callee) | Op::Twinned(_, callee) => Some(callee),
            _ => None,
        })
    }

    /// Gives an instruction one more result.
    pub fn add_result(&mut self, inst: Inst, ty: Ty) -> Value {
        let (def, range) = (Def::Result(inst), Interval::of(ty));
        let value = self.values.push(ValueData { ty, def, range });
        self[inst].results.push(value);
        value
    }

    /// An instruction without results, which is in no region yet.
    pub fn create(&mut self, op: Op, args: &[Value]) -> Inst {
        self.insts.push(InstData {
            op,
            args: args.into(),
            results: Values::new(),
            regions: SmallVec::new(),
            site: None,
            location: None,
            cleanup: Vec::new(),
        })
    }
}

/// An entry point, and every function that it reaches. It is optimised and compiled on its own.
#[derive(Clone, Debug, Hash)]
pub struct Unit {
    pub entry: FunctionId,
    pub functions: std::collections::BTreeMap<FunctionId, Function>,
}

impl Unit {
    pub fn new<'a>(entry: FunctionId, find: impl Fn(FunctionId) -> &'a Function) -> Self {
        let ids = reachable([entry], &find).into_iter();
        let functions = ids.map(|id| (id, find(id).clone())).collect();
        Self { entry, functions }
    }

    pub fn is_recursive(&self, id: FunctionId) -> bool {
        let find = |id| &self.functions[&id];
        reachable(find(id).callees(), &find).contains(&id)
    }

    /// These functions, and all that they call.
    pub fn reached_from(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> impl Iterator<Item = &Function> {
        let find = |id| &self.functions[&id];
        reachable(roots, &find).into_iter().map(find)
    }

    /// Every function, each after those that it calls unless they call it back.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        let (mut order, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut pending = vec![(self.entry, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                order.push(id);
            } else if seen.insert(id) {
                pending.push((id, true));
                pending.extend(self.functions[&id].callees().map(|callee| (callee, false)));
            }
        }
        order
    }

    /// The instructions of all its functions.
    pub fn insts(&self) -> impl Iterator<Item = (&Function, Inst)> {
        (self.functions.values()).flat_map(|f| f.all_insts().into_iter().map(move |inst| (f, inst)))
    }

    pub fn drop_unreachable(&mut self) {
        let kept = reachable([self.entry], &|id| &self.functions[&id]);
        self.functions.retain(|id, _| kept.contains(id));
    }
}

fn reachable<'a>(
    roots: impl IntoIterator<Item = FunctionId>,
    find: &impl Fn(FunctionId) -> &'a Function,
) -> rustc_hash::FxHashSet<FunctionId> {
    let mut found = rustc_hash::FxHashSet::default();
    let mut pending: Vec<_> = roots.into_iter().collect();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(find(id).callees());
        }
    }
    found
}
