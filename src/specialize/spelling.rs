//! The dicts, sets and lists that Numba's decorators are given.
//!
//! These are objects, which exist only at run time, but a decorator needs their items at build time.
//! So where a module *spells one out*, in displays, item assignments and appends at its top level, the
//! items are read from that code. A dict then comes as a tuple of pairs.

use super::modules::ModuleId;
use super::value::{Callee, Mark, Static, Tag, Value};
use super::{Eval, Frame, Specializer};
use crate::hir::{Expr, ExprKind, Name, Operator, Stmt, StmtKind, UNPACKED};

struct Spelt {
    is_list: bool,
    items: Vec<Value>,
}

type Arguments = (Vec<Value>, Vec<(Name, Value)>);

impl Spelt {
    fn entries(items: Vec<Value>) -> Self {
        Self {
            is_list: false,
            items,
        }
    }
}

/// A later pair takes the place of an earlier one with its key.
fn distinct(pairs: Vec<Value>) -> Vec<Value> {
    let mut kept: Vec<Value> = Vec::new();
    for pair in pairs {
        let key = pair.parts().next();
        match kept
            .iter()
            .position(|it| key.is_some() && it.parts().next() == key)
        {
            Some(position) => kept[position] = pair,
            None => kept.push(pair),
        }
    }
    kept
}

