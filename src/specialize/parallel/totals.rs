//! The variables that outlast an iteration of a parallel loop.
//!
//! The first chunk starts from their real values, and each other from neutral ones. What the chunks
//! end with are the *parts*, which are joined in their order.

use crate::diagnostics::{Diagnostic, Span};
use crate::hir::{self, Expr, Gathering, Local, Mentions, Relation, Stmt, Target, Use};
use crate::ir::{self, Structured};
use crate::specialize::value::{Binding, Static, Tag, Value};
use crate::specialize::{Eval, Specializer, Stop};

const PRELUDE: &str = "totals";

#[derive(Clone, PartialEq)]
pub enum Role {
    Gathered(Gathering, Target),
    /// It takes the value from the chunk that wins this local's contest.
    Follows(Local),
    /// It takes the value from the last chunk that assigns it.
    Last,
}

#[derive(Clone)]
pub struct Total {
    pub local: Local,
    pub role: Role,
}

/// What a loop's source says of its variables.
#[derive(Default)]
pub struct Variables {
    pub totals: Vec<Total>,
    /// The arrays whose elements are only added to, which may need to be totals too.
    pub bins: Vec<Total>,
    /// Each iteration starts without these.
    pub private: Vec<Local>,
}

/// The one way in which a local is gathered, if the loop does nothing else with its value.
fn gathered(uses: &[(Use, Span)]) -> Option<Role> {
    let mut ways = (uses.iter().filter(|it| it.0 != Use::Measured)).map(|it| match &it.0 {
        Use::Gathered(how, target) => Some((how, *target)),
        _ => None,
    });
    let (how, mut target) = ways.next()??;
    for way in ways {
        let other = way.filter(|it| it.0 == how)?.1;
        target = match (target, other) {
            _ if target == other => target,
            (Target::Rebound, Target::Elements) | (Target::Elements, Target::Rebound) => {
                return None;
            }
            (Target::Rebound, _) | (_, Target::Rebound) => Target::Rebound,
            _ => Target::Updated,
        };
    }
    Some(Role::Gathered(how.clone(), target))
}

/// Whether a local seems to be assigned before it is read, though some path would skip that.
fn seems_private(uses: &[(Use, Span)]) -> bool {
    matches!(uses, [(Use::Bound, _), .., (Use::Read | Use::Measured, _)])
        && !uses.iter().any(|it| matches!(it.0, Use::Gathered(..)))
}

fn word(how: &Gathering) -> Value {
    Value::str(match how {
        Gathering::Operator(op) => op.function(),
        Gathering::Contest(test) => test.function(),
        Gathering::Ufunc(name) => name,
    })
}

