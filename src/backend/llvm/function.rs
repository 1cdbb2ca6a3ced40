//! One function's control flow, and the values that pass along it.

use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{FunctionValue, InstructionOpcode};
use rustc_hash::FxHashMap;

use super::arrays::Array;
use super::code::{Code, Label, Operand};
use super::debug::{Debug, Lines};
use super::gpu::Kernel;
use super::rescue::Attempt;
use super::unit::Translation;
use crate::ir::{Aliases, End, Function, FunctionId, Inst, Op, Region, Schedule, Ty, Value};
use crate::types::{Kind, Piece};

/// Lanes with more instructions than this take one vector at a time.
const LONGEST_WIDE_BODY: usize = 48;

/// The time of LLVM's vectorisers and schedulers grows with the square of a block's length, or faster.
const LONGEST_BLOCK: usize = 2000;

pub struct Emitter<'a, 'c> {
    pub translation: &'a Translation<'a>,
    pub code: &'a Code<'c>,
    pub f: &'a Function,
    pub function: FunctionValue<'c>,
    /// The runtime's record of the call.
    pub context: Operand<'c>,
    /// Where the entry point puts its results.
    pub result_slots: Option<Operand<'c>>,
    /// A copy of the context's fuel, which can stay in a register.
    pub fuel: Option<Operand<'c>>,
    /// Room for the values of any one message.
    pub message: Operand<'c>,
    /// Numbers, and the addresses of objects and scratch records.
    pub scalars: FxHashMap<Value, Operand<'c>>,
    pub arrays: FxHashMap<Value, Array<'c>>,
    pub alias_classes: FxHashMap<Value, usize>,
    /// Whether the loads and stores here are in a loop whose iterations are independent.
    pub is_independent: bool,
    /// The block that releases these values, and then goes to a `Try`'s test or returns an error.
    pub cleanups: FxHashMap<(Vec<Value>, Option<BasicBlock<'c>>), BasicBlock<'c>>,
    /// Innermost last.
    pub attempts: Vec<Attempt<'c>>,
    /// Where `Exit` and `Next` go.
    pub labels: FxHashMap<Inst, Label<'c>>,
    /// Whether other threads may be counting references to the same objects.
    pub shares_objects: bool,
    /// How many instructions there have been since a loop or a cut.
    stretch: usize,
    /// Set on a GPU, where `context` is the error record.
    pub kernel: Option<Kernel<'c>>,
    debug: Option<&'a Debug<'c>>,
    lines: Option<Lines<'a, 'c>>,
}

impl<'a, 'c> Emitter<'a, 'c> {
    pub fn emit(
        translation: &'a Translation<'a>,
        code: &'a Code<'c>,
        debug: Option<&'a Debug<'c>>,
        id: FunctionId,
    ) {
        let (f, function) = (
            &translation.unit.functions[&id],
            translation.function(code, id),
        );
        let (params, is_entry) = (function.get_params(), id == translation.unit.entry);
        let mut emitter = Self::start(translation, code, debug, f, function);
        if is_entry {
            emitter.result_slots = Some(params[2]);
            emitter.read_slots(params[1], f.params());
        } else {
            emitter.shares_objects = translation
                .unit
                .insts()
                .any(|(f, it)| f[it].op.is_parallel());
            emitter.bind(f.params(), &params[1..]);
        }
        emitter.fetch_fuel();
        emitter.region(f.body, None);
    }

    /// Starts on the body of a parallel loop.
    pub fn beside(&self, body: FunctionValue<'c>) -> Self {
        Self {
            shares_objects: true,
            ..Self::start(self.translation, self.code, self.debug, self.f, body)
        }
    }

    /// Comes back from the body of a parallel loop.
    pub fn resume_lines(&mut self, inst: Inst) {
        self.lines.iter().for_each(Lines::move_to_start);
        self.move_to(inst);
    }

    pub fn start(
        translation: &'a Translation<'a>,
        code: &'a Code<'c>,
        debug: Option<&'a Debug<'c>>,
        f: &'a Function,
        function: FunctionValue<'c>,
    ) -> Self {
        code.enter(code.context.append_basic_block(function, ""));
        let lines = debug.and_then(|debug| debug.lines(code, f, function));
        let polls = f.all_insts().iter().any(|&inst| f[inst].op == Op::Poll);
        let longest_message = f
            .sites()
            .map(|site| site.text.iter().map(Piece::slots).sum())
            .max();
        Self {
            translation,
            code,
            f,
            function,
            context: function.get_params()[0],
            result_slots: None,
            fuel: polls.then(|| code.local_slots(1)),
            message: code.local_slots(longest_message.unwrap_or(0)),
            scalars: FxHashMap::default(),
            arrays: FxHashMap::default(),
            alias_classes: Aliases::new(f).classes(),
            is_independent: false,
            cleanups: FxHashMap::default(),
            attempts: Vec::new(),
            labels: FxHashMap::default(),
            shares_objects: false,
            stretch: 0,
            kernel: None,
            debug,
            lines,
        }
    }

