//! Why a loop was not vectorised, in the user's terms.
//!
//! LLVM's remark says what sort of thing was in its way. Where it does not also say which, that is
//! looked for in the loop's IR.

use indexmap::IndexMap;

use super::checks::kind_at;
use super::loops::Remark;
use super::outline::{Item, is_container_code, span_of};
use super::subject::Subject;
use crate::diagnostics::Span;
use crate::ir::{
    Binary, Def, End, Flow, Function, FunctionId, Inst, InstData, Op, Site, Ty, Value,
};
use crate::types::{ArrayType, Layout};

/// More would not fit a line, and the first are the ones to remove first.
const MOST_SHOWN: usize = 2;

const NEEDS: &str = "needs a result of the iteration before";

pub struct Obstacle {
    pub kind: &'static str,
    /// A clause.
    pub text: String,
    pub hint: Option<&'static str>,
    pub span: Option<Span>,
}

type Finder<'a> = fn(&Search<'a>, Option<&InstData>) -> Option<Obstacle>;

struct Search<'a> {
    subject: &'a Subject<'a>,
    f: &'a Function,
    id: FunctionId,
    looped: Inst,
    span: Span,
    body: Vec<Inst>,
}

pub fn obstacles<'a>(subject: &'a Subject, item: &Item<'a>, remarks: &[Remark]) -> Vec<Obstacle> {
    // What the user can least change comes first: without that, a hint on the rest would mislead.
    let finders: [(&[&str], Finder); 7] = [
        (
            &[
                "could not be identified as reduction",
                "cannot be used outside",
            ],
            Search::recurrence,
        ),
        (
            &["unsafe dependent memory", "loop invariant address"],
            Search::dependence,
        ),
        (&["call", "instruction cannot", "type cannot"], Search::call),
        (
            &[
                "exit",
                "uncountable",
                "faulting",
                "number of loop iterations",
                "control flow",
                "switch",
            ],
            Search::exit,
        ),
        (
            &["array bounds", "memory dependencies", "reorder memory"],
            Search::overlap,
        ),
        (&["reorder floating-point"], Search::float_total),
        (
            &["vectorization is not beneficial", "interleaved loop"],
            Search::cost,
        ),
    ];
    let (search, f, looped) = (Search::new(subject, item), item.f, item.at.1);
    let mut found = IndexMap::new();
    for (words, find) in finders {
        let matching = (remarks.iter()).filter(|(_, text)| {
            let text = text.to_lowercase();
            words.iter().any(|it| text.contains(it))
        });
        let pointed = matching.map(|(at, _)| at.filter(|it| it.0 == item.at.0 && it.1 != looped));
        let obstacle = pointed
            .into_iter()
            .find_map(|at| find(&search, at.map(|it| &f[it.1])));
        if let Some(obstacle) = obstacle {
            found.entry(obstacle.kind).or_insert(obstacle);
        }
    }
    if found.is_empty() {
        let said = remarks
            .iter()
            .find_map(|it| it.1.strip_prefix("loop not vectorized: "));
        let text = format!("LLVM says: {}", said.unwrap_or("it found no way"));
        return vec![Obstacle::new("other", text, None)];
    }
    found.into_values().take(MOST_SHOWN).collect()
}

/// An access that goes down a column, where an outer loop could go along the row.
pub fn jump(subject: &Subject, item: &Item) -> Option<Obstacle> {
    Search::new(subject, item).jump()
}

impl Obstacle {
    fn new(kind: &'static str, text: impl Into<String>, span: Option<Span>) -> Self {
        let (text, hint) = (text.into(), None);
        Self {
            kind,
            text,
            hint,
            span,
        }
    }

    fn hint(self, hint: impl Into<Option<&'static str>>) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }
}

impl<'a> Search<'a> {
    fn new(subject: &'a Subject, item: &Item<'a>) -> Self {
        let (f, (id, looped), span) = (item.f, item.at, item.span);
        Self {
            subject,
            f,
            id,
            looped,
            span,
            body: f.inside(looped),
        }
    }

