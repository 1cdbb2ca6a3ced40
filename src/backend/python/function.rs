//! One function's control flow.
//!
//! A `Block` is a `while True` that runs once, so that `break` leaves it. Python can leave only the
//! innermost loop: to go further, code sets `jump` to the label of its target, and each loop on the
//! way passes it on. CPython also limits nesting, so whatever lies too deep becomes a *part*, a
//! closure that shares the function's variables.

use std::collections::BTreeSet;
use std::mem;

use super::definition::{Definition, Line, Position, bare_tuple, listed};
use crate::diagnostics::{Sources, Span};
use crate::ir::{End, Function, FunctionId, Inst, Op, Region, Site, Value};

/// CPython allows 20 and 100. One instruction adds at most a few to each.
const MOST_LOOPS: usize = 14;
const MOST_INDENTS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Construct(Inst),
    /// From a part, with the function's results in `results`.
    Caller,
}

impl Target {
    fn label(self) -> i64 {
        match self {
            Self::Construct(inst) => i64::from(inst.as_u32()) + 1,
            Self::Caller => -1,
        }
    }
}

/// The body of the Python function that is being written.
#[derive(Default)]
struct Suite {
    is_part: bool,
    lines: Vec<Line>,
    indents: usize,
    loops: Vec<Inst>,
    /// How much the `try` statements around here count towards CPython's limit on loops.
    attempts: usize,
    assigned: BTreeSet<String>,
    /// Where `jump` may be heading after the statements so far.
    heading: BTreeSet<Target>,
}

pub struct Writer<'a> {
    pub f: &'a Function,
    pub sources: &'a Sources,
    /// The name of a function of the same unit.
    pub name_of: &'a dyn Fn(FunctionId) -> String,
    /// Whether it has arrays in its frame, which end when it returns.
    has_frame: bool,
    home: Option<Span>,
    position: Position,
    suite: Suite,
    parts: Vec<Line>,
    shared: BTreeSet<String>,
}

/// `defined` is where the user's function is, if that is known.
pub fn define(
    (id, f): (FunctionId, &Function),
    defined: Option<Span>,
    name_of: &dyn Fn(FunctionId) -> String,
    sources: &Sources,
) -> Definition {
    let first = f.sites().find_map(|site| site.frames.last());
    let home = first.map(|frame| defined.unwrap_or(frame.span));
    let position = home.map_or(Position::NOWHERE, |it| Position::of(it, sources).start());
    let is_stack = |&inst: &Inst| matches!(f[inst].op, Op::Stack { .. });
    let mut writer = Writer {
        f,
        sources,
        name_of,
        has_frame: f.all_insts().iter().any(is_stack),
        home,
        position,
        suite: Suite::default(),
        parts: Vec::new(),
        shared: BTreeSet::new(),
    };
    writer.suite.indents = 1;
    writer.region(f.body, None);

    let params = f.params().iter().map(Value::to_string);
    let params = listed(["call".to_owned()].into_iter().chain(params));
    let shared = String::from_iter(writer.shared.iter().map(|name| format!("{name} = ")));
    let jumps = writer.suite.assigned.contains("jump");
    let head = [
        Some(format!("def {}({params}):", name_of(id))),
        (!shared.is_empty()).then(|| format!("    {shared}None")),
        jumps.then(|| "    jump = None".to_owned()),
        (writer.has_frame).then(|| "    frame = Frame()".to_owned()),
    ];
    let head = head.into_iter().flatten();
    let head = head.map(|text| Line { text, position });
    Definition {
        name: name_of(id),
        title: first.map_or(f.name.clone(), |frame| frame.function.to_string()),
        file: home.map(|span| sources.name(span.file).to_owned()),
        lines: head.chain(writer.parts).chain(writer.suite.lines).collect(),
    }
}