    pub fn label(&self, values: &[Value]) -> Label<'c> {
        self.code.label(&self.field_types(values))
    }

    pub fn jump(&self, to: &Label<'c>, values: &[Value], merges: &[Value]) {
        let fields = self.fields(values, &self.f.types(merges));
        self.code.jump(self.code.pass(to, &fields));
    }

    pub fn arrive(&mut self, at: &Label<'c>, merges: &[Value]) {
        self.bind(merges, &self.code.arrive(at));
    }

    /// `holder` is the `If` or `Try` that a `Yield` gives its results.
    pub fn region(&mut self, region: Region, holder: Option<Inst>) {
        let insts = &self.f[region].insts;
        if self.kernel.is_some() {
            insts.iter().for_each(|&it| self.kernel_inst(it));
            self.kernel_end(region, holder);
        } else {
            insts.iter().for_each(|&it| self.inst(it));
            self.end(region, holder);
        }
    }

    pub fn end(&mut self, region: Region, holder: Option<Inst>) {
        let f = self.f;
        match (&f[region].end, &holder) {
            (End::Yield(values), Some(target))
            | (End::Exit(target, values) | End::Next(target, values), _) => {
                if !self.park(*target, values) {
                    self.jump(&self.labels[target], values, f.merges(*target));
                }
            }
            (End::Return(_), _) if self.kernel.is_some() => self.leave_kernel(),
            (End::Return(values), _) => self.finish(values),
            (End::Raise(site, values), _) => self.raise(site, &self.slots(values), &[]),
            (End::Yield(_) | End::Unreachable, _) => self.dead_end(region),
        }
    }

    fn finish(&mut self, values: &[Value]) {
        self.lines.iter_mut().for_each(Lines::move_to_exit);
        let (code, success) = (self.code, self.code.int32(0));
        if let Some(slots) = self.result_slots {
            self.write_slots(slots, &self.slots(values));
            return code.finish(success);
        }
        self.return_fuel();
        code.finish(code.pack(&[vec![success], self.fields(values, &self.f.results)].concat()));
    }

    fn move_to(&mut self, inst: Inst) {
        if let (Some(lines), Some(location)) = (&mut self.lines, &self.f[inst].location) {
            lines.move_to(location);
        }
    }

    pub fn inst(&mut self, inst: Inst) {
        self.move_to(inst);
        if self.kernel.is_some() && self.on_device(inst) {
            return;
        }
        let (code, data) = (self.code, &self.f[inst]);
        self.stretch += 1;
        if data.op.repeats() {
            self.stretch = 0;
        } else if self.stretch > LONGEST_BLOCK && self.kernel.is_none() {
            self.stretch = 0;
            self.cut_block();
        }
        match &data.op {
            Op::If | Op::Try | Op::Block => {
                let after = self.label(&data.results);
                self.labels.insert(inst, after.clone());
                match data.op {
                    Op::If => self.branch(inst, self.scalar(data.args[0])),
                    Op::Try => self.attempt(inst),
                    _ => self.region(data.regions[0], None),
                }
                self.arrive(&after, &data.results);
            }
            Op::Loop => {
                let (carried, head) = (self.f.carried(inst), self.label(self.f.carried(inst)));
                self.jump(&head, &data.args, carried);
                self.arrive(&head, carried);
                self.labels.insert(inst, head);
                self.vote_at(inst);
                self.region(data.regions[0], None);
                code.enter(code.block());
            }
            Op::For(Schedule::Parallel) => self.parallel(inst),
            Op::For(schedule) => self.counted(inst, *schedule),
            Op::Call(callee) => self.call(inst, *callee),
            Op::Checked(_) | Op::Index | Op::Broadcast | Op::Check => self.check(inst),
            Op::Print => self.print(inst),
            Op::Routine(name) => self.routine(inst, name),
            Op::Attach | Op::Payload => self.payload(inst),
            Op::Catch => self.catch(inst),
            Op::Resume(_) => self.resume(inst),
            Op::Poll => self.poll(inst),
            Op::CheckStack => self.check_stack(inst),
            Op::Dim(_)
            | Op::Stride(_)
            | Op::View(_)
            | Op::Reinterpret
            | Op::ReadOnly
            | Op::State
            | Op::Conflicts { .. } => {
                self.geometry(inst);
            }
            Op::Table(_)
            | Op::ThreadLocal(_)
            | Op::Entropy
            | Op::Clock
            | Op::Global(_)
            | Op::SetGlobal(_)
            | Op::Alloc { .. }
            | Op::Stack { .. }
            | Op::Scratch
            | Op::Reuse { .. }
            | Op::Load
            | Op::Store
            | Op::BlockSum
            | Op::Runtime(_)
            | Op::Retain
            | Op::Release => self.memory(inst),
            Op::New(_) | Op::Get(_) | Op::Set(_) | Op::Same | Op::Address | Op::Freeze => {
                self.object(inst);
            }
            Op::Map | Op::Reduce | Op::Assign | Op::Suspend | Op::Grain => {
                unreachable!("`{}` has been lowered", data.op)
            }
            _ => self.bind(&data.results, &code.unpack(self.arithmetic(inst))),
        }
    }

