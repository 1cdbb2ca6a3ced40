//! Counts references to arrays and objects, from liveness.
//!
//! A new array, a call's result and a merge each *hold* one reference, until the last use of them
//! or of a view of them. Parameters, tables and views only borrow. An edge into a merge, and a
//! return, pass a reference on: the holder's own if it dies there, and otherwise a new one. Scratch
//! memory is held until the last use of any array that may lie in it. Whatever may fail counts as a
//! use of all that the second regions of the `Try`s around it need.
//!
//! A field holds a reference too. What is read from one holds its own, or else
//! [borrows](super::borrows) the field's, and then its object is held until its last use.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::borrows::borrowed;
use crate::ir::{Aliases, Def, End, Field, Function, Inst, Op, Origin, Region, Ty, Value};
use crate::rewrite::{Context, Rewrite};

pub struct CountReferences;

impl Rewrite for CountReferences {
    const NAME: &'static str = "count-references";
    const NEEDED_BECAUSE: Option<&'static str> = Some("arrays would be freed too early, or never");
    type Match = ();

    fn find(_: &Function, _: &Context) -> Option<()> {
        Some(())
    }

    fn apply(f: &mut Function, (): (), _: &Context) {
        let (body, aliases) = (f.body, Aliases::new(f));
        let mut counter = Counter {
            borrowed: borrowed(f),
            f,
            aliases,
            at_targets: FxHashMap::default(),
            rescued: Held::new(),
        };
        counter.region(body, &Held::new());
    }
}

type Held = BTreeSet<Value>;

/// Works backwards, so lists of instructions are built in reverse.
struct Counter<'a> {
    f: &'a mut Function,
    aliases: Aliases,
    borrowed: FxHashSet<Value>,
    /// What is held after each block, and at the start of each loop's body.
    at_targets: FxHashMap<Inst, Held>,
    /// What is held when a failure here reaches the nearest `Try`.
    rescued: Held,
}

