//! Appends instructions to a function, folding them and reusing equal ones on the way.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{
    Binary, Def, DeviceOp, End, FieldId, Function, Inst, Interval, Location, Number, Op, Region,
    RegionData, Site, Ty, Unary, Value, ValueData, Values,
};
use crate::types::{Comparison, Dtype};

/// How far into a condition its parts are learnt. That of a union grows with every statement.
const DEEPEST_ASSUMPTION: usize = 64;

/// What makes two instructions interchangeable.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    args: Values,
    ty: Option<Ty>,
    memory: usize,
}

/// A region that is being built, and what has been learnt in it.
struct Scope {
    region: Region,
    keys: Vec<Key>,
    conditions: Vec<Value>,
}

pub struct Builder {
    pub f: Function,
    /// The site of the loops that are built, which a traceback shows after Ctrl-C.
    pub loop_site: Option<Site>,
    /// That of the instructions that are built.
    pub location: Option<Arc<Location>>,
    scopes: Vec<Scope>,
    constants: FxHashMap<(Ty, u64), Value>,
    available: FxHashMap<Key, Values>,
    conditions: FxHashMap<Value, bool>,
    /// Changes whenever memory may have, so that an earlier load is not reused.
    memory: usize,
    /// The same for each field, and under `None` for all.
    fields: FxHashMap<Option<FieldId>, usize>,
    /// Lengths of arrays that come through a merge, where every path agrees.
    pub(super) merged_dims: FxHashMap<(Value, usize), Value>,
    /// The regions that leave each `Block`.
    pub(super) exits: FxHashMap<Inst, Vec<Region>>,
}

impl Builder {
    pub fn new(name: String, params: &[Ty]) -> Self {
        let mut regions = PrimaryMap::new();
        let body = regions.push(RegionData::default());
        let mut builder = Self {
            f: Function {
                name,
                body,
                results: Vec::new(),
                outlined: false,
                values: PrimaryMap::new(),
                insts: PrimaryMap::new(),
                regions,
            },
            loop_site: None,
            location: None,
            scopes: Vec::new(),
            constants: FxHashMap::default(),
            available: FxHashMap::default(),
            conditions: FxHashMap::default(),
            memory: 1,
            fields: FxHashMap::default(),
            merged_dims: FxHashMap::default(),
            exits: FxHashMap::default(),
        };
        builder.f[body].params = builder.define(params, Def::Argument);
        builder.reopen(body);
        builder
    }

    /// How many instructions have been made, including those that were abandoned.
    pub fn size(&self) -> usize {
        self.f.insts.len()
    }