    fn branch(&mut self, inst: Inst, condition: Operand<'c>) {
        let (f, code) = (self.f, self.code);
        let (arms, regions) = ([code.block(), code.block()], &f[inst].regions);
        let is_rare = |arm: usize| match (&f[regions[arm]].end, &f[regions[arm]].insts[..]) {
            (End::Raise(..), _) => true,
            (End::Yield(values), &[only]) => values.is_empty() && f[only].op == Op::Check,
            _ => false,
        };
        // Such a branch may have been taken out of another, where its condition was defined.
        match (is_rare(0), is_rare(1)) {
            (false, true) => code.expect(code.freeze(condition), arms),
            (true, false) => code.expect(code.not(code.freeze(condition)), [arms[1], arms[0]]),
            _ => drop(code.branch(condition, arms)),
        }
        for (arm, &region) in arms.into_iter().zip(regions) {
            code.enter(arm);
            self.region(region, Some(inst));
        }
    }

    /// The test comes after the body, where LLVM's loop passes want it.
    fn counted(&mut self, inst: Inst, schedule: Schedule) {
        let (f, code, data) = (self.f, self.code, &self.f[inst]);
        let (params, stop) = (&f[data.regions[0]].params, self.scalar(data.args[1]));
        let (head, latch, after) = (
            self.label(params),
            self.label(&data.results),
            self.label(&data.results),
        );
        let test = |counter, carried: Vec<Operand<'c>>| {
            let state = [vec![counter], carried].concat();
            let targets = [code.pass(&head, &state), code.pass(&after, &state[1..])];
            code.branch(code.compare(IntPredicate::SLT, counter, stop), targets)
        };
        test(
            self.scalar(data.args[0]),
            self.fields(f.initial(inst), &f.types(&data.results)),
        );

        // Memory that is made in the body may be the same in every iteration.
        let makes_memory = |&held: &Inst| {
            let made = f[held]
                .results
                .iter()
                .any(|&it| !matches!(f[it].ty, Ty::Real(_)));
            matches!(f[held].op, Op::Call(_)) || (made && !f[held].op.is_pure())
        };
        let is_independent = matches!(schedule, Schedule::Independent | Schedule::Lanes)
            && !f.inside(inst).iter().any(makes_memory);
        let outside = self.is_independent;
        self.is_independent |= is_independent;
        self.arrive(&head, params);
        self.labels.insert(inst, latch.clone());
        self.region(data.regions[0], None);
        self.is_independent = outside;

        self.move_to(inst);
        let carried = code.arrive(&latch);
        let next = code.exact(InstructionOpcode::Add, self.scalar(params[0]), code.int(1));
        let is_float = |&it: &Value| matches!(f[it].ty, Ty::Real(it) if it.kind() == Kind::Float);
        let kind = match schedule {
            Schedule::Fallback => "fallback",
            Schedule::Lanes if f[data.args[1]].range.high <= 8 => "jammed",
            Schedule::Lanes if f.inside(inst).len() <= LONGEST_WIDE_BODY => "wide",
            _ if is_independent => "independent",
            _ if f.carried(inst).iter().any(is_float) => "chained",
            _ => "ordered",
        };
        let hints = (self.lines.iter()).fold(code.metadata(kind), |hints, it| it.of_loop(hints));
        code.annotate(test(next, carried), "llvm.loop", hints);
        self.arrive(&after, &data.results);
    }

    fn call(&mut self, inst: Inst, id: FunctionId) {
        let (code, data) = (self.code, &self.f[inst]);
        let callee = &self.translation.unit.functions[&id];
        let args = [
            vec![self.context],
            self.fields(&data.args, &callee.types(callee.params())),
        ]
        .concat();
        self.return_fuel();
        let call = code.call_function(self.translation.function(code, id), &args);
        let results = code.unpack(call.try_as_basic_value().unwrap_basic());
        self.pass_on_error(inst, results[0]);
        self.fetch_fuel();
        self.bind(&data.results, &results[1..]);
    }
}