    /// `unknown` stands for what has no text of its own.
    fn cite(&self, span: Option<Span>, unknown: &str) -> String {
        let span = span.filter(|&it| it != self.span);
        span.map_or(unknown.to_owned(), |it| self.subject.cite(it, self.span))
    }

    fn insts(&self) -> impl Iterator<Item = &'a InstData> {
        self.body.iter().map(|&inst| &self.f[inst])
    }

    fn ends(&self) -> impl Iterator<Item = &'a End> {
        let holders = self.insts().chain([&self.f[self.looped]]);
        holders
            .flat_map(|it| &it.regions)
            .map(|&it| &self.f[it].end)
    }

    /// The instructions of the loop that some values are computed from, in one iteration.
    fn feeding(&self, values: &[Value]) -> Vec<Inst> {
        let (flow, mut pending, mut seen) = (Flow::new(self.f), values.to_vec(), Vec::new());
        let mut found = Vec::new();
        while let Some(value) = pending.pop() {
            if let Def::Result(inst) = self.f[value].def
                && !self.f.precedes(value, self.looped)
                && !seen.contains(&value)
            {
                seen.push(value);
                found.push(inst);
                pending.extend(
                    self.f[inst]
                        .args
                        .iter()
                        .chain(flow.inputs(value).unwrap_or(&[])),
                );
            }
        }
        found
    }

    fn has_loaded_index(&self, access: &InstData) -> bool {
        let rank = self.f.array_type(access.args[0]).rank;
        let sources = self.feeding(&access.args[1..=rank]);
        sources.iter().any(|&it| self.f[it].op == Op::Load)
    }

    /// The instruction by which a carried value depends on itself, unless it only counts or gathers.
    fn feedback(&self, flow: &Flow, carried: Value) -> Option<Inst> {
        let (f, next) = (self.f, flow.inputs(carried)?.get(1..)?);
        let (chain, reads) = (self.feeding(next), |it: &&Inst| {
            f[**it].args.contains(&carried)
        });
        let (&user, &last) = (chain.iter().find(reads)?, chain.first()?);
        let is_direct = last == user || matches!(f[last].op, Op::Select | Op::If | Op::Block);
        let (Op::Binary(op) | Op::Exact(op) | Op::Checked(op)) = f[user].op else {
            return Some(if f[last].regions.is_empty() {
                last
            } else {
                user
            });
        };
        let is_fixed = |&it: &Value| it == carried || f.precedes(it, self.looped);
        let counts = matches!(op, Binary::Add | Binary::Sub)
            && f[carried].ty == Ty::INT
            && f[user].args.iter().all(is_fixed);
        let gathers = self.body.iter().filter(reads).count() == 1
            && !matches!(
                op,
                Binary::Div | Binary::FloorDiv | Binary::Mod | Binary::Shl | Binary::Shr
            );
        (!(is_direct && (counts || gathers))).then_some(if f[last].regions.is_empty() {
            last
        } else {
            user
        })
    }

    fn recurrence(&self, _: Option<&InstData>) -> Option<Obstacle> {
        let (flow, carried) = (Flow::new(self.f), self.f.carried(self.looped).iter());
        let culprit = carried.filter_map(|&it| self.feedback(&flow, it)).next();
        let span = culprit
            .and_then(|it| span_of(&self.f[it]))
            .filter(|&it| it != self.span);
        let obstacle = Obstacle::new(
            "recurrence",
            format!("{} {NEEDS}", self.cite(span, "it")),
            span,
        );
        // Without a span the value is the library's or LLVM's, such as an element in a register.
        let is_plain = || self.exit(None).is_none() && self.call(None).is_none();
        match span {
            Some(_) => Some(obstacle),
            None if !is_plain() => None,
            None if self.insts().any(|it| it.op == Op::Store)
                && self.subject.is_loop_statement(self.span) =>
            {
                self.dependence(None)
            }
            None => Some(obstacle),
        }
    }

    fn dependence(&self, at: Option<&InstData>) -> Option<Obstacle> {
        let stores = || self.insts().filter(|it| it.op == Op::Store);
        let access = at
            .filter(|it| it.op == Op::Store)
            .or_else(|| stores().next());
        let Some(access) = access.filter(|_| self.subject.is_loop_statement(self.span)) else {
            let text = "one iteration may use what another writes";
            return Some(Obstacle::new("dependence", text, None));
        };
        if stores().any(|it| self.has_loaded_index(it)) {
            return self.overlap(at);
        }
        let (span, rank) = (span_of(access), self.f.array_type(access.args[0]).rank);
        let (place, target) = (&access.args[..=rank], self.cite(span, "what it writes"));
        let new = |text| Obstacle::new("dependence", text, span);
        if place.iter().all(|&it| self.f.precedes(it, self.looped)) {
            let obstacle = new(format!("every iteration writes to {target}"));
            return Some(
                obstacle.hint("keep the value in a variable, and store it after the loop"),
            );
        }
        let is_access = |it: &&InstData| matches!(it.op, Op::Load | Op::Store);
        let mut rivals = self
            .insts()
            .filter(is_access)
            .filter(|it| it.args[0] == place[0]);
        let obstacle = new(format!("another iteration may use {target}"));
        Some(match rivals.all(|it| it.args.starts_with(place)) {
            true => self.jump().unwrap_or(obstacle),
            false => {
                obstacle.hint("if an iteration should see only old values, write to a second array")
            }
        })
    }

    fn overlap(&self, _: Option<&InstData>) -> Option<Obstacle> {
        let scattered = |op: Op| {
            self.insts()
                .find(|it| it.op == op && self.has_loaded_index(it))
        };
        Some(match (scattered(Op::Store), scattered(Op::Load)) {
            (Some(store), _) => {
                let target = self.cite(span_of(store), "its store");
                let text =
                    format!("the data decide where {target} goes, so two iterations may collide");
                Obstacle::new("overlap", text, span_of(store))
            }
            (None, Some(load)) => {
                let source = self.cite(span_of(load), "a load");
                Obstacle::new(
                    "overlap",
                    format!("{source} may read what the loop writes"),
                    span_of(load),
                )
                .hint(
                    "write to an array that this function makes, which cannot overlap an argument",
                )
            }
            (None, None) => {
                Obstacle::new("overlap", "what it writes may overlap what it reads", None)
            }
        })
    }

    fn call(&self, at: Option<&InstData>) -> Option<Obstacle> {
        let describe = |data: &InstData| {
            let (span, what) = (span_of(data), self.cite(span_of(data), "it"));
            let new = |kind, deed: &str| Obstacle::new(kind, format!("{what} {deed}"), span);
            Some(match &data.op {
                Op::Libm(name) if !name.starts_with("pycc_") => new("library", &format!("calls the C library's `{name}`"))
                    .hint("NumPy's `exp`, `log`, `sin` and their kin are inline arithmetic, also on scalars"),
                Op::Call(id) if is_container_code(&self.subject.trace.stages.lowered.functions[id]) => {
                    new("objects", "works on a container")
                }
                Op::Call(_) => new("call", "calls a function that is not inlined"),
                Op::Libm(_) | Op::Runtime(_) | Op::Routine(_) => new("call", "calls the runtime"),
                Op::Print => new("call", "prints"),
                Op::Alloc { .. } | Op::Reuse { .. } | Op::New(_) => new("allocation", "allocates"),
                Op::Retain | Op::Release => new("objects", "counts references to arrays or objects"),
                _ => return None,
            })
        };
        // LLVM takes arithmetic that tests for overflow for a call.
        let checked = || {
            at.filter(|it| matches!(it.op, Op::Checked(_)))
                .and_then(|it| self.check(it))
        };
        (at.and_then(describe).or_else(checked)).or_else(|| self.insts().find_map(describe))
    }

    fn exit(&self, _: Option<&InstData>) -> Option<Obstacle> {
        if self.f[self.looped].op == Op::Loop {
            return Some(match self.subject.starts_with(self.span, &["while"]) {
                true => Obstacle::new(
                    "uncounted",
                    "a `while` loop has no count of iterations",
                    None,
                )
                .hint("if the count is known when the loop starts, write a `for` over a `range`"),
                false => Obstacle::new(
                    "uncounted",
                    "it yields, or takes its items one at a time",
                    None,
                ),
            });
        }
        let leaves = |end: &End| {
            matches!(end, End::Return(_))
                || end
                    .target()
                    .is_some_and(|it| it != self.looped && !self.body.contains(&it))
        };
        if self.ends().any(leaves) {
            return Some(Obstacle::new("exit", "it can end early", None));
        }
        let is_left =
            |&&it: &&Inst| self.f[it].op.is_check() && self.subject.survives((self.id, it));
        let checks = (self.body.iter().filter(is_left)).filter_map(|&it| self.check(&self.f[it]));
        let raises = self.ends().filter_map(|end| match end {
            End::Raise(site, _) => self.raising(site),
            _ => None,
        });
        checks.chain(raises).next()
    }

    fn check(&self, check: &InstData) -> Option<Obstacle> {
        self.raising(check.site.as_ref()?)
    }

    fn raising(&self, site: &Site) -> Option<Obstacle> {
        let span = self.subject.span_of(site)?;
        let what = self.cite(Some(span), "each element");
        if self.subject.starts_with(span, &["raise", "assert"]) {
            let obstacle = Obstacle::new("check", format!("{what} can end it"), Some(span));
            return Some(obstacle.hint("test the data before or after the loop"));
        }
        let kind = kind_at(self.subject, site, span)?;
        let text = format!("{what} keeps its check ({})", kind.name());
        Some(Obstacle::new("check", text, Some(span)).hint(kind.hint()))
    }

    fn float_total(&self, at: Option<&InstData>) -> Option<Obstacle> {
        let span = at.and_then(span_of);
        let text = format!(
            "{} must round in the order of the source",
            self.cite(span, "its total")
        );
        let carried = self.f.carried(self.looped);
        let sum = at.filter(|it| matches!(it.op, Op::Binary(Binary::Add | Binary::Sub)));
        let sum = sum.filter(|_| self.subject.is_loop_statement(self.span));
        let hint = sum.map(|sum| {
            let earlier = self.feeding(&sum.args).into_iter().map(|it| &self.f[it]);
            match earlier.chain([sum]).flat_map(|it| &it.args).any(|it| carried.contains(it)) {
                true => "`fast-math = true` allows another order; `a.sum()` and `a @ b` use vectors without it",
                false => "keep the total in a variable, whose terms `fast-math = true` may then regroup",
            }
        });
        Some(Obstacle::new("float-order", text, span).hint(hint))
    }

    fn cost(&self, _: Option<&InstData>) -> Option<Obstacle> {
        let text = "LLVM expects vectors to be no faster";
        Some(match self.jump() {
            Some(jump) => Obstacle {
                text: format!("{text}, since {}", jump.text),
                ..jump
            },
            None => Obstacle::new("cost", text, None),
        })
    }

    fn jump(&self) -> Option<Obstacle> {
        let f = self.f;
        let counts = |index: Value, is_wanted: &dyn Fn(Inst) -> bool| {
            let operands = self
                .feeding(&[index])
                .into_iter()
                .flat_map(|it| f[it].args.first());
            (operands.chain([&index]))
                .any(|&it| matches!(f[it].def, Def::Param(it) if is_wanted(it)))
        };
        let jumps = |access: &&InstData| {
            let array =
                matches!(access.op, Op::Load | Op::Store).then(|| f.array_type(access.args[0]));
            let array = array.filter(|it| it.rank > 1 && it.layout == Layout::C);
            array.is_some_and(|ArrayType { rank, .. }| {
                let is_own = |&index: &Value| counts(index, &|it| it == self.looped);
                let last = access.args[rank];
                access.args[1..rank].iter().any(is_own) && !is_own(&last) && counts(last, &|_| true)
            })
        };
        self.subject.is_loop_statement(self.span).then_some(())?;
        let span = span_of(self.insts().find(jumps)?);
        let text = format!("{} jumps from row to row", self.cite(span, "it"));
        Some(
            Obstacle::new("stride", text, span)
                .hint("let the innermost loop run along the last axis"),
        )
    }
}