    fn define(&mut self, types: &[Ty], def: Def) -> Values {
        let value = |&ty| {
            let range = Interval::of(ty);
            self.f.values.push(ValueData { ty, def, range })
        };
        types.iter().map(value).collect()
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Value {
        if let Some(&value) = self.constants.get(&(ty, bits)) {
            return value;
        }
        let value = self.define(&[ty], Def::Constant(bits))[0];
        if let Some(exact) = self.f.integer(value) {
            self.f[value].range = Interval::exactly(exact);
        }
        self.constants.insert((ty, bits), value);
        value
    }

    pub fn number(&mut self, dtype: Dtype, number: Number) -> Value {
        self.constant(Ty::Real(dtype), number.to_bits(dtype))
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.constant(Ty::INT, value as u64)
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.constant(Ty::BOOL, value.into())
    }

    /// The number of an instruction that holds regions, which come first.
    pub fn reserve(&mut self) -> Inst {
        let inst = self.f.create(Op::Block, &[]);
        self.f[inst].location = self.location.clone();
        inst
    }

    pub fn open(&mut self) -> Region {
        let region = self.f.regions.push(RegionData::default());
        self.reopen(region);
        region
    }

    /// Opens a region that runs many times, and gives its parameters.
    pub fn open_repeated(&mut self, owner: Inst, params: &[Ty]) -> Values {
        self.memory += 1;
        self.change_field(None);
        self.f[owner].site = self.loop_site.clone();
        let (region, params) = (self.open(), self.define(params, Def::Param(owner)));
        self.f[region].params = params.clone();
        params
    }

    /// Continues at the end of a region, wherever it is.
    pub fn reopen(&mut self, region: Region) {
        self.scopes.push(Scope {
            region,
            keys: Vec::new(),
            conditions: Vec::new(),
        });
    }

    pub fn close(&mut self) -> Region {
        let scope = self.scopes.pop().expect("a region is open");
        for key in &scope.keys {
            self.available.remove(key);
        }
        for condition in &scope.conditions {
            self.conditions.remove(condition);
        }
        scope.region
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a region is open")
    }

    pub fn region(&mut self) -> Region {
        self.scope().region
    }

    pub fn set_end(&mut self, end: End) {
        let region = self.region();
        if let End::Exit(block, _) = end {
            self.exits.entry(block).or_default().push(region);
        }
        self.f[region].end = end;
    }

    /// Moves the instructions of a closed region to the end of the open one.
    pub fn splice(&mut self, region: Region) {
        for inst in std::mem::take(&mut self.f[region].insts) {
            self.append(inst, false);
        }
    }

    fn key(&self, op: &Op, args: &[Value], ty: Option<Ty>) -> Option<Key> {
        let (args, memory) = match op {
            Op::Load => (args, self.memory),
            Op::Get(field) => {
                let changes = [None, Some(field.id)].map(|it| self.fields.get(&it));
                (args, 1 + changes.into_iter().flatten().sum::<usize>())
            }
            Op::Broadcast => (&args[..2], 0),
            Op::Check => return None,
            _ if op.is_pure() || op.is_check() => (args, 0),
            _ => return None,
        };
        Some(Key {
            op: op.clone(),
            args: args.into(),
            ty,
            memory,
        })
    }

    fn change_field(&mut self, field: Option<FieldId>) {
        *self.fields.entry(field).or_default() += 1;
    }

    fn append(&mut self, inst: Inst, fresh: bool) {
        let region = self.region();
        self.f[region].insts.push(inst);
        let data = &self.f[inst];
        let ty = data.results.first().map(|&result| self.f[result].ty);
        let key = self.key(&data.op, &data.args, ty);
        if data.op == Op::Check {
            self.assume(data.args[0], true);
        } else if let Op::Set(field) = &data.op {
            self.change_field(Some(field.id));
        } else if data.op.writes_first() {
            self.memory += 1;
            if data.op == Op::Store && fresh {
                self.remember_stored(inst);
            }
        } else if matches!(
            data.op,
            Op::Suspend | Op::Call(_) | Op::Print | Op::Device(DeviceOp::Barrier)
        ) {
            self.memory += 1;
            self.change_field(None);
        } else if let Some(key) = key
            && (fresh || key.memory == 0)
            && !self.available.contains_key(&key)
        {
            self.available.insert(key.clone(), data.results.clone());
            self.scope().keys.push(key);
        }
    }

    /// A load that comes before the next write gives what a store has stored.
    fn remember_stored(&mut self, store: Inst) {
        let args = &self.f[store].args;
        let (place, element) = args.split_at(1 + self.f.array_type(args[0]).rank);
        if let Some(key) = self.key(&Op::Load, place, Some(self.f[element[0]].ty)) {
            self.available.insert(key.clone(), element.into());
            self.scope().keys.push(key);
        }
    }

    /// Completes a reserved instruction and appends it.
    pub fn place(
        &mut self,
        inst: Inst,
        op: Op,
        args: &[Value],
        regions: &[Region],
        results: &[Ty],
    ) -> Values {
        let results = self.define(results, Def::Result(inst));
        let data = &mut self.f[inst];
        (data.op, data.args, data.regions) = (op, args.into(), regions.into());
        data.results = results.clone();
        self.append(inst, true);
        results
    }

    /// Any instruction that holds no region.
    pub fn emit(&mut self, op: Op, args: &[Value], types: &[Ty], site: Option<&Site>) -> Values {
        let ty = types.first().copied();
        let known = self.fold(&op, args, ty, site).or_else(|| {
            let key = self.key(&op, args, ty)?;
            self.available.get(&key).cloned()
        });
        if let Some(results) = known {
            return results;
        }
        let range = ty.map(|ty| Interval::of_result(&self.f, &op, args, ty));
        if let (Some(ty), Some(only)) = (ty, range.and_then(Interval::single))
            && op.is_pure()
            && let Ty::Real(dtype) = ty
        {
            return [self.number(dtype, Number::Int(only))][..].into();
        }
        let inst = self.reserve();
        self.f[inst].site = site.cloned();
        let results = self.place(inst, op, args, &[], types);
        if let Some(range) = range {
            self.f[results[0]].range = range;
        }
        results
    }

    /// Records what a condition is from here to the end of the region.
    pub fn assume(&mut self, condition: Value, truth: bool) {
        self.assume_within(DEEPEST_ASSUMPTION, condition, truth);
    }

    fn assume_within(&mut self, depth: usize, condition: Value, truth: bool) {
        if depth == 0 || self.truth(condition).is_some() {
            return;
        }
        self.conditions.insert(condition, truth);
        self.scope().conditions.push(condition);
        match (self.f.expression(condition), truth) {
            (Some((Op::Unary(Unary::Not), &[opposite])), _) => {
                self.assume_within(depth - 1, opposite, !truth)
            }
            (Some((Op::Binary(Binary::And), &[a, b])), true)
            | (Some((Op::Binary(Binary::Or), &[a, b])), false) => {
                self.assume_within(depth - 1, a, truth);
                self.assume_within(depth - 1, b, truth);
            }
            _ => {}
        }
    }

    /// What has been assumed since the region was opened.
    pub(super) fn assumptions(&self) -> Vec<(Value, bool)> {
        let conditions = self.scopes.last().into_iter().flat_map(|it| &it.conditions);
        conditions.map(|it| (*it, self.conditions[it])).collect()
    }

    /// What a condition is known to be here.
    pub fn truth(&self, condition: Value) -> Option<bool> {
        let constant = self.f.bits(condition).map(|bits| bits != 0);
        constant.or_else(|| self.conditions.get(&condition).copied())
    }

    pub fn pure(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.emit(op, args, &[ty], None)[0]
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        self.pure(Op::Unary(op), &[a], self.f[a].ty)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.unary(Unary::Not, condition)
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.pure(Op::Binary(op), &[a, b], self.f[a].ty)
    }

    pub fn exact(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.pure(Op::Exact(op), &[a, b], Ty::INT)
    }

    /// Adds a constant, where that cannot overflow.
    pub fn offset(&mut self, a: Value, by: i64) -> Value {
        let by = self.int(by);
        self.exact(Binary::Add, a, by)
    }

    pub fn compare(&mut self, test: Comparison, a: Value, b: Value) -> Value {
        self.pure(Op::Compare(test), &[a, b], Ty::BOOL)
    }

    /// Compares with a constant, which the value's dtype holds.
    pub fn compare_with(&mut self, test: Comparison, a: Value, b: i128) -> Value {
        let b = self.number(self.f.dtype(a), Number::Int(b));
        self.compare(test, a, b)
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.pure(Op::Select, &[condition, a, b], self.f[a].ty)
    }

    pub fn cast(&mut self, a: Value, to: Dtype) -> Value {
        self.pure(Op::Cast, &[a], Ty::Real(to))
    }

    pub fn check(&mut self, condition: Value, site: &Site, message: &[Value]) {
        let args = [&[condition], message].concat();
        self.emit(Op::Check, &args, &[], Some(site));
    }
}