impl Writer<'_> {
    pub fn line(&mut self, text: impl AsRef<str>) {
        let text = "    ".repeat(self.suite.indents) + text.as_ref();
        let position = self.position;
        self.suite.lines.push(Line { text, position });
    }

    /// A compound statement. What follows it goes back to the line where it started.
    pub fn nest(&mut self, header: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{}:", header.as_ref()));
        let (length, position) = (self.suite.lines.len(), self.position);
        self.suite.indents += 1;
        body(self);
        if self.suite.lines.len() == length {
            self.line("pass");
        }
        self.suite.indents -= 1;
        self.position = position;
    }

    fn bound(&mut self, name: String) -> String {
        self.suite.assigned.insert(name.clone());
        name
    }

    /// The variables of some values, as the target of an assignment from a tuple.
    fn unpacked(&mut self, values: &[Value]) -> String {
        bare_tuple(values.iter().map(|value| self.bound(value.to_string())))
    }

    pub fn assign(&mut self, variable: impl ToString, expression: impl AsRef<str>) {
        let variable = self.bound(variable.to_string());
        self.line(format!("{variable} = {}", expression.as_ref()));
    }

    pub fn unpack(&mut self, values: &[Value], expression: impl AsRef<str>) {
        let targets = self.unpacked(values);
        self.line(format!("{targets} = {}", expression.as_ref()));
    }

    fn merge(&mut self, merges: &[Value], values: &[Value]) {
        match (merges, values) {
            ([], _) => {}
            ([merge], &[value]) => self.assign(merge, self.operand(value)),
            _ => self.unpack(merges, self.arguments(values)),
        }
    }

    /// An instruction without a site stays on the line before it.
    fn move_to(&mut self, site: Option<&Site>) {
        let span = site.and_then(|site| site.frames.last()).map(|it| it.span);
        if let Some(span) = span.filter(|span| self.home.is_some_and(|it| it.file == span.file)) {
            self.position = Position::of(span, self.sources);
        }
    }

    /// `holder` is the instruction that takes what the region yields.
    fn region(&mut self, region: Region, holder: Option<Inst>) {
        let f = self.f;
        for &inst in &f[region].insts {
            self.move_to(f[inst].site.as_ref());
            let is_deep = self.suite.loops.len() + self.suite.attempts >= MOST_LOOPS
                || self.suite.indents >= MOST_INDENTS;
            match is_deep && !f[inst].regions.is_empty() {
                true => self.part(inst),
                false => self.instruction(inst),
            }
        }
        match (&f[region].end, holder) {
            (End::Yield(values), Some(inst)) if matches!(f[inst].op, Op::If | Op::Try) => {
                self.merge(&f[inst].results, values);
            }
            (End::Yield(values), Some(inst)) => {
                self.line(format!("{}.append({})", elements(inst), self.tuple(values)));
            }
            (End::Exit(block, values), _) => {
                self.merge(&f[*block].results, values);
                self.jump(Target::Construct(*block));
            }
            (End::Next(looped, values), _) => {
                self.merge(f.carried(*looped), values);
                self.jump(Target::Construct(*looped));
            }
            (End::Return(values), _) => self.finish(values),
            (End::Raise(site, values), _) => {
                self.move_to(Some(site));
                self.raise(site, values);
            }
            (End::Yield(_) | End::Unreachable, _) => {
                self.line("raise fault('reached code that is marked unreachable')");
            }
        }
    }

    fn finish(&mut self, values: &[Value]) {
        if self.has_frame {
            self.line("frame.end()");
        }
        if self.suite.is_part {
            self.assign("results", self.tuple(values));
            self.jump(Target::Caller);
        } else {
            self.line(format!("return {}", self.tuple(values)));
        }
    }

    /// The statement that goes to a target from here, if one is enough.
    fn direct(&self, target: Target) -> Option<&'static str> {
        match target {
            Target::Construct(inst) if self.suite.loops.last() != Some(&inst) => None,
            Target::Construct(inst) if self.f[inst].op == Op::Block => Some("break"),
            Target::Construct(_) => Some("continue"),
            Target::Caller => (!self.suite.is_part).then_some("return results"),
        }
    }

    fn step_out(&mut self, target: impl IntoIterator<Item = Target>) {
        self.suite.heading.extend(target);
        self.line(match self.suite.loops.as_slice() {
            [] => "return",
            [..] => "break",
        });
    }

    fn jump(&mut self, target: Target) {
        match self.direct(target) {
            Some(statement) => self.line(statement),
            None => {
                self.assign("jump", target.label().to_string());
                self.step_out([target]);
            }
        }
    }

    /// Finishes or passes on the jumps that have left the statement before.
    fn relay(&mut self, heading: BTreeSet<Target>) {
        let mut further = Vec::new();
        for target in heading {
            match self.direct(target) {
                Some(statement) => self.nest(format!("if jump == {}", target.label()), |this| {
                    this.assign("jump", "None");
                    this.line(statement);
                }),
                None => further.push(target),
            }
        }
        if !further.is_empty() {
            self.nest("if jump", |this| this.step_out(further));
        }
    }

    fn repeat(&mut self, inst: Inst, header: String) {
        let earlier = mem::take(&mut self.suite.heading);
        self.suite.loops.push(inst);
        self.nest(header, |this| {
            this.region(this.f[inst].regions[0], Some(inst))
        });
        self.suite.loops.pop();
        let heading = mem::replace(&mut self.suite.heading, earlier);
        self.relay(heading);
    }

    fn part(&mut self, inst: Inst) {
        let own = Suite {
            is_part: true,
            indents: 2,
            ..Suite::default()
        };
        let (outer, position) = (mem::replace(&mut self.suite, own), self.position);
        self.instruction(inst);
        let mut own = mem::replace(&mut self.suite, outer);
        own.assigned.insert("jump".to_owned());
        let name = format!("part{}", inst.as_u32());
        let head = [
            format!("    def {name}():"),
            format!("        nonlocal {}", listed(own.assigned.iter().cloned())),
        ];
        self.parts.extend(head.map(|text| Line { text, position }));
        self.parts.extend(own.lines);
        self.shared.extend(own.assigned);
        self.line(format!("{name}()"));
        self.relay(own.heading);
    }

    pub fn branch(&mut self, inst: Inst) {
        let data = &self.f[inst];
        let headers = [
            format!("if {}", self.operand(data.args[0])),
            "else".to_owned(),
        ];
        for (header, &region) in headers.iter().zip(&data.regions) {
            self.nest(header, |this| this.region(region, Some(inst)));
        }
    }

    pub fn attempt(&mut self, inst: Inst) {
        let (f, data) = (self.f, &self.f[inst]);
        self.suite.attempts += 2;
        self.nest("try", |this| this.region(data.regions[0], Some(inst)));
        self.nest("except BaseException", |this| {
            let class = this.class(f.caught_by(inst));
            this.nest(format!("if not call.catches({class})"), |this| {
                this.release(&data.cleanup);
                this.line("raise");
            });
            this.region(data.regions[1], None);
        });
        self.suite.attempts -= 2;
    }

    pub fn block(&mut self, inst: Inst) {
        self.repeat(inst, "while True".to_owned());
    }

    pub fn endless(&mut self, inst: Inst) {
        self.merge(self.f.carried(inst), self.f.initial(inst));
        self.block(inst);
    }

    pub fn counted(&mut self, inst: Inst) {
        let (f, data) = (self.f, &self.f[inst]);
        self.merge(f.carried(inst), f.initial(inst));
        let counter = self.bound(f[data.regions[0]].params[0].to_string());
        let bounds = self.arguments(&data.args[..2]);
        self.repeat(inst, format!("for {counter} in range({bounds})"));
        self.merge(&data.results, f.carried(inst));
    }

    /// A parallel loop, whose chunks run in order here.
    pub fn counted_with_cleanup(&mut self, inst: Inst) {
        self.suite.attempts += 1;
        self.nest("try", |this| this.counted(inst));
        self.nest("except BaseException", |this| {
            this.release(&this.f[inst].cleanup);
            this.line("raise");
        });
        self.suite.attempts -= 1;
    }

    /// Runs a region for each of some indices, and gives the name of the list of its elements.
    pub fn collect(&mut self, inst: Inst, indices: &str) -> String {
        self.assign(elements(inst), "[]");
        let index = self.unpacked(&self.f[self.f[inst].regions[0]].params);
        self.repeat(inst, format!("for {index} in {indices}"));
        elements(inst)
    }
}

fn elements(inst: Inst) -> String {
    format!("elements{}", inst.as_u32())
}