impl Counter<'_> {
    fn holder(&self, value: Value) -> Option<Value> {
        let base = self.f.base(value);
        let holds = match self.f[base].def {
            _ if matches!(self.f[base].ty, Ty::Real(_)) || self.borrowed.contains(&base) => false,
            Def::Argument | Def::Constant(_) => false,
            Def::Param(_) => true,
            Def::Result(inst) => !matches!(
                self.f[inst].op,
                Op::Table(_)
                    | Op::Global(_)
                    | Op::ThreadLocal(_)
                    | Op::Stack { .. }
                    | Op::Reuse { .. }
            ),
        };
        holds.then_some(base)
    }

    /// What must be held where a value is used.
    fn supports(&self, value: Value) -> impl Iterator<Item = Value> {
        let scratches = (self.aliases.origins(value).iter()).filter_map(|origin| match *origin {
            Origin::Fresh(inst) if matches!(self.f[inst].op, Op::Reuse { .. }) => {
                self.f[inst].args.last().copied()
            }
            _ => None,
        });
        let mut lender = self.f.base(value);
        while let Some(read) = (self.f.producer(lender)).filter(|_| self.borrowed.contains(&lender))
        {
            lender = read.args[0];
        }
        scratches.chain(self.holder(lender))
    }

    fn release(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<Inst> {
        values
            .into_iter()
            .map(|value| self.f.create(Op::Release, &[value]))
            .collect()
    }

    fn pass_on(&mut self, values: &[Value], held: &mut Held) -> Vec<Inst> {
        let mut retains = Vec::new();
        for &value in values {
            let is_moved = self.holder(value).is_some_and(|holder| held.insert(holder));
            if !is_moved && self.f[value].ty.is_counted() && self.f.bits(value).is_none() {
                retains.push(self.f.create(Op::Retain, &[value]));
            }
        }
        retains
    }

    /// Ends, going backwards, the lives of values that are defined here. Gives the unused ones.
    fn define(&self, values: &[Value], held: &mut Held) -> Vec<Value> {
        let holders = values
            .iter()
            .copied()
            .filter(|&value| self.holder(value) == Some(value));
        holders.filter(|holder| !held.remove(holder)).collect()
    }

    fn release_first(&mut self, region: Region, values: impl IntoIterator<Item = Value>) {
        let releases = self.release(values);
        self.f[region].insts.splice(..0, releases);
    }

    /// The strings of a message are released after it is made, which only an instruction can say.
    fn raise_by_check(&mut self, region: Region) {
        if let End::Raise(site, values) = self.f[region].end.clone()
            && values.iter().any(|&value| self.f[value].ty.is_array())
        {
            let never = self.f.falsehood();
            let check = self.f.create(Op::Check, &[&[never], &values[..]].concat());
            self.f[check].site = Some(site);
            self.f[region].insts.push(check);
            self.f[region].end = End::Unreachable;
        }
    }

    /// Gives what must be held when the region starts.
    fn region(&mut self, region: Region, after_yield: &Held) -> Held {
        self.raise_by_check(region);
        let end = self.f[region].end.clone();
        let mut held = match &end {
            End::Yield(_) => after_yield.clone(),
            End::Exit(target, _) | End::Next(target, _) => self.at_targets[target].clone(),
            End::Raise(..) => self.rescued.clone(),
            End::Return(_) | End::Unreachable => Held::new(),
        };
        let mut reversed = self.pass_on(end.values(), &mut held);
        for inst in std::mem::take(&mut self.f[region].insts).into_iter().rev() {
            let unused = self.define(&self.f[inst].results, &mut held);
            reversed.extend(self.release(unused));
            self.inst(inst, &mut held, &mut reversed);
        }
        reversed.reverse();
        self.f[region].insts = reversed;
        held
    }

    fn inst(&mut self, inst: Inst, held: &mut Held, reversed: &mut Vec<Inst>) {
        let regions = self.f[inst].regions.clone();
        match self.f[inst].op {
            Op::If => {
                let arms = [0, 1].map(|arm| self.region(regions[arm], held));
                *held = &arms[0] | &arms[1];
                (regions.iter().zip(&arms))
                    .for_each(|(&arm, needed)| self.release_first(arm, &*held - needed));
            }
            Op::Try => self.attempt(inst, held),
            Op::Block => {
                self.at_targets.insert(inst, held.clone());
                *held = self.region(regions[0], held);
            }
            Op::Loop | Op::For(_) => return self.looped(inst, held, reversed),
            Op::Set(ref field) if field.ty().is_counted() => {
                return self.replace(inst, field.clone(), held, reversed);
            }
            Op::SetGlobal(_) if self.f[self.f[inst].args[0]].ty == Ty::Object => {
                reversed.push(inst);
                return reversed.extend(self.pass_on(&self.f[inst].args.clone(), held));
            }
            _ => {
                let holders = self.f[inst].args.iter().flat_map(|&arg| self.supports(arg));
                let rescued = self.rescued.iter().filter(|_| self.f[inst].op.may_fail());
                let holders = holders.chain(rescued.copied());
                let dying: Vec<Value> = holders.filter(|&holder| held.insert(holder)).collect();
                reversed.extend(self.release(dying));
                if let (Op::Get(_), &[read]) = (&self.f[inst].op, &self.f[inst].results[..])
                    && self.holder(read).is_some()
                {
                    reversed.push(self.f.create(Op::Retain, &[read]));
                }
                if self.f[inst].op.may_fail() {
                    self.f[inst].cleanup = held.difference(&self.rescued).copied().collect();
                }
            }
        }
        reversed.push(inst);
    }

    fn attempt(&mut self, inst: Inst, held: &mut Held) {
        let [body, rescue] = [0, 1].map(|position| self.f[inst].regions[position]);
        let needed = self.region(rescue, &Held::new());
        let outside = self.rescued.clone();
        self.release_first(rescue, &outside - &needed);
        self.f[inst].cleanup = needed.difference(&outside).copied().collect();
        self.rescued.extend(needed);
        *held = self.region(body, held);
        self.rescued = outside;
    }

    /// A `Set` passes a reference to the field, and releases what was there.
    fn replace(&mut self, inst: Inst, field: Field, held: &mut Held, reversed: &mut Vec<Inst>) {
        let (args, ty) = (self.f[inst].args.clone(), field.ty());
        let dying = Vec::from_iter(self.supports(args[0]).filter(|&holder| held.insert(holder)));
        let read = self.f.create(Op::Get(field), &args[..2]);
        let old = self.f.add_result(read, ty);
        reversed.extend(self.release(dying.into_iter().chain([old])));
        reversed.extend([inst, read]);
        reversed.extend(self.pass_on(&args[2..], held));
    }

    fn looped(&mut self, inst: Inst, held: &mut Held, reversed: &mut Vec<Inst>) {
        let (body, throughout) = (self.f[inst].regions[0], &self.needed_by(inst) | held);
        if self.f[inst].op != Op::Loop {
            reversed.extend(self.release(&throughout - held));
        }
        self.at_targets.insert(inst, throughout.clone());
        let outside = self.rescued.clone();
        // A chunk that fails must leave what other threads are using.
        if self.f[inst].op.is_parallel() {
            self.f[inst].cleanup = throughout.difference(&outside).copied().collect();
            self.rescued.clone_from(&throughout);
        }
        let mut needed = self.region(body, &Held::new());
        self.rescued = outside;
        let unused = self.define(self.f.carried(inst), &mut needed);
        self.release_first(body, unused.into_iter().chain(&throughout - &needed));
        *held = throughout;
        reversed.push(inst);
        let initial = self.f.initial(inst).to_vec();
        reversed.extend(self.pass_on(&initial, held));
    }

    /// The holders from outside a loop that it uses, or that are used where it may jump to.
    fn needed_by(&self, looped: Inst) -> Held {
        let (f, body) = (&*self.f, self.f.inside(looped));
        let regions = body
            .iter()
            .chain([&looped])
            .flat_map(|&inst| &f[inst].regions);
        let ends: Vec<&End> = regions.map(|&region| &f[region].end).collect();
        let operands = body
            .iter()
            .flat_map(|&inst| &f[inst].args)
            .chain(ends.iter().flat_map(|end| end.values()));
        let targets = ends
            .iter()
            .filter_map(|end| self.at_targets.get(&end.target()?));
        let holders = operands
            .flat_map(|&value| self.supports(value))
            .chain(targets.flatten().chain(&self.rescued).copied());
        holders
            .filter(|&holder| f.precedes(holder, looped))
            .collect()
    }
}