impl Specializer<'_> {
    /// Whether a call at a module's top level is of a function of the prelude's Numba.
    pub(super) fn is_decorator(&self, callee: &Value) -> bool {
        let Value::Compound(Tag::Function(function), _) = callee else {
            return false;
        };
        let module = &self.modules[function.module];
        self.globals.horizon().is_some()
            && !self.in_prelude()
            && module.is_prelude()
            && module.name().starts_with("numba")
    }

    pub(super) fn decorator_arguments(
        &mut self,
        args: &[Expr],
        named: &[(Name, Expr)],
    ) -> Eval<Arguments> {
        let mut values = Vec::new();
        for arg in args {
            match self.spelt(arg)? {
                Some(spelt) => values.push(self.spelt_value(spelt)),
                None => values.extend(self.spread_exprs(std::slice::from_ref(arg), None)?),
            }
        }
        // `cache` changes nothing, and often comes from the environment.
        let named = named.iter().filter(|(name, _)| &**name != "cache");
        Ok((values, self.spelt_keywords(named)?))
    }

    fn spelt_keywords<'e>(
        &mut self,
        named: impl Iterator<Item = &'e (Name, Expr)>,
    ) -> Eval<Vec<(Name, Value)>> {
        let mut keywords = Vec::new();
        for keyword @ (name, arg) in named {
            match self.spelt(arg)? {
                Some(spelt) if &**name == UNPACKED => {
                    for pair in distinct(spelt.items) {
                        let Some([Value::Static(Static::Str(name)), value]) = pair.as_sequence()
                        else {
                            return self.expected("a name and a value", &pair);
                        };
                        keywords.push((name.clone(), value.clone()));
                    }
                }
                Some(spelt) => keywords.push((name.clone(), self.spelt_value(spelt))),
                None => keywords.extend(self.keyword_arguments(std::slice::from_ref(keyword))?),
            }
        }
        Ok(keywords)
    }

    fn spelt_value(&mut self, spelt: Spelt) -> Value {
        match spelt.is_list {
            true => Value::compound(
                Tag::List(self.type_here(super::heap::Sort::List).ty),
                spelt.items,
            ),
            false => Value::tuple(distinct(spelt.items)),
        }
    }

    fn spelt_or_evaluated(&mut self, expr: &Expr) -> Eval {
        match self.spelt(expr)? {
            Some(spelt) => Ok(self.spelt_value(spelt)),
            None => self.expr(expr),
        }
    }

    /// The items of an iterable, or the pairs of a dict.
    fn spelt_items(&mut self, expr: &Expr) -> Eval<Vec<Value>> {
        let whole = self.spelt_or_evaluated(expr)?;
        self.unrolled(&whole)
    }

    fn spelt(&mut self, expr: &Expr) -> Eval<Option<Spelt>> {
        Ok(match &expr.kind {
            ExprKind::List(items) => {
                let items = self.spread_exprs(items, None)?;
                Some(Spelt {
                    is_list: true,
                    items,
                })
            }
            ExprKind::Binary(Operator::Add | Operator::Or, parts) => match self.spelt(&parts[0])? {
                Some(mut spelt) => {
                    spelt.items.extend(self.spelt_items(&parts[1])?);
                    Some(spelt)
                }
                None => None,
            },
            ExprKind::Call(callee, args, keywords) => match &callee.kind {
                ExprKind::Prelude(_, "display") => Some(Spelt::entries(self.spelt_display(args)?)),
                ExprKind::Prelude(_, "set") => Some(Spelt::entries(self.spelt_items(&args[0])?)),
                ExprKind::Global(name) | ExprKind::Attribute(_, name)
                    if ["dict", "OrderedDict"].contains(&&**name) =>
                {
                    Some(Spelt::entries(self.spelt_update(args, keywords)?))
                }
                _ => None,
            },
            ExprKind::Global(name) => {
                let module = self.frame().module;
                self.spelt_global(module, name)?
            }
            ExprKind::Attribute(owner, name)
                if matches!(owner.kind, ExprKind::Global(_) | ExprKind::Module(_)) =>
            {
                match self.expr(owner)? {
                    Value::Static(Static::Module(module)) => self.spelt_global(module, name)?,
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn spelt_display(&mut self, entries: &[Expr]) -> Eval<Vec<Value>> {
        let mut pairs = Vec::new();
        for entry in entries {
            match &entry.kind {
                ExprKind::Tuple(parts) if let [key, value] = &parts[..] => {
                    pairs.push(self.spelt_pair(key, value)?)
                }
                ExprKind::Tuple(parts) => pairs.extend(self.spelt_items(&parts[0])?),
                _ => unreachable!("each entry of a display is a tuple"),
            }
        }
        Ok(pairs)
    }

    fn spelt_pair(&mut self, key: &Expr, value: &Expr) -> Eval {
        Ok(Value::tuple([
            self.expr(key)?,
            self.spelt_or_evaluated(value)?,
        ]))
    }

    /// What the arguments of `dict`, `update` or `extend` add.
    fn spelt_update(&mut self, args: &[Expr], keywords: &[(Name, Expr)]) -> Eval<Vec<Value>> {
        let mut items = Vec::new();
        for arg in args {
            items.extend(self.spelt_items(arg)?);
        }
        for (name, value) in self.spelt_keywords(keywords.iter())? {
            items.push(Value::tuple([Value::str(&name), value]));
        }
        Ok(items)
    }

    /// Follows the statements that make and change a global, up to the one that is running.
    fn spelt_global(&mut self, module: ModuleId, name: &Name) -> Eval<Option<Spelt>> {
        let hir = self.modules[module].hir.clone();
        if (hir.statements.iter()).any(|it| it.functions.writes.contains(name)) {
            return Ok(None);
        }
        let inner = self
            .cx
            .frames
            .iter()
            .rfind(|frame| frame.module == module && &*frame.code.name == "<module>");
        let end = inner.map(|frame| frame.code.span.start);
        let earlier =
            (hir.statements.iter()).take_while(|it| end.is_none_or(|end| it.code.span.start < end));
        let mut spelt = None;
        for statement in earlier
            .filter(|_| !self.modules[module].is_prelude())
            .collect::<Vec<_>>()
        {
            let usage = &statement.usage;
            if !(usage.binds.contains(name) || spelt.is_some() && usage.reads.contains(name)) {
                continue;
            }
            let function = Callee::new(statement.code.clone(), module, Mark::None);
            let locals = vec![Value::Static(Static::Unbound); function.code.locals.len()];
            let returns = self.target();
            self.cx
                .frames
                .push(Frame::new(&function, true, locals, returns));
            let is_changed = usage.binds.contains(name)
                || usage.stores_into.contains(name)
                || usage.lends.contains(name);
            let next = match &function.code.body[..] {
                [stmt] => self.spelt_after(stmt, name, spelt, is_changed),
                _ => Ok(spelt.filter(|_| !is_changed)),
            };
            self.cx.frames.pop();
            spelt = next?;
        }
        Ok(spelt)
    }

    fn spelt_after(
        &mut self,
        stmt: &Stmt,
        name: &Name,
        before: Option<Spelt>,
        is_changed: bool,
    ) -> Eval<Option<Spelt>> {
        let is_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Global(other) if other == name);
        let binds = self.frame().code.locals.values().any(|it| it == name);
        let more = match &stmt.kind {
            StmtKind::Assign(targets, value) => match &targets[0].kind {
                ExprKind::Local(_) if binds => return self.spelt(value),
                ExprKind::Subscript(parts) if is_it(&parts[0]) => {
                    vec![self.spelt_pair(&parts[1], value)?]
                }
                _ => return Ok(before.filter(|_| !is_changed)),
            },
            StmtKind::Update(_, Operator::Add | Operator::Or, more)
                if binds && before.is_some() =>
            {
                self.spelt_items(more)?
            }
            StmtKind::Expr(Expr {
                kind: ExprKind::Call(callee, args, keywords),
                ..
            }) if let ExprKind::Attribute(owner, method) = &callee.kind
                && is_it(owner) =>
            {
                match &**method {
                    "append" => self.spread_exprs(args, None)?,
                    "extend" | "update" => self.spelt_update(args, keywords)?,
                    _ => return Ok(None),
                }
            }
            _ => return Ok(before.filter(|_| !is_changed)),
        };
        Ok(before.map(|spelt| Spelt {
            items: [spelt.items, more].concat(),
            ..spelt
        }))
    }
}
