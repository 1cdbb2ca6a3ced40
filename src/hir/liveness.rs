//! Finds the locals that nothing reads after paths meet, so that they need not be merged there.

use std::collections::BTreeSet;

use super::{Expr, ExprKind, Local, Loop, Stmt, StmtKind};

/// What the code after some point does with locals.
#[derive(Clone, Default)]
struct Live {
    /// Those that may be read before they are next assigned.
    needed: BTreeSet<Local>,
    /// Those of which one value may be read twice.
    reread: BTreeSet<Local>,
}

impl Live {
    fn read(&mut self, local: Local) {
        if !self.needed.insert(local) {
            self.reread.insert(local);
        }
    }

    fn extend(&mut self, other: Self) {
        self.needed.extend(other.needed);
        self.reread.extend(other.reread);
    }
}

/// What is live where `break`, `continue` and exceptions go.
#[derive(Clone, Copy)]
struct Jumps<'a> {
    leave: &'a Live,
    next: &'a Live,
    failure: &'a Live,
}

static NOTHING: Live = Live {
    needed: BTreeSet::new(),
    reread: BTreeSet::new(),
};

const NO_JUMPS: Jumps = Jumps {
    leave: &NOTHING,
    next: &NOTHING,
    failure: &NOTHING,
};

/// Fills in the `dead` lists of a function's statements, and gives the locals of which one value
/// may be read twice. `lasting` is what outlives its body.
pub(super) fn analyse(body: &mut [Stmt], lasting: BTreeSet<Local>) -> BTreeSet<Local> {
    let at_end = Live {
        needed: lasting.clone(),
        reread: lasting,
    };
    block(body, at_end, NO_JUMPS, true).reread
}

/// What one iteration needs from before it.
fn exposed(target: &Expr, body: &mut [Stmt]) -> BTreeSet<Local> {
    let mut live = block(body, Live::default(), NO_JUMPS, false);
    write(target, &mut live);
    live.needed
}

/// Gives what is live before the statements. With `mark`, `live` and `jumps` are final.
fn block(body: &mut [Stmt], live: Live, jumps: Jumps, mark: bool) -> Live {
    (body.iter_mut().rev()).fold(live, |live, stmt| statement(stmt, live, jumps, mark))
}

fn not_live(locals: &[Local], live: &Live) -> Vec<Local> {
    (locals
        .iter()
        .copied()
        .filter(|local| !live.needed.contains(local)))
    .collect()
}

