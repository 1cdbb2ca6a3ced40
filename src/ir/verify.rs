//! Checks the invariants of a unit:
//!
//! - A value is defined once, and is used after that, in the same region or one nested in it.
//! - An instruction is in one region, and has the operands, results and regions of its operation.
//! - `Exit` names an enclosing `Block`, and `Next` an enclosing loop, in the same element region
//!   and the same parallel loop.
//! - `Yield` ends only a region of an `If`, a `Map`, a `Reduce` or an `Assign`, or a `Try`'s first.
//! - What flows into a merge, a call or a return has the type expected there, or a stricter layout.
//! - Whatever may fail has a site.
//! - Each operation belongs to the unit's phase.

use rustc_hash::FxHashSet;

use super::{DeviceOp, End, Function, Inst, Op, Region, Ty, Unit, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Whole-array operations are allowed.
    Array,
    /// Only loops, loads and stores.
    Loop,
    /// References are counted.
    Owned,
}

type Verdict = Result<(), String>;

/// Does nothing in a release build of the compiler.
pub fn assert_valid(unit: &Unit, phase: Phase, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify(unit, phase)
    {
        panic!("after `{pass}`: {fault}");
    }
}

fn verify(unit: &Unit, phase: Phase) -> Verdict {
    unit.functions.values().try_for_each(|f| {
        let mut verifier = Verifier {
            unit,
            f,
            phase,
            visible: FxHashSet::default(),
            defined: FxHashSet::default(),
            enclosing: Vec::new(),
        };
        (verifier.region(f.body, None)).map_err(|fault| format!("{fault}, in\n{f}"))
    })
}

struct Verifier<'a> {
    unit: &'a Unit,
    f: &'a Function,
    phase: Phase,
    visible: FxHashSet<Value>,
    defined: FxHashSet<Value>,
    enclosing: Vec<Inst>,
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    holds.then_some(()).ok_or_else(fault)
}

