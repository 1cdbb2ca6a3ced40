//! `match`. A pattern is a series of tests, each of which jumps to the next case if it fails.

use super::control::Target;
use super::value::{Binding, Value};
use super::{Eval, Specializer};
use crate::hir::{Case, Expr, Pattern, PatternKind, Relation, Stmt};
use crate::ir;

/// Where a pattern goes if it does not match, and the locals from before it bound any.
type Mismatch<'a> = (Target, &'a [Binding]);

/// Whether a pattern tells the variants of a union apart.
fn asks_for_types(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Any | PatternKind::Value(Relation::Order(_), _) => false,
        PatternKind::As(inner, _) => asks_for_types(inner),
        PatternKind::Or(choices) => choices.iter().any(asks_for_types),
        _ => true,
    }
}

impl Specializer<'_> {
    pub(super) fn match_statement(
        &mut self,
        stmt: &Stmt,
        subject: &Expr,
        cases: &[Case],
    ) -> Eval<()> {
        let subject = [self.expr(subject)?];
        self.converge_locals(&stmt.dead, |this, done| {
            let try_each = &mut |this: &mut Self, subject: &[Value]| {
                for case in cases {
                    this.converge_locals(&[], |this, next| {
                        this.case(case, &subject[0], [next, done])
                    })?;
                }
                Ok(Value::NONE)
            };
            // Each variant then goes to its own case, where variables that hold it are narrowed.
            match cases.iter().any(|case| asks_for_types(&case.pattern)) {
                true => this.cases(&subject, try_each).map(drop),
                false => try_each(this, &subject).map(drop),
            }
        })
    }

    fn case(&mut self, case: &Case, subject: &Value, [next, done]: [Target; 2]) -> Eval<()> {
        let before = self.locals();
        self.guarded_effect(|this| this.pattern(&case.pattern, subject, (next, &before)))?;
        if let Some(guard) = &case.guard {
            self.guarded_effect(|this| {
                let (holds, locals) = (this.statement_condition(guard)?, this.locals());
                this.go_on_if(holds, (next, &locals))
            })?;
        }
        self.statements(&case.body)?;
        Err(self.jump(done, self.locals()))
    }

    fn go_on_if(&mut self, holds: ir::Value, (next, locals): Mismatch) -> Eval<()> {
        let arm = |this: &mut Self, holds| match holds {
            true => Ok(Value::NONE),
            false => Err(this.jump(next, locals.to_vec())),
        };
        self.branch(holds, arm).map(drop)
    }

    /// Asks a function of the prelude's `patterns.py`.
    fn test(&mut self, question: &str, args: &[Value], mismatch: Mismatch) -> Eval<()> {
        let answer = self.call_prelude("patterns", question, args)?;
        let holds = self.truth(answer)?;
        self.go_on_if(holds, mismatch)
    }

    fn pattern(&mut self, pattern: &Pattern, subject: &Value, mismatch: Mismatch) -> Eval<()> {
        self.at(pattern.span, |this| match &pattern.kind {
            PatternKind::Any => Ok(()),
            PatternKind::Value(relation, value) => {
                let value = this.expr(value)?;
                let answer = this.relate(*relation, subject.clone(), value)?;
                let holds = this.truth(answer)?;
                this.go_on_if(holds, mismatch)
            }
            PatternKind::As(inner, target) => {
                this.pattern(inner, subject, mismatch)?;
                let subject = this.narrow(subject);
                this.assign(target, subject, target.span)
            }
            PatternKind::Or(choices) => this.converge_locals(&[], |this, matched| {
                for choice in choices {
                    this.converge_locals(&[], |this, next| {
                        let before = this.locals();
                        this.pattern(choice, subject, (next, &before))?;
                        Err(this.jump(matched, this.locals()))
                    })?;
                }
                Err(this.jump(mismatch.0, mismatch.1.to_vec()))
            }),
            kind => {
                let take_apart = &mut |this: &mut Self, subject: &[Value]| {
                    this.take_apart(kind, &subject[0], mismatch)
                        .map(|()| Value::NONE)
                };
                this.cases(std::slice::from_ref(subject), take_apart)
                    .map(drop)
            }
        })
    }

    /// Matches the part of a subject that a function of `patterns.py` gives.
    fn part_matches(
        &mut self,
        pattern: &Pattern,
        part: &str,
        args: &[Value],
        mismatch: Mismatch,
    ) -> Eval<()> {
        let part = self.call_prelude("patterns", part, args)?;
        self.pattern(pattern, &part, mismatch)
    }

    fn take_apart(&mut self, kind: &PatternKind, subject: &Value, mismatch: Mismatch) -> Eval<()> {
        let with = |more: &[Value]| [std::slice::from_ref(subject), more].concat();
        match kind {
            PatternKind::Sequence(items, star) => {
                let count = items.len() as i128;
                let least = self.integer(count - i128::from(star.is_some()));
                let has_star = self.boolean(star.is_some());
                self.test("is_sequence", &with(&[least, has_star]), mismatch)?;
                for (item, position) in items.iter().zip(0..) {
                    let bounds = [position, count - position - 1].map(|it| self.integer(it));
                    let (part, args) = match star.map(|star| position.cmp(&(star as i128))) {
                        _ if matches!(item.kind, PatternKind::Any) => continue,
                        Some(std::cmp::Ordering::Equal) => ("starred", bounds.to_vec()),
                        Some(std::cmp::Ordering::Greater) => {
                            ("item", vec![self.integer(position - count)])
                        }
                        _ => ("item", bounds[..1].to_vec()),
                    };
                    self.part_matches(item, part, &with(&args), mismatch)?;
                }
            }
            PatternKind::Mapping(keys, items, rest) => {
                let keys: Vec<_> = keys.iter().map(|key| self.expr(key)).collect::<Eval<_>>()?;
                let all = with(&[Value::tuple(keys.clone())]);
                self.test("is_mapping", &all, mismatch)?;
                for (key, item) in keys.into_iter().zip(items) {
                    self.part_matches(item, "item", &with(&[key]), mismatch)?;
                }
                if let Some(target) = rest {
                    let others = self.call_prelude("patterns", "without", &all)?;
                    self.assign(target, others, target.span)?;
                }
            }
            PatternKind::Class(class, parts, keywords) => {
                let class = self.expr(class)?;
                self.test(
                    "is_instance",
                    &with(&[class.clone(), Value::texts(keywords.iter().cloned())]),
                    mismatch,
                )?;
                let (unnamed, named) = parts.split_at(parts.len() - keywords.len());
                for (part, position) in unnamed.iter().zip(0..) {
                    let args = with(&[class.clone(), self.integer(position)]);
                    self.part_matches(part, "positional", &args, mismatch)?;
                }
                for (part, name) in named.iter().zip(keywords) {
                    let attribute = self.attribute(subject, name)?;
                    self.pattern(part, &attribute, mismatch)?;
                }
            }
            _ => unreachable!("it has no parts"),
        }
        Ok(())
    }
}