fn statement(stmt: &mut Stmt, mut live: Live, jumps: Jumps, mark: bool) -> Live {
    live.needed.extend(&jumps.failure.needed);
    if mark {
        stmt.dead = not_live(&stmt.binds, &live);
    }
    match &mut stmt.kind {
        StmtKind::Expr(expr) => read(expr, &mut live),
        StmtKind::Assign(targets, value) => {
            targets
                .iter()
                .rev()
                .for_each(|target| write(target, &mut live));
            read(value, &mut live);
        }
        StmtKind::Update(target, _, value) => {
            read(target, &mut live);
            read(value, &mut live);
        }
        StmtKind::Delete(local) => live.read(*local),
        StmtKind::If(test, then, otherwise) => {
            let taken = block(then, live.clone(), jumps, mark);
            live = block(otherwise, live, jumps, mark);
            live.extend(taken);
            read(test, &mut live);
        }
        StmtKind::While(test, looped) => {
            live = around(looped, &live, jumps, mark, &|live| read(test, live));
            looped.dead = not_live(&stmt.binds, &live);
        }
        StmtKind::For(target, iterable, looped) => {
            if mark {
                looped.exposed = exposed(target, &mut looped.body);
                let after = block(&mut looped.otherwise, live.clone(), jumps, false);
                looped.unused_after = not_live(&stmt.binds, &after);
            }
            live = around(looped, &live, jumps, mark, &|live| write(target, live));
            looped.dead = not_live(&stmt.binds, &live);
            read(iterable, &mut live);
        }
        StmtKind::Break => live.clone_from(jumps.leave),
        StmtKind::Continue => live.clone_from(jumps.next),
        StmtKind::Return(expr) => {
            live.needed.clear();
            read(expr, &mut live);
        }
        StmtKind::Raise(exception, cause) => {
            live.needed.clear();
            read_all([&*exception].into_iter().chain(&*cause), &mut live);
        }
        StmtKind::Match(subject, cases) => {
            let after = live.clone();
            for case in cases.iter_mut().rev() {
                let mut entering = block(&mut case.body, after.clone(), jumps, mark);
                read_all(&case.guard, &mut entering);
                case.pattern.visit(&mut |expr, is_target| match is_target {
                    true => write(expr, &mut entering),
                    false => read(expr, &mut live),
                });
                live.extend(entering);
            }
            read(subject, &mut live);
        }
        StmtKind::Reraise => live.needed.clear(),
        StmtKind::Try(body, handlers, otherwise) => {
            let mut failure = jumps.failure.clone();
            for handler in &mut *handlers {
                let mut entering = block(&mut handler.body, live.clone(), jumps, mark);
                entering.needed.retain(|&local| Some(local) != handler.name);
                entering.needed.extend(&jumps.failure.needed);
                handler.dead = not_live(&stmt.binds, &entering);
                failure.extend(entering);
            }
            live = block(otherwise, live, jumps, mark);
            live = block(
                body,
                live,
                Jumps {
                    failure: &failure,
                    ..jumps
                },
                mark,
            );
            live.extend(failure);
            read_all(handlers.iter().map(|handler| &handler.classes), &mut live);
        }
        StmtKind::Finally(protected, last) => {
            let failure = block(last, jumps.failure.clone(), jumps, false);
            protected.dead = not_live(&stmt.binds, &failure);
            // The block runs before each way out, and one marking serves them all.
            let mut onward = live.clone();
            onward.extend(jumps.leave.clone());
            onward.extend(jumps.next.clone());
            block(last, onward, jumps, mark);
            let [after, leave, next] =
                [&live, jumps.leave, jumps.next].map(|it| block(last, it.clone(), jumps, false));
            let jumps = Jumps {
                leave: &leave,
                next: &next,
                failure: &failure,
            };
            live = block(&mut protected.body, after, jumps, mark);
        }
        StmtKind::With(manager, target, protected) => {
            // The manager may swallow the exception.
            let failure = live.clone();
            protected.dead = not_live(&stmt.binds, &failure);
            live = block(
                &mut protected.body,
                live,
                Jumps {
                    failure: &failure,
                    ..jumps
                },
                mark,
            );
            target.iter().for_each(|target| write(target, &mut live));
            read(manager, &mut live);
        }
    }
    live.needed.extend(&jumps.failure.needed);
    live
}

/// What is live at the head of a loop. `enter` is what each iteration does before the body.
fn around(
    looped: &mut Loop,
    after: &Live,
    outer: Jumps,
    mark: bool,
    enter: &dyn Fn(&mut Live),
) -> Live {
    let mut head = block(&mut looped.otherwise, after.clone(), outer, mark);
    // Going round again reads nothing more, so one pass finds the fixed point. A second one marks.
    for marks in [false, true].into_iter().take(1 + usize::from(mark)) {
        let jumps = Jumps {
            leave: after,
            next: &head,
            ..outer
        };
        let mut entering = block(&mut looped.body, head.clone(), jumps, marks);
        enter(&mut entering);
        head.extend(entering);
    }
    head
}

fn write(target: &Expr, live: &mut Live) {
    match &target.kind {
        ExprKind::Local(local) => drop(live.needed.remove(local)),
        ExprKind::Starred(inner) => write(inner, live),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            items.iter().rev().for_each(|item| write(item, live));
        }
        _ => read(target, live),
    }
}

fn read_all<'e>(exprs: impl IntoIterator<Item = &'e Expr>, live: &mut Live) {
    exprs.into_iter().for_each(|expr| read(expr, live));
}

/// A `:=` may not be reached, so its target stays as live as it was.
fn read(expr: &Expr, live: &mut Live) {
    if let ExprKind::Local(local) = expr.kind {
        live.read(local);
    }
    live.needed.extend(expr.captures());
    live.reread.extend(expr.captures());
    expr.for_each_operand(&mut |operand| read(operand, live));
}
