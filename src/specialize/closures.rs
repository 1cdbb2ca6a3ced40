//! Nested functions, comprehensions and generator expressions.
//!
//! A closure takes the values of its variables when it is made, where Python looks them up at each
//! call. The two agree because a closure may not outlive an assignment to one of them.

use std::rc::Rc;

use super::value::{Callee, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{self, Collection, Expr, Local, Name};

/// One of `locals` that is used by a closure in `value` which `outer` made.
fn captured(
    value: &Value,
    outer: &hir::Function,
    locals: &dyn Fn(&hir::Function) -> Vec<Local>,
) -> Option<Name> {
    let own = match value {
        Value::Compound(Tag::Function(Callee { code, .. }), _) if outer.encloses(code) => {
            let uses = |name: &&Name| {
                (code.captures.iter()).any(|capture| code.locals[capture.inner] == **name)
            };
            let names = locals(code).into_iter().map(|local| &outer.locals[local]);
            names.into_iter().find(uses).cloned()
        }
        _ => None,
    };
    own.or_else(|| value.parts().find_map(|part| captured(part, outer, locals)))
}

impl Specializer<'_> {
    pub(super) fn closure(
        &mut self,
        code: &Rc<hir::Function>,
        mark: Mark,
        defaults: Vec<Value>,
    ) -> Value {
        let frame = self.frame();
        let callee = Callee {
            code: code.clone(),
            module: frame.module,
            mark,
        };
        let captures = code.captures.iter();
        let captured = captures.map(|capture| frame.local(capture.outer).value.clone());
        Value::compound(Tag::Function(callee), defaults.into_iter().chain(captured))
    }

    /// Refuses to give a variable a closure whose own variables may be assigned later.
    pub(super) fn require_settled(&mut self, value: &Value) -> Eval<()> {
        let outer = self.frame().code.clone();
        self.require_unchanged(value, &outer, &|code| {
            let later = (outer.body.iter()).filter(|stmt| stmt.span.end > code.span.start);
            // The `def` itself binds the name by which the function calls itself.
            let bound = later.flat_map(|stmt| stmt.binds.iter().copied());
            let mut bound: Vec<Local> = bound.collect();
            if let Some(own) = (bound.iter()).position(|&local| outer.locals[local] == code.name) {
                bound.remove(own);
            }
            bound
        })
    }

    /// Refuses a closure that uses one of `changing`, which are locals of `outer`.
    pub(super) fn require_unchanged(
        &self,
        value: &Value,
        outer: &hir::Function,
        changing: &dyn Fn(&hir::Function) -> Vec<Local>,
    ) -> Eval<()> {
        let Some(name) = (!self.in_prelude())
            .then(|| captured(value, outer, changing))
            .flatten()
        else {
            return Ok(());
        };
        let error = self.fault(format!(
            "this uses `{name}`, which may be assigned after it is made"
        ));
        self.stop(error.help(format!("pass `{name}` to a function as an argument")))
    }

    pub(super) fn comprehension(
        &mut self,
        collection: Collection,
        code: &Rc<hir::Function>,
        iterable: &Expr,
    ) -> Eval {
        let parts = [
            self.expr(iterable)?,
            self.closure(code, Mark::Clause, Vec::new()),
        ];
        if self.in_prelude() {
            let tag = if collection == Collection::List {
                Tag::List
            } else {
                Tag::Tuple
            };
            return Ok(Value::compound(tag, self.generated(&parts[0], &parts[1])?));
        }
        let items =
            match code.gives_one() && !matches!(parts[0], Value::Compound(Tag::Generator, _)) {
                true => self.call_prelude("sequences", "mapped", &parts)?,
                false => Value::compound(Tag::Generator, parts),
            };
        match collection {
            Collection::List => Ok(Value::compound(Tag::List, self.unrolled(&items)?)),
            Collection::Generator => Ok(items),
        }
    }

    /// All that a comprehension's clause gives, where the number of items is a constant.
    pub(super) fn generated(&mut self, iterable: &Value, clause: &Value) -> Eval<Vec<Value>> {
        let mut items = Vec::new();
        for item in self.unrolled(iterable)? {
            match self.call(clause, &[item], &[])? {
                Value::Static(Static::None) => {}
                Value::Union(_) => {
                    let error = self.fault("the length of this would depend on run-time values");
                    return self.stop(error.help("fill an array in a loop"));
                }
                more => items.extend(self.unrolled(&more)?),
            }
        }
        Ok(items)
    }

    /// Evaluates a comprehension's clause for one item. The next item rebinds its targets.
    pub(super) fn clause(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: Vec<Value>,
    ) -> Eval {
        let (code, more) = (&function.code, self.inline(function, held, args)?);
        if !more.holds_iterator() && !self.modules[function.module].is_prelude() {
            self.require_unchanged(&more, code, &|_| code.body[0].binds.clone())?;
        }
        Ok(more)
    }
}
