//! How the body of a loop uses each local, which shows the totals that it only adds to.
//!
//! In `s = s + a[i] * w`, `s` is *gathered* by addition, and `a`, `i` and `w` are read.

use std::collections::BTreeMap;

use super::{Expr, ExprKind, Local, Name, Operator, Relation, Stmt, StmtKind};
use crate::diagnostics::{Sources, Span};
use crate::types::Comparison;

/// How two partial totals make one.
#[derive(Clone, PartialEq)]
pub enum Gathering {
    Operator(Operator),
    /// The later one wins if it compares like this with the earlier.
    Contest(Comparison),
    /// A function of NumPy.
    Ufunc(Name),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// `x = x + e`.
    Rebound,
    /// `x += e`.
    Updated,
    /// `x[k] += e`.
    Elements,
}

#[derive(Clone, PartialEq)]
pub enum Use {
    Read,
    /// `len(x)`, `x.shape` and the like.
    Measured,
    Bound,
    Gathered(Gathering, Target),
    /// It is assigned when this local's contest is won, as `where` is in an argmax.
    Follows(Local),
}

#[derive(Default)]
pub struct Mentions<'h> {
    /// In the order of evaluation.
    pub uses: BTreeMap<Local, Vec<(Use, Span)>>,
    /// The functions that gather a local, if they are the ones that they are named as.
    pub callees: Vec<(Local, &'h Expr)>,
}

struct Reader<'h, 't> {
    found: Mentions<'h>,
    sources: &'t Sources,
}

/// The operator that joins the partial totals of another.
fn family(op: Operator) -> Option<Operator> {
    match op {
        Operator::Add | Operator::Subtract => Some(Operator::Add),
        Operator::Multiply | Operator::Divide => Some(Operator::Multiply),
        Operator::And | Operator::Or | Operator::Xor => Some(op),
        _ => None,
    }
}

fn gathering_of(callee: &Expr) -> Option<Gathering> {
    let (ExprKind::Global(name) | ExprKind::Attribute(_, name)) = &callee.kind else {
        return None;
    };
    Some(match &**name {
        "max" => Gathering::Contest(Comparison::Gt),
        "min" => Gathering::Contest(Comparison::Lt),
        "add" => Gathering::Operator(Operator::Add),
        "multiply" => Gathering::Operator(Operator::Multiply),
        "maximum" | "minimum" | "fmax" | "fmin" | "logical_and" | "logical_or" => {
            Gathering::Ufunc(name.clone())
        }
        _ => return None,
    })
}

/// The `x` of `x` or `x[i][j]`, and the subscripts.
fn place(expr: &Expr) -> Option<(Local, Vec<&Expr>)> {
    match &expr.kind {
        ExprKind::Local(local) => Some((*local, Vec::new())),
        ExprKind::Subscript(parts) => {
            let (local, mut subscripts) = place(&parts[0])?;
            subscripts.push(&parts[1]);
            Some((local, subscripts))
        }
        _ => None,
    }
}

/// The targets and values of a block that does nothing but assign.
fn assignments(body: &[Stmt]) -> Option<Vec<(&Expr, &Expr)>> {
    let mut pairs = Vec::new();
    for stmt in body {
        let StmtKind::Assign(targets, value) = &stmt.kind else {
            return None;
        };
        for target in targets {
            match (&target.kind, &value.kind) {
                (ExprKind::Tuple(a), ExprKind::Tuple(b)) if a.len() == b.len() => {
                    pairs.extend(a.iter().zip(b));
                }
                _ => pairs.push((target, value)),
            }
        }
    }
    Some(pairs)
}

/// An expression that is a total, joined with some operands.
struct Joining<'h> {
    how: Gathering,
    operands: Vec<&'h Expr>,
    callee: Option<&'h Expr>,
}

impl<'h> Mentions<'h> {
    pub fn of_loop(target: &'h Expr, body: &'h [Stmt], sources: &Sources) -> Self {
        let found = Self::default();
        let mut reader = Reader { found, sources };
        reader.write(target);
        reader.block(body);
        reader.found
    }
}

