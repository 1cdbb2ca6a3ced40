//! Runs iterations of a loop on symbols, to learn which elements they touch.
//!
//! An integer is a polynomial in *symbols*, which stand for what cannot be worked out. The same
//! operation on the same operands gives the same symbol, so equal polynomials are equal numbers.
//!
//! A *sample* is one particular iteration, in which inner loops run twice: what it touches is
//! evidence. The *general* iteration has symbols for all counters, and takes every branch.

use rustc_hash::FxHashMap;

use crate::diagnostics::Span;
use crate::ir::{
    Axis, Binary, End, FieldId, Function, FunctionId, Inst, Op, Polynomial, Region, Ty, Unary,
    Value, Walk,
};
use crate::types::{Kind, MAX_RANK};

/// A rehearsal stops after this many instructions, or this far into calls.
const MOST_STEPS: usize = 100_000;
const DEEPEST_CALL: usize = 8;
/// How far values from before the loop are traced back.
const DEEPEST_EXPRESSION: usize = 12;

/// What a symbol stands for. One that is made from others is of the last of their kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    /// Known before the loop, but for the counters of a sample.
    Fixed,
    /// How far an inner loop has got.
    Step,
    /// The loop's own counter, or the start of its stretch in a table of offsets.
    Own,
    Computed,
    /// It depends on what arrays or objects hold.
    Loaded,
}

#[derive(Clone)]
pub struct Symbol {
    pub nature: Nature,
    /// Of a step: its last value.
    pub last: Option<Polynomial>,
    /// It comes from an equality or a remainder, which may hold for only some iterations.
    is_selective: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    Maybe,
    /// The program seems to be choosing the iterations that may do this.
    Unlikely,
}

/// The memory that an array shows, or the way to an object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Window {
    pub memory: Polynomial,
    /// The memory as it is indexed: it differs after a `reshape`.
    pub base: Polynomial,
    /// In the base. The first symbols stand for the window's own index.
    pub index: Vec<Polynomial>,
}

pub struct Touch {
    pub element: Window,
    /// Of an object.
    pub field: Option<FieldId>,
    pub writes: bool,
    /// What is stored, where that is a constant.
    pub constant: Option<u64>,
    /// What is stored follows from what was there.
    pub updates: bool,
    /// A float is stored as an integer.
    pub truncates: bool,
    pub certainty: Certainty,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
struct Known {
    number: Polynomial,
    /// An array or an object is one of these.
    windows: Vec<Window>,
}

/// A jump to the end of an instruction, or without one, of the function.
struct Arrival {
    target: Option<Inst>,
    values: Vec<Known>,
    certainty: Certainty,
}

struct Call<'a> {
    f: &'a Function,
    values: FxHashMap<Value, Known>,
    arrivals: Vec<Arrival>,
}

pub struct Rehearsal<'a> {
    find: &'a dyn Fn(FunctionId) -> Option<&'a Function>,
    looped: Inst,
    calls: Vec<Call<'a>>,
    symbols: Vec<Symbol>,
    results: FxHashMap<(Op, Vec<Polynomial>, usize), Polynomial>,
    is_sample: bool,
    certainty: Certainty,
    span: Span,
    steps: usize,
    touches: Vec<Touch>,
    /// Whether every iteration so far was followed to its end, through all calls.
    pub is_complete: bool,
}

fn axis_symbol(axis: usize) -> Polynomial {
    Polynomial::variable(Value::from_u32(axis as u32))
}

/// Whether a number is computed, in a few steps, from one that passes a test.
fn comes_from(f: &Function, value: Value, depth: usize, test: &dyn Fn(Value) -> bool) -> bool {
    let follows = |(op, operands): (&Op, &[Value])| {
        (op.is_pure() || op.is_check())
            && operands
                .iter()
                .any(|&it| comes_from(f, it, depth - 1, test))
    };
    test(value) || (depth > 0 && f.expression(value).is_some_and(follows))
}

/// The array and the index that an integer is loaded from.
fn loaded_from(f: &Function, value: Value) -> Option<&[Value]> {
    match f.expression(value)? {
        (Op::Cast, &[narrow]) => loaded_from(f, narrow),
        (op, operands) => (*op == Op::Load).then_some(operands),
    }
}