impl Specializer<'_> {
    pub(super) fn variables(
        &mut self,
        stmt: &Stmt,
        target: &Expr,
        looped: &hir::Loop,
    ) -> Eval<Variables> {
        let Mentions { mut uses, callees } = Mentions::of_loop(target, &looped.body, self.sources);
        for (local, callee) in callees {
            if self.is_users_own(callee) {
                uses.entry(local)
                    .or_default()
                    .push((Use::Read, callee.span));
            }
        }
        let mut variables = Variables::default();
        for (&local, own) in &uses {
            let (is_exposed, is_bound) =
                (looped.exposed.contains(&local), stmt.binds.contains(&local));
            let leader = own.iter().find_map(|it| match it.0 {
                Use::Follows(leader) if looped.exposed.contains(&leader) => Some(leader),
                _ => None,
            });
            let before = self.frame().local(local).value.clone();
            let role = match (leader, gathered(own)) {
                (Some(leader), _) if uses[&leader].len() == 1 && own.len() == 1 => {
                    Role::Follows(leader)
                }
                (Some(leader), _) => return self.refuse_carried(leader, &uses[&leader]),
                (_, Some(role)) if !is_bound && matches!(before, Value::Array(_)) => {
                    variables.bins.push(Total { local, role });
                    continue;
                }
                _ if !is_bound => continue,
                (_, Some(role)) if is_exposed && self.can_be_total(&before) => role,
                _ if !is_exposed => Role::Last,
                _ if seems_private(own) && before.variants().any(|it| *it == UNBOUND) => {
                    variables.private.push(local);
                    Role::Last
                }
                _ => return self.refuse_carried(local, own),
            };
            if matches!(role, Role::Gathered(..)) || !looped.unused_after.contains(&local) {
                variables.totals.push(Total { local, role });
            }
        }
        Ok(variables)
    }

    fn is_users_own(&mut self, callee: &Expr) -> bool {
        let mut is_library = false;
        self.attempt(&mut |this| {
            is_library = match this.expr(callee)? {
                Value::Compound(Tag::Function(it), _) => this.modules[it.module].is_prelude(),
                other => matches!(other, Value::Compound(Tag::Record(_), _)),
            };
            Err(Stop::Reported)
        });
        !is_library
    }

    fn can_be_total(&self, value: &Value) -> bool {
        let is_numeric =
            |it: &Value| matches!(it, Value::Array(_) | Value::Poison) || it.as_number().is_some();
        value.variants().all(|it| is_numeric(it) || *it == UNBOUND)
    }

    fn refuse_carried<T>(&mut self, local: Local, uses: &[(Use, Span)]) -> Eval<T> {
        let name = self.frame().code.locals[local].clone();
        let message = format!("`{name}` is carried from one iteration of `prange` to the next");
        let find = |test: fn(&Use) -> bool| uses.iter().find(|it| test(&it.0)).map(|it| it.1);
        let changed = find(|it| matches!(it, Use::Bound | Use::Gathered(..))).unwrap_or(self.cx.at);
        let mut error = Diagnostic::error(message).label(changed, "one iteration changes it here");
        if let Some(read) = find(|it| *it == Use::Read) {
            error = error.label(read, "and another may read it here");
        }
        let note = "a number or an array is a reduction if the loop only applies one of `+=`, `*=`, \
            `&=`, `|=`, `^=`, `min` and `max` to it";
        let help = format!("assign `{name}` at the start of each iteration, or use `range`");
        self.stop(error.note(note).help(help))
    }

    /// Whether a total is an array that the loop changes and does not replace.
    pub(super) fn is_in_place(&mut self, Total { local, role }: &Total) -> bool {
        matches!(role, Role::Gathered(_, Target::Updated | Target::Elements))
            && matches!(self.frame().local(*local).value, Value::Array(_))
    }

    /// What the later chunks make their starts from, while the first changes the real totals.
    pub(super) fn seeds(&mut self, totals: &[Total]) -> Eval<Vec<Value>> {
        let seed = |Total { local, role }: &Total| {
            let Role::Gathered(how, _) = role else {
                return Ok(UNBOUND);
            };
            let before = self.read(*local)?;
            self.call_prelude(PRELUDE, "seed", &[word(how), before])
        };
        totals.iter().map(seed).collect()
    }

    pub(super) fn start_afresh(&mut self, totals: &[Total], seeds: &[Value]) -> Eval {
        for (Total { local, role }, seed) in totals.iter().zip(seeds) {
            self.frame().local(*local).value = match role {
                Role::Gathered(how, _) => {
                    self.call_prelude(PRELUDE, "neutral", &[word(how), seed.clone()])?
                }
                Role::Follows(_) | Role::Last => UNBOUND,
            };
        }
        Ok(Value::NONE)
    }

    pub(super) fn current_parts(&mut self, totals: &[Total]) -> Vec<Binding> {
        Vec::from_iter(totals.iter().map(|it| self.frame().local(it.local).clone()))
    }

    pub(super) fn joined_parts(
        &mut self,
        totals: &[Total],
        mut joined: Vec<Binding>,
        parts: &[Value],
    ) -> Eval<Vec<Binding>> {
        let earlier = Vec::from_iter(joined.iter().map(|it| it.value.clone()));
        let wins = |this: &mut Self, leader: Local| {
            let found = totals.iter().enumerate().find(|(_, it)| it.local == leader);
            let Some((k, Role::Gathered(Gathering::Contest(test), _))) =
                found.map(|it| (it.0, &it.1.role))
            else {
                return Ok(this.b().boolean(true));
            };
            let holds =
                this.relate(Relation::Order(*test), parts[k].clone(), earlier[k].clone())?;
            this.truth(holds)
        };
        for (k, Total { local, role }) in totals.iter().enumerate() {
            let (total, part) = (earlier[k].clone(), parts[k].clone());
            let is_array = total.variants().any(|it| matches!(it, Value::Array(_)));
            joined[k].value = match role {
                Role::Gathered(Gathering::Operator(op), Target::Rebound) => {
                    self.binary(*op, total, part)?
                }
                Role::Gathered(Gathering::Operator(op), _) => self.in_place(*op, total, part)?,
                Role::Gathered(Gathering::Contest(_), _) if !is_array => {
                    let wins = wins(self, *local)?;
                    self.latest(wins, &total, &part)?
                }
                Role::Gathered(how, target) => {
                    let in_place = self.boolean(*target != Target::Rebound);
                    self.call_prelude(PRELUDE, "joined", &[word(how), total, part, in_place])?
                }
                Role::Follows(_) | Role::Last => {
                    let leader = if let Role::Follows(leader) = role {
                        leader
                    } else {
                        local
                    };
                    let wins = wins(self, *leader)?;
                    self.latest(wins, &total, &part)?
                }
            };
        }
        Ok(joined)
    }

    /// The later value if it wins and has been assigned, or else the earlier.
    fn latest(&mut self, wins: ir::Value, earlier: &Value, later: &Value) -> Eval {
        let later = std::slice::from_ref(later);
        self.branch(wins, |this, wins| match wins {
            true => this.cases(later, &mut |_, later| {
                Ok(if later[0] == UNBOUND {
                    earlier
                } else {
                    &later[0]
                }
                .clone())
            }),
            false => Ok(earlier.clone()),
        })
    }
}

pub const UNBOUND: Value = Value::Static(Static::Unbound);