impl<'h> Reader<'h, '_> {
    fn note(&mut self, local: Local, how: Use, span: Span) {
        self.found.uses.entry(local).or_default().push((how, span));
    }

    fn is_same(&self, a: &Expr, b: &Expr) -> bool {
        let words = |expr: &Expr| self.sources.snippet(expr.span).split_whitespace();
        words(a)
            .flat_map(str::chars)
            .eq(words(b).flat_map(str::chars))
    }

    fn block(&mut self, body: &'h [Stmt]) {
        for stmt in body {
            if self.gathering(stmt).is_none() {
                self.statement(stmt);
            }
        }
    }

    /// Notes a statement that gathers, and nothing of any other.
    fn gathering(&mut self, stmt: &'h Stmt) -> Option<()> {
        match &stmt.kind {
            StmtKind::Update(total, op, operand) => {
                let joining = Joining {
                    how: Gathering::Operator(family(*op)?),
                    operands: vec![operand],
                    callee: None,
                };
                self.gather(total, joining, Target::Updated, stmt.span)
            }
            StmtKind::Assign(targets, value) if let [total] = &targets[..] => {
                let joining = self.joining(total, value)?;
                self.gather(total, joining, Target::Rebound, stmt.span)
            }
            StmtKind::Expr(Expr {
                kind: ExprKind::Call(callee, args, keywords),
                ..
            }) => {
                let (total, args) = match (&keywords[..], &args[..]) {
                    ([(keyword, out)], args) if &**keyword == "out" => (out, args),
                    ([], [_, _, out]) => (out, &args[..2]),
                    _ => return None,
                };
                let joining = self.call(total, callee, args)?;
                (!matches!(joining.how, Gathering::Contest(_))).then_some(())?;
                self.gather(total, joining, Target::Elements, stmt.span)
            }
            StmtKind::If(test, then, otherwise) if otherwise.is_empty() => {
                self.contest(test, &assignments(then)?, stmt.span)
            }
            _ => None,
        }
    }

    fn gather(&mut self, total: &Expr, joining: Joining<'h>, to: Target, span: Span) -> Option<()> {
        let (local, subscripts) = place(total)?;
        let to = if subscripts.is_empty() {
            to
        } else {
            Target::Elements
        };
        (joining.operands.iter().chain(&subscripts)).for_each(|it| self.read(it));
        self.found
            .callees
            .extend(joining.callee.map(|it| (local, it)));
        self.note(local, Use::Gathered(joining.how, to), span);
        Some(())
    }

    fn joining(&self, total: &Expr, value: &'h Expr) -> Option<Joining<'h>> {
        match &value.kind {
            ExprKind::Binary(op, pair) => {
                let how = Gathering::Operator(family(*op)?);
                let sides = if family(*op) == Some(*op) { 0..2 } else { 0..1 };
                sides.into_iter().find_map(|side| {
                    let mut operands = match self.is_same(total, &pair[side]) {
                        true => Vec::new(),
                        false => {
                            let inner = self.joining(total, &pair[side])?;
                            (inner.how == how && inner.callee.is_none())
                                .then_some(inner.operands)?
                        }
                    };
                    operands.push(&pair[1 - side]);
                    Some(Joining {
                        how: how.clone(),
                        operands,
                        callee: None,
                    })
                })
            }
            ExprKind::Call(callee, args, keywords) if keywords.is_empty() => {
                self.call(total, callee, args)
            }
            ExprKind::Conditional(parts) if self.is_same(total, &parts[2]) => {
                self.challenge(&parts[0], total, &parts[1])
            }
            _ => None,
        }
    }

    fn call(&self, total: &Expr, callee: &'h Expr, args: &'h [Expr]) -> Option<Joining<'h>> {
        let (how, mut operands) = (gathering_of(callee)?, Vec::from_iter(args));
        let most = if matches!(how, Gathering::Contest(_)) {
            usize::MAX
        } else {
            2
        };
        operands.remove(args.iter().position(|it| self.is_same(total, it))?);
        (2..=most).contains(&args.len()).then_some(Joining {
            how,
            operands,
            callee: Some(callee),
        })
    }

    /// A test such as `rival > total`, perhaps after other conditions.
    fn challenge(&self, test: &'h Expr, total: &Expr, rival: &'h Expr) -> Option<Joining<'h>> {
        match &test.kind {
            ExprKind::And(pair) => [0, 1].into_iter().find_map(|side| {
                let mut joining = self.challenge(&pair[side], total, rival)?;
                joining.operands.push(&pair[1 - side]);
                Some(joining)
            }),
            ExprKind::Compare(left, rest) if let [(Relation::Order(order), right)] = &rest[..] => {
                let sides = [(&**left, right, *order), (right, &**left, order.swapped())];
                let (.., order) = (sides.into_iter())
                    .find(|(a, b, _)| self.is_same(a, rival) && self.is_same(b, total))?;
                (!matches!(order, Comparison::Eq | Comparison::Ne)).then(|| Joining {
                    how: Gathering::Contest(order),
                    operands: vec![rival],
                    callee: None,
                })
            }
            _ => None,
        }
    }

    /// `if e > best: best = e; where = i`.
    fn contest(
        &mut self,
        test: &'h Expr,
        pairs: &[(&'h Expr, &'h Expr)],
        span: Span,
    ) -> Option<()> {
        let (position, joining) = (pairs.iter().enumerate())
            .find_map(|(k, (total, rival))| Some((k, self.challenge(test, total, rival)?)))?;
        let mut others = pairs.to_vec();
        let total = others.remove(position).0;
        let is_local = |expr: &Expr| matches!(expr.kind, ExprKind::Local(_));
        (others.iter().all(|it| is_local(it.0) && is_local(total))).then_some(())?;
        self.gather(total, joining, Target::Rebound, span)?;
        for (follower, value) in others {
            self.read(value);
            self.note(
                place(follower)?.0,
                Use::Follows(place(total)?.0),
                follower.span,
            );
        }
        Some(())
    }

    fn statement(&mut self, stmt: &'h Stmt) {
        match &stmt.kind {
            StmtKind::Expr(expr) | StmtKind::Return(expr) => self.read(expr),
            StmtKind::Assign(targets, value) => {
                self.read(value);
                targets.iter().for_each(|target| self.write(target));
            }
            StmtKind::Update(target, _, value) => {
                self.read(target);
                self.read(value);
                self.write(target);
            }
            StmtKind::Delete(local) => self.note(*local, Use::Bound, stmt.span),
            StmtKind::If(test, then, otherwise) => {
                self.read(test);
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::While(test, looped) => {
                self.read(test);
                self.block(&looped.body);
                self.block(&looped.otherwise);
            }
            StmtKind::For(target, iterable, looped) => {
                self.read(iterable);
                self.write(target);
                self.block(&looped.body);
                self.block(&looped.otherwise);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Reraise => {}
            StmtKind::Raise(exception, cause) => {
                [exception]
                    .into_iter()
                    .chain(cause)
                    .for_each(|it| self.read(it));
            }
            StmtKind::Try(body, handlers, otherwise) => {
                self.block(body);
                for handler in handlers {
                    self.read(&handler.classes);
                    (handler.name.iter()).for_each(|&it| self.note(it, Use::Bound, stmt.span));
                    self.block(&handler.body);
                }
                self.block(otherwise);
            }
            StmtKind::Finally(protected, last) => {
                self.block(&protected.body);
                self.block(last);
            }
            StmtKind::With(manager, target, protected) => {
                self.read(manager);
                target.iter().for_each(|target| self.write(target));
                self.block(&protected.body);
            }
            StmtKind::Match(subject, cases) => {
                self.read(subject);
                for case in cases {
                    case.pattern.visit(&mut |expr, is_target| match is_target {
                        true => self.write(expr),
                        false => self.read(expr),
                    });
                    case.guard.iter().for_each(|guard| self.read(guard));
                    self.block(&case.body);
                }
            }
        }
    }

    fn write(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Local(local) => self.note(*local, Use::Bound, target.span),
            ExprKind::Starred(_) | ExprKind::Tuple(_) | ExprKind::List(_) => {
                target.for_each_operand(&mut |it| self.write(it));
            }
            _ => self.read(target),
        }
    }

    fn read(&mut self, expr: &Expr) {
        let measured = match &expr.kind {
            ExprKind::Attribute(object, name) => ["dtype", "ndim", "shape", "size"]
                .contains(&&**name)
                .then_some(&**object),
            ExprKind::Call(callee, args, _) => {
                let is_len = matches!(&callee.kind, ExprKind::Global(name) if &**name == "len");
                args.first().filter(|_| is_len)
            }
            _ => None,
        };
        match (&expr.kind, measured.map(|it| &it.kind)) {
            (_, Some(ExprKind::Local(local))) => self.note(*local, Use::Measured, expr.span),
            (ExprKind::Local(local), _) => self.note(*local, Use::Read, expr.span),
            _ => {
                expr.captures()
                    .for_each(|it| self.note(it, Use::Read, expr.span));
                expr.for_each_operand(&mut |it| self.read(it));
                if let ExprKind::Named(parts) = &expr.kind {
                    self.write(&parts[0]);
                }
            }
        }
    }
}