fn folded(op: &Op, operands: &[Polynomial]) -> Option<Polynomial> {
    let constant = |position: usize| operands[position].as_constant();
    let first = operands.first()?.clone();
    let difference = || first.clone().plus(-1, &operands[1])?.as_constant();
    match *op {
        Op::Index | Op::Cast | Op::Binary(Binary::Stretch) => Some(first),
        Op::Unary(Unary::Neg) => first.times(-1),
        Op::Unary(Unary::Not) => Some(Polynomial::constant(1 - constant(0)?)),
        Op::RangeItem => first.plus_product(&operands[2], &operands[3]),
        Op::Select => Some(operands[if constant(0)? != 0 { 1 } else { 2 }].clone()),
        Op::Compare(test) => {
            let holds = test.holds(Some(difference()?.cmp(&0)));
            Some(Polynomial::constant(holds.into()))
        }
        Op::Binary(op) | Op::Exact(op) | Op::Checked(op) => match op {
            Binary::Add => first.plus(1, &operands[1]),
            Binary::Sub => first.plus(-1, &operands[1]),
            Binary::Mul => Polynomial::default().plus_product(&first, &operands[1]),
            Binary::Min => Some(operands[usize::from(difference()? > 0)].clone()),
            Binary::Max => Some(operands[usize::from(difference()? < 0)].clone()),
            _ => Some(Polynomial::constant(
                match (op, constant(0)?, constant(1)?) {
                    (Binary::FloorDiv, a, b @ 1..) => a.div_euclid(b),
                    (Binary::Mod, a, b @ 1..) => a.rem_euclid(b),
                    (Binary::Shr, a, b @ 0..64) => a >> b,
                    (Binary::And, a, b) => a & b,
                    (Binary::Or, a, b) => a | b,
                    _ => return None,
                },
            )),
        },
        _ => None,
    }
}

impl<'a> Rehearsal<'a> {
    pub fn new(
        f: &'a Function,
        looped: Inst,
        find: &'a dyn Fn(FunctionId) -> Option<&'a Function>,
        span: Span,
    ) -> Self {
        let (values, arrivals, results) = Default::default();
        let mut rehearsal = Self {
            find,
            looped,
            calls: vec![Call {
                f,
                values,
                arrivals,
            }],
            symbols: Vec::new(),
            results,
            is_sample: false,
            certainty: Certainty::Sure,
            span,
            steps: 0,
            touches: Vec::new(),
            is_complete: true,
        };
        (0..MAX_RANK).for_each(|_| drop(rehearsal.symbol(Nature::Fixed)));
        rehearsal
    }

    /// What some iteration touches, and its counter.
    pub fn general(&mut self) -> (Vec<Touch>, Polynomial) {
        let counter = self.symbol(Nature::Own);
        self.is_sample = false;
        (self.iteration(counter.clone()), counter)
    }

    /// Nothing, if the loop is known to be shorter.
    pub fn sample(&mut self, position: i128) -> Vec<Touch> {
        let (f, was_complete) = (self.call().f, self.is_complete);
        let [start, stop] = [0, 1].map(|it| f[self.looped].args[it]);
        let most = f[stop].range.high - f[start].range.low;
        let [start, stop] = [start, stop].map(|it| self.number(it));
        let trips = stop.plus(-1, &start).and_then(|it| it.as_constant());
        self.is_sample = true;
        let counter = start
            .offset(position)
            .filter(|_| position < trips.unwrap_or(most));
        let touches = counter.map_or(Vec::new(), |counter| self.iteration(counter));
        self.is_complete = was_complete;
        touches
    }

    fn iteration(&mut self, counter: Polynomial) -> Vec<Touch> {
        let (f, looped) = (self.call().f, self.looped);
        (self.certainty, self.steps) = (Certainty::Sure, 0);
        let carried = f
            .carried(looped)
            .iter()
            .map(|&it| self.unknown(f[it].ty, Nature::Loaded));
        let carried = Vec::from_iter(carried);
        self.region(
            f[looped].regions[0],
            looped,
            [vec![counter.into()], carried].concat(),
        );
        self.call().arrivals.clear();
        std::mem::take(&mut self.touches)
    }

    /// That of an array from before the loop.
    pub fn memory_of(&mut self, array: Value) -> Polynomial {
        self.get(array, DEEPEST_EXPRESSION).windows.remove(0).memory
    }

    pub fn symbols_in(&self, number: &Polynomial) -> Vec<&Symbol> {
        let variables = number.terms().flat_map(|(variables, _)| variables);
        variables.map(|&it| self.about(it)).collect()
    }