impl Verifier<'_> {
    fn define(&mut self, values: &[Value]) -> Verdict {
        self.visible.extend(values);
        (values.iter()).try_for_each(|&value| {
            require(self.defined.insert(value), || {
                format!("{value} is defined twice")
            })
        })
    }

    fn visible(&self, values: &[Value]) -> Verdict {
        values.iter().try_for_each(|&value| {
            let visible = self.visible.contains(&value) || self.f.bits(value).is_some();
            require(visible, || format!("{value} is used out of its scope"))
        })
    }

    fn fits(&self, values: &[Value], types: &[Ty]) -> bool {
        let fits = |(&value, &ty): (&Value, &Ty)| self.f[value].ty.join(ty) == Some(ty);
        values.len() == types.len() && values.iter().zip(types).all(fits)
    }

    fn region(&mut self, region: Region, yields: Option<&[Ty]>) -> Verdict {
        let (f, data) = (self.f, &self.f[region]);
        self.define(&data.params)?;
        data.insts.iter().try_for_each(|&inst| self.inst(inst))?;
        self.visible(data.end.values())?;
        let expected = match &data.end {
            End::Yield(_) => yields.map(<[Ty]>::to_vec),
            End::Exit(block, _) => (f[*block].op == Op::Block).then(|| f.types(&f[*block].results)),
            End::Next(looped, _) => (matches!(f[*looped].op, Op::Loop | Op::For(_)))
                .then(|| f.types(f.carried(*looped))),
            End::Return(_) => Some(f.results.clone()),
            End::Raise(..) | End::Unreachable => Some(f.types(data.end.values())),
        };
        let is_open = |&&inst: &&Inst| {
            let is_sealed = f[inst].op.is_parallel() && data.end.target() != Some(inst);
            !f[inst].op.is_elementwise() && !is_sealed
        };
        let mut reachable = self.enclosing.iter().rev().take_while(is_open);
        let valid = expected.is_some_and(|types| self.fits(data.end.values(), &types))
            && (data.end.target()).is_none_or(|target| reachable.any(|&inst| inst == target));
        let results = data.insts.iter().flat_map(|&inst| &f[inst].results);
        for value in data.params.iter().chain(results) {
            self.visible.remove(value);
        }
        require(valid, || format!("{:?} does not fit its place", data.end))
    }

    fn inst(&mut self, inst: Inst) -> Verdict {
        let (f, data) = (self.f, &self.f[inst]);
        self.visible(&data.args)?;
        self.visible(&data.cleanup)?;
        let in_phase = match data.op {
            Op::Map | Op::Reduce | Op::Assign => self.phase == Phase::Array,
            Op::Retain | Op::Release => self.phase == Phase::Owned,
            _ => true,
        };
        let described = |fault| move || format!("`{}` on {:?} {fault}", data.op, data.args);
        require(in_phase, described("is in the wrong phase"))?;
        require(
            data.site.is_some() || !data.op.may_fail(),
            described("has no site"),
        )?;
        require(self.is_well_typed(inst), described("is ill-typed"))?;
        let yields = match data.op {
            Op::If | Op::Try | Op::Reduce => Some(f.types(&data.results)),
            Op::Map => Some(Ty::element(f.dtype(data.results[0]))),
            Op::Assign => Some(Ty::element(f.dtype(data.args[0]))),
            _ => None,
        };
        self.enclosing.push(inst);
        (data.regions.iter()).try_for_each(|&region| self.region(region, yields.as_deref()))?;
        self.enclosing.pop();
        self.define(&data.results)
    }

    fn is_well_typed(&self, inst: Inst) -> bool {
        let (f, data) = (self.f, &self.f[inst]);
        let (args, results) = (f.types(&data.args), f.types(&data.results));
        let ints = |types: &[Ty], count| types == vec![Ty::INT; count];
        let regions = match data.op {
            Op::If | Op::Try => 2,
            Op::Block => 1,
            ref op => usize::from(op.repeats()),
        };
        data.regions.len() == regions
            && match (&data.op, args.as_slice(), results.as_slice()) {
                (Op::Unary(_), [a], [result]) => a == result,
                (Op::Binary(_), [a, b], [result]) | (Op::Select, [Ty::BOOL, a, b], [result]) => {
                    a == result && b == result
                }
                (Op::Fma | Op::MulAdd, all, &[result]) => all == [result; 3],
                (Op::Compare(_), [a, b], [Ty::BOOL]) => a == b,
                (Op::Cast | Op::Bitcast, [Ty::Real(_)], [Ty::Real(_)]) => true,
                (Op::Exact(_) | Op::Checked(_) | Op::Index, all, [Ty::INT]) => ints(all, 2),
                (Op::RangeLength | Op::Grain, all, [Ty::INT]) => ints(all, 3),
                (Op::RangeItem, all, [Ty::INT]) => ints(all, 4),
                (Op::Dim(axis) | Op::Stride(axis), [Ty::Array(array)], [Ty::INT]) => {
                    *axis < array.rank
                }
                (Op::View(walks), [Ty::Array(base), rest @ ..], [Ty::Array(view)]) => {
                    walks.len() == base.rank && ints(rest, view.rank + 2 * base.rank)
                }
                (Op::Reinterpret, [Ty::Array(_), rest @ ..], [Ty::Array(view)]) => {
                    ints(rest, 2 * view.rank + 1)
                }
                (
                    Op::Map
                    | Op::Table(_)
                    | Op::ThreadLocal(_)
                    | Op::Alloc { .. }
                    | Op::Device(DeviceOp::Shared)
                    | Op::Stack { .. },
                    shape,
                    [Ty::Array(array)],
                )
                | (Op::Reuse { .. }, [shape @ .., Ty::Scratch], [Ty::Array(array)]) => {
                    ints(shape, array.rank)
                }
                (Op::Load, [Ty::Array(array), index @ ..], element) => {
                    ints(index, array.rank) && element == Ty::element(array.dtype)
                }
                (Op::Store, [Ty::Array(array), rest @ ..], []) => {
                    rest == [vec![Ty::INT; array.rank], Ty::element(array.dtype)].concat()
                }
                (
                    Op::Device(DeviceOp::AtomicAdd),
                    [Ty::Array(array), index @ .., number],
                    [old],
                ) => ints(index, array.rank) && *number == Ty::Real(array.dtype) && old == number,
                (Op::Get(field), [Ty::Object, Ty::INT], &[result]) => result == field.ty(),
                (Op::Set(field), [Ty::Object, Ty::INT, _], []) => {
                    self.fits(&data.args[2..], &[field.ty()])
                }
                (Op::Call(callee), ..) => self.unit.functions.get(callee).is_some_and(|callee| {
                    self.fits(&data.args, &callee.types(callee.params()))
                        && results == callee.results
                }),
                (Op::For(_), [Ty::INT, Ty::INT, ..], _) => {
                    self.fits(&data.args[2..], &results) && f.types(f.carried(inst)) == results
                }
                (Op::Try, [], _) => !matches!(f[data.regions[1]].end, End::Yield(_)),
                (Op::Loop, _, []) => self.fits(&data.args, &f.types(f.carried(inst))),
                (
                    Op::Libm(_) | Op::Twinned(..) | Op::HasFma | Op::Guard(_) | Op::Global(_),
                    _,
                    [_, ..],
                )
                | (Op::LibmWhere(_), [Ty::BOOL, ..], [Ty::Real(_)])
                | (Op::Broadcast, [Ty::INT, Ty::INT, ..], [Ty::INT])
                | (Op::Check, [Ty::BOOL, ..], [])
                | (Op::Device(DeviceOp::Grid(..)), [] | [Ty::INT], [Ty::INT])
                | (Op::Device(DeviceOp::Barrier), [], [])
                | (Op::Entropy, [], [Ty::Real(_)])
                | (Op::Clock, [Ty::INT], [Ty::INT])
                | (Op::ReadOnly | Op::State, [Ty::Array(_)], [Ty::Array(_)])
                | (Op::Conflicts { .. }, [Ty::Array(_), Ty::Array(_)], [Ty::BOOL])
                | (Op::BlockSum, [Ty::Array(_), Ty::INT], _)
                | (Op::Assign | Op::Runtime(_), [Ty::Array(_), ..], [])
                | (Op::Routine(_), _, [Ty::BOOL, _])
                | (Op::Scratch, [], [Ty::Scratch])
                | (Op::New(_), [Ty::INT], [Ty::Object])
                | (Op::Same, [Ty::Object, Ty::Object], [Ty::BOOL])
                | (Op::Address, [Ty::Object], [Ty::INT])
                | (Op::Freeze, [Ty::Object], [])
                | (Op::SetGlobal(_) | Op::Poll | Op::Retain | Op::Release, [_], [])
                | (Op::Print | Op::CheckStack, _, [])
                | (Op::Attach, [Ty::INT, Ty::Object], [])
                | (Op::Payload, [], [Ty::INT, Ty::Object])
                | (Op::Catch, [], [Ty::Array(_)])
                | (Op::Resume(_), [Ty::Array(_), ..], [])
                | (Op::If, [Ty::BOOL], _)
                | (Op::Block | Op::Reduce, ..) => true,
                _ => false,
            }
    }
}