    pub fn about(&self, symbol: Value) -> &Symbol {
        &self.symbols[symbol.as_u32() as usize]
    }

    pub fn nature(&self, number: &Polynomial) -> Nature {
        let natures = self.symbols_in(number).into_iter().map(|it| it.nature);
        natures.max().unwrap_or(Nature::Fixed)
    }

    fn call(&mut self) -> &mut Call<'a> {
        self.calls.last_mut().expect("the loop's function is there")
    }

    fn add_symbol(&mut self, symbol: Symbol) -> Polynomial {
        self.symbols.push(symbol);
        axis_symbol(self.symbols.len() - 1)
    }

    fn symbol(&mut self, nature: Nature) -> Polynomial {
        self.add_symbol(Symbol {
            nature,
            last: None,
            is_selective: false,
        })
    }

    fn or_unknown(&mut self, number: Option<Polynomial>) -> Polynomial {
        number.unwrap_or_else(|| self.symbol(Nature::Computed))
    }

    fn unknown(&mut self, ty: Ty, nature: Nature) -> Known {
        let number = self.symbol(nature);
        whole(number, ty)
    }

    fn number(&mut self, value: Value) -> Polynomial {
        self.get(value, DEEPEST_EXPRESSION).number
    }

    fn all(&mut self, values: &[Value]) -> Vec<Known> {
        Vec::from_iter(values.iter().map(|&it| self.get(it, DEEPEST_EXPRESSION)))
    }

    /// What is not known yet comes from before the loop.
    fn get(&mut self, value: Value, depth: usize) -> Known {
        let f = self.call().f;
        if let Some(known) = self.call().values.get(&value) {
            return known.clone();
        }
        let known = match (f.integer(value), f.expression(value)) {
            (Some(constant), _) => Polynomial::constant(constant).into(),
            (_, Some((op, operands)))
                if op.is_view() || depth > 0 && (op.is_pure() || op.is_check()) =>
            {
                let known = operands
                    .iter()
                    .map(|&it| self.get(it, depth.saturating_sub(1)));
                let known = Vec::from_iter(known);
                self.result(op, operands, known, value)
            }
            _ => self.unknown(f[value].ty, Nature::Fixed),
        };
        self.call().values.insert(value, known.clone());
        known
    }

    fn result(&mut self, op: &Op, operands: &[Value], known: Vec<Known>, result: Value) -> Known {
        let f = self.call().f;
        let numbers = Vec::from_iter(known.iter().map(|it| it.number.clone()));
        let is_integer = |it: &Value| matches!(f[*it].ty, Ty::Real(it) if it.kind() < Kind::Float);
        let is_truth = *op == Op::Cast && f[result].ty == Ty::BOOL;
        if operands.iter().chain([&result]).all(is_integer)
            && !is_truth
            && let Some(number) = folded(op, &numbers)
        {
            return number.into();
        }
        let mut made = whole(self.consed(op, &numbers, result), f[result].ty);
        match op {
            Op::View(walks) => {
                let axes = Axis::of_view(walks, operands).1.into_iter();
                let index = Vec::from_iter(axes.map(|axis| self.along(axis)));
                made.windows = self.elements(&known[0], &index);
            }
            Op::ReadOnly | Op::State => made = known[0].clone(),
            Op::Reinterpret => {
                let shown = |it: &Window| Window {
                    memory: it.memory.clone(),
                    ..made.windows[0].clone()
                };
                made.windows = known[0].windows.iter().map(shown).collect();
            }
            Op::Get(_) if f[result].ty == Ty::Object => made.windows = row(&known[0], &numbers[1]),
            _ => {}
        }
        made
    }

    /// The symbol for a result that does not fold.
    fn consed(&mut self, op: &Op, operands: &[Polynomial], result: Value) -> Polynomial {
        let results = &self
            .call()
            .f
            .producer(result)
            .expect("it is a result")
            .results;
        let key = (
            op.clone(),
            operands.to_vec(),
            results.iter().position(|&it| it == result).unwrap_or(0),
        );
        if let Some(known) = self.results.get(&key) {
            return known.clone();
        }
        let nature = match operands.iter().map(|it| self.nature(it)).max() {
            None | Some(Nature::Fixed) if *op != Op::Load => Nature::Fixed,
            _ if matches!(op, Op::Load | Op::Get(_)) => Nature::Loaded,
            nature => nature.unwrap_or(Nature::Fixed).max(Nature::Computed),
        };
        let is_selective = match op {
            Op::Compare(test) if test.swapped() == *test => true,
            Op::Binary(Binary::Mod) => true,
            Op::Binary(Binary::And) if self.call().f[result].ty != Ty::BOOL => true,
            _ => (operands.iter().flat_map(|it| self.symbols_in(it))).any(|it| it.is_selective),
        };
        let symbol = self.add_symbol(Symbol {
            nature,
            last: None,
            is_selective,
        });
        self.results.insert(key, symbol.clone());
        symbol
    }

    fn along(&mut self, axis: Axis) -> Polynomial {
        let (start, step) = (self.number(axis.start), self.number(axis.step));
        let position = match axis.walk {
            Walk::Fixed => Some(start),
            Walk::Along(to) | Walk::Stretched(to) => start.plus_product(&step, &axis_symbol(to)),
        };
        self.or_unknown(position)
    }

    fn elements(&mut self, array: &Known, index: &[Polynomial]) -> Vec<Window> {
        let mut windows = array.windows.clone();
        for position in windows.iter_mut().flat_map(|it| &mut it.index) {
            let at = position.substituted(|symbol| index.get(symbol.as_u32() as usize).cloned());
            *position = self.or_unknown(at);
        }
        windows
    }

    /// The positions that are tried in a loop of some length.
    fn positions(&mut self, length: Option<Polynomial>) -> Vec<Polynomial> {
        if self.is_sample {
            let count = length.and_then(|it| it.as_constant()).unwrap_or(2);
            return (0..count.min(2)).map(Polynomial::constant).collect();
        }
        vec![self.add_symbol(Symbol {
            nature: Nature::Step,
            last: length.and_then(|it| it.offset(-1)),
            is_selective: false,
        })]
    }

    /// The first index of a shape, if it has one.
    fn corner(&mut self, shape: Vec<Option<Polynomial>>) -> Option<Vec<Polynomial>> {
        let first = |length| self.positions(length).into_iter().next();
        shape.into_iter().map(first).collect()
    }

    fn region(&mut self, region: Region, owner: Inst, params: Vec<Known>) {
        let data = &self.call().f[region];
        self.call()
            .values
            .extend(data.params.iter().copied().zip(params));
        if data.insts.iter().all(|&inst| self.inst(inst).is_some()) {
            let target = match data.end {
                End::Yield(_) => Some(owner),
                End::Exit(target, _) | End::Next(target, _) => Some(target),
                End::Return(_) => None,
                End::Raise(..) | End::Unreachable => return,
            };
            let (values, certainty) = (self.all(data.end.values()), self.certainty);
            self.call().arrivals.push(Arrival {
                target,
                values,
                certainty,
            });
        }
    }

    /// Runs some regions of an instruction, and gives what reaches its end, if anything does.
    fn meeting(&mut self, target: Option<Inst>, run: impl FnOnce(&mut Self)) -> Option<Vec<Known>> {
        let (certainty, pending) = (self.certainty, self.call().arrivals.len());
        run(self);
        let arrivals = &mut self.call().arrivals;
        let own = Vec::from_iter(arrivals.extract_if(pending.., |it| it.target == target));
        self.certainty = match arrivals.len() == pending {
            true => certainty,
            false => own.iter().map(|it| it.certainty).min()?,
        };
        let mut merged = own.first()?.values.clone();
        for (known, other) in own.iter().flat_map(|it| it.values.iter().enumerate()) {
            let known = &mut merged[known];
            if known != other {
                let nature = self.nature(&known.number).max(self.nature(&other.number));
                known.number = self.symbol(nature.max(Nature::Computed));
                let more = Vec::from_iter(
                    other
                        .windows
                        .iter()
                        .filter(|it| !known.windows.contains(it)),
                );
                known.windows.extend(more.into_iter().cloned());
            }
        }
        Some(merged)
    }

    /// Gives nothing if control does not get past it.
    fn inst(&mut self, inst: Inst) -> Option<()> {
        let (f, is_outermost) = (self.call().f, self.calls.len() == 1);
        let data = &f[inst];
        self.steps += 1;
        self.is_complete &= self.steps < MOST_STEPS;
        (self.steps < MOST_STEPS).then_some(())?;
        self.span = data.span().filter(|_| is_outermost).unwrap_or(self.span);
        let operands = self.all(&data.args);
        let mut results = match data.op {
            Op::If => self.meeting(Some(inst), |this| this.branch(inst, &operands[0].number))?,
            Op::Block | Op::Try => self.meeting(Some(inst), |this| {
                let certainty = this.certainty;
                for (position, &region) in data.regions.iter().enumerate() {
                    this.certainty = if position == 0 {
                        certainty
                    } else {
                        Certainty::Unlikely
                    };
                    this.region(region, inst, Vec::new());
                }
            })?,
            Op::For(_) | Op::Loop => self.repetition(inst, operands)?,
            Op::Call(callee) => self.descend(callee, inst, operands)?,
            ref op => {
                self.accesses(inst, &operands);
                let is_function =
                    op.is_pure() || op.is_check() || matches!(op, Op::Load | Op::Get(_));
                let results = data.results.iter().filter(|_| is_function);
                results
                    .map(|&it| self.result(op, &data.args, operands.clone(), it))
                    .collect()
            }
        };
        let missing = data.results.iter().skip(results.len());
        results.extend(missing.map(|&it| self.unknown(f[it].ty, Nature::Loaded)));
        self.call()
            .values
            .extend(data.results.iter().copied().zip(results));
        Some(())
    }

    fn branch(&mut self, inst: Inst, condition: &Polynomial) {
        let (f, before) = (self.call().f, self.certainty);
        let mut arms = f[inst].regions.to_vec();
        let is_selective = self.symbols_in(condition).iter().any(|it| it.is_selective);
        let certainty = match (condition.as_constant(), self.nature(condition)) {
            (Some(truth), _) => {
                arms.remove(usize::from(truth != 0));
                Certainty::Sure
            }
            (_, Nature::Loaded) => Certainty::Maybe,
            _ if is_selective => Certainty::Unlikely,
            // All iterations may well take the same arm.
            _ if self.is_sample => {
                arms.remove(usize::from(matches!(f[arms[0]].end, End::Yield(_))));
                Certainty::Maybe
            }
            _ => Certainty::Maybe,
        };
        for arm in arms {
            self.certainty = before.max(certainty);
            self.region(arm, inst, Vec::new());
        }
    }

    /// Whether a loop runs from `offsets[i]` to `offsets[i + 1]`, as over a row of a sparse matrix.
    fn is_own_stretch(&mut self, looped: Inst) -> bool {
        let f = self.call().f;
        let [Some(&[a, first]), Some(&[b, next])] =
            [0, 1].map(|it| loaded_from(f, f[looped].args[it]))
        else {
            return false;
        };
        let first = self.number(first);
        self.nature(&first) == Nature::Own
            && self.number(a) == self.number(b)
            && first.offset(1) == Some(self.number(next))
    }

    fn repetition(&mut self, inst: Inst, mut operands: Vec<Known>) -> Option<Vec<Known>> {
        let (f, before, pending) = (self.call().f, self.certainty, self.call().arrivals.len());
        let initial = operands.split_off(operands.len() - f.carried(inst).len());
        let counters = match &operands[..] {
            [start, stop] => {
                let length = stop.number.clone().plus(-1, &start.number);
                let (start, length) = match self.is_own_stretch(inst) {
                    true => (self.symbol(Nature::Own), Some(Polynomial::constant(1))),
                    false => (start.number.clone(), length),
                };
                let positions = self.positions(length).into_iter();
                Vec::from_iter(positions.map(|it| vec![self.or_unknown(it.plus(1, &start)).into()]))
            }
            _ => vec![Vec::new()],
        };
        let mut blurred = initial.clone();
        for known in &mut blurred {
            known.number = self.symbol(Nature::Computed);
        }
        let mut carried = Some(if self.is_sample {
            initial
        } else {
            blurred.clone()
        });
        for counter in counters {
            let Some(params) = carried else { break };
            let run =
                |this: &mut Self| this.region(f[inst].regions[0], inst, [counter, params].concat());
            carried = self.meeting(Some(inst), run);
        }
        // A sample does not see the later iterations, which may leave the loop.
        let has_left = self.call().arrivals.len() > pending;
        self.certainty = if has_left {
            before.max(Certainty::Maybe)
        } else {
            before
        };
        (f[inst].op != Op::Loop).then_some(blurred)
    }

    fn descend(&mut self, callee: FunctionId, inst: Inst, args: Vec<Known>) -> Option<Vec<Known>> {
        let is_new = |f: &&Function| self.calls.iter().all(|it| !std::ptr::eq(it.f, *f));
        let is_shown = args.iter().any(|it| !it.windows.is_empty());
        let f = (self.find)(callee).filter(is_new);
        let Some(f) = f.filter(|_| is_shown && self.calls.len() < DEEPEST_CALL) else {
            self.is_complete &= !is_shown;
            return Some(Vec::new());
        };
        let (values, arrivals) = Default::default();
        self.calls.push(Call {
            f,
            values,
            arrivals,
        });
        let results = self.meeting(None, |this| this.region(f.body, inst, args));
        self.calls.pop();
        results
    }

    fn accesses(&mut self, inst: Inst, operands: &[Known]) {
        let f = self.call().f;
        let (data, numbers) = (
            &f[inst],
            Vec::from_iter(operands.iter().map(|it| it.number.clone())),
        );
        let rank = |value: Value| f.array_type(value).rank;
        match &data.op {
            Op::Load | Op::Store => {
                let (place, stored) = data.args.split_at(1 + rank(data.args[0]));
                let elements = self.elements(&operands[0], &numbers[1..place.len()]);
                let is_old = |it: Value| f.expression(it) == Some((&Op::Load, place));
                let is_float =
                    |it: Value| matches!(f[it].ty, Ty::Real(it) if it.kind() == Kind::Float);
                for touch in self.touch(elements, data.op == Op::Store) {
                    if let [stored] = *stored {
                        touch.constant = f.bits(stored);
                        touch.updates = comes_from(f, stored, 3, &is_old);
                        touch.truncates = !is_float(stored)
                            && matches!(f.expression(stored), Some((Op::Cast, &[it])) if is_float(it));
                    }
                }
            }
            Op::Get(field) | Op::Set(field) => {
                let touches = self.touch(row(&operands[0], &numbers[1]), data.op.has_effect());
                touches.iter_mut().for_each(|it| it.field = Some(field.id));
            }
            Op::Runtime(_) => {
                for (position, array) in operands.iter().enumerate() {
                    let index = self.corner(vec![None; rank(data.args[position])]);
                    let elements = self.elements(array, &index.unwrap_or_default());
                    self.touch(elements, position == 0);
                }
            }
            Op::Map | Op::Reduce | Op::Assign => {
                let count = f[data.regions[0]].params.len();
                let length = |axis: usize| match f.expression(data.args[0]) {
                    _ if data.op != Op::Assign => Some(numbers[axis].clone()),
                    Some((op, args)) => Some(self.number(args[op.shape_position()? + axis])),
                    None => None,
                };
                let shape = Vec::from_iter((0..count).map(length));
                if let Some(index) = self.corner(shape) {
                    let params = index.iter().cloned().map(Known::from).collect();
                    self.meeting(Some(inst), |this| {
                        this.region(data.regions[0], inst, params)
                    });
                    let target = operands.iter().take(usize::from(data.op == Op::Assign));
                    let elements = Vec::from_iter(target.flat_map(|it| self.elements(it, &index)));
                    self.touch(elements, true);
                }
            }
            _ => {}
        }
    }

    /// Only one of several elements is really touched.
    fn touch(&mut self, elements: Vec<Window>, writes: bool) -> &mut [Touch] {
        let (first, is_doubtful) = (self.touches.len(), elements.len() > 1);
        self.touches
            .extend(elements.into_iter().map(|element| Touch {
                element,
                field: None,
                writes,
                constant: None,
                updates: false,
                truncates: false,
                certainty: if is_doubtful {
                    Certainty::Unlikely
                } else {
                    self.certainty
                },
                span: self.span,
            }));
        &mut self.touches[first..]
    }
}

impl From<Polynomial> for Known {
    fn from(number: Polynomial) -> Self {
        let windows = Vec::new();
        Self { number, windows }
    }
}

/// A value that, if it is an array or an object, is no part of another.
fn whole(number: Polynomial, ty: Ty) -> Known {
    let rank = match ty {
        Ty::Array(array) => array.rank,
        Ty::Object => 0,
        Ty::Real(_) | Ty::Scratch => return number.into(),
    };
    let windows = vec![Window {
        memory: number.clone(),
        base: number.clone(),
        index: (0..rank).map(axis_symbol).collect(),
    }];
    Known { number, windows }
}

fn row(object: &Known, position: &Polynomial) -> Vec<Window> {
    let mut windows = object.windows.clone();
    windows
        .iter_mut()
        .for_each(|it| it.index.push(position.clone()));
    windows
}
