//! Nested functions, comprehensions and generator expressions.
//!
//! A closure takes the values of its variables when it is made, where Python looks them up at each
//! call. If it may outlive an assignment to one, that variable is *shared*: from the next
//! [round](super::heap) on it lives in an object, its *cell*, and the closure takes that.

use std::rc::Rc;

use indexmap::IndexMap;

use super::form::Form;
use super::generators::ITERATORS;
use super::heap::Sort;
use super::iteration::LONGEST_LISTING;
use super::objects::RowOf;
use super::value::{Binding, Callee, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::diagnostics::Span;
use crate::hir::{self, Collection, Expr, Local};

/// Given a closure's code, the locals that may be assigned while the closure is alive.
type Changing<'a> = dyn Fn(&hir::Function) -> Vec<Local> + 'a;

impl Value {
    pub fn is_cell(&self) -> bool {
        matches!(self, Self::Compound(Tag::Cell, _))
    }
}

fn code_of(value: &Value) -> Option<&hir::Function> {
    match value {
        Value::Compound(Tag::Function(Callee { code, .. }), _) => Some(code),
        _ => None,
    }
}

/// Those that `outer` made, one for each function.
fn closures_in<'v>(value: &'v Value, outer: &hir::Function) -> Vec<&'v Value> {
    fn search<'v>(value: &'v Value, found: &mut IndexMap<&'v Callee, &'v Value>) {
        value.parts().for_each(|part| search(part, found));
        if let Value::Compound(Tag::Function(callee), _) = value {
            found.entry(callee).or_insert(value);
        }
    }
    let mut found = IndexMap::new();
    search(value, &mut found);
    found.retain(|callee, _| outer.encloses(&callee.code));
    found.into_values().collect()
}

/// The changing locals of `outer` that its closures in `value` use.
fn captured(value: &Value, outer: &hir::Function, changing: &Changing) -> Vec<Local> {
    let of_closure = |code: &hir::Function| {
        let names = Vec::from_iter(code.captures.iter().map(|it| &code.locals[it.inner]));
        let mut locals = changing(code);
        locals.retain(|&local| names.contains(&&outer.locals[local]));
        locals
    };
    let closures = closures_in(value, outer).into_iter().filter_map(code_of);
    closures.flat_map(of_closure).collect()
}

impl Specializer<'_> {
    pub(super) fn closure(
        &mut self,
        code: &Rc<hir::Function>,
        mark: Mark,
        defaults: Vec<Value>,
    ) -> Value {
        let outer = self.frame().code.clone();
        for capture in &code.captures {
            self.forget_new_list(capture.outer);
            if self.heap.is_shared(code, capture.inner) {
                self.heap.share(&outer, capture.outer);
            }
        }
        let frame = self.frame();
        let callee = Callee {
            code: code.clone(),
            module: frame.module,
            mark,
            dialect: frame.dialect.inherited(),
        };
        let captures = code.captures.iter();
        let captured = captures.map(|capture| frame.local(capture.outer).value.clone());
        Value::compound(Tag::Function(callee), defaults.into_iter().chain(captured))
    }

    /// Puts the running function's own shared variables in cells.
    pub(super) fn make_cells(&mut self) -> Eval<()> {
        let code = self.frame().code.clone();
        for local in code.locals.keys() {
            if self.heap.is_shared(&code, local) && code.captures.iter().all(|it| it.inner != local)
            {
                let object =
                    self.at_position(local.as_u32() as usize, |this| this.type_here(Sort::Rows));
                let cell = Value::compound(Tag::Cell, [self.new_object(object)]);
                let first = std::mem::replace(&mut self.frame().local(local).value, cell);
                self.bind_local(local, first, code.span)?;
            }
        }
        Ok(())
    }

    fn cell_of(&mut self, local: Local) -> Option<(RowOf, hir::Name)> {
        let frame = self.frame();
        let Value::Compound(Tag::Cell, object) = &frame.locals[local.as_u32() as usize].value
        else {
            return None;
        };
        let (object, name) = (object[0].clone(), frame.code.locals[local].clone());
        Some((self.first_row(&object)?, name))
    }

    pub(super) fn local_value(&mut self, local: Local) -> Eval {
        self.forget_new_list(local);
        match self.cell_of(local) {
            Some((cell, name)) => self.read_field(cell, &name),
            None => Ok(self.frame().local(local).value.clone()),
        }
    }

    pub(super) fn bind_local(&mut self, local: Local, value: Value, span: Span) -> Eval<()> {
        self.forget_new_list(local);
        let Some((cell, name)) = self.cell_of(local) else {
            *self.frame().local(local) = Binding { value, span };
            return Ok(());
        };
        if !self.frame().code.rebinds.is_empty() {
            self.note_change(cell);
        }
        self.write_field(cell, &name, value)
    }

    /// Looks at the closures that a call was given, and that an object may keep.
    pub(super) fn share_if_kept(&mut self, given: &Value, result: &Value) -> Eval<()> {
        let both = Value::tuple([given.clone(), result.clone()]);
        if !both.holds(&|part| matches!(part, Value::Object(..))) {
            return Ok(());
        }
        let outer = self.frame().code.clone();
        let mut kept = closures_in(given, &outer);
        if kept.is_empty() {
            return Ok(());
        }
        let fields = Vec::from_iter(self.heap.contents(&self.form(&both)).cloned());
        kept.retain(|closure| {
            let Value::Compound(tag, _) = closure else {
                return false;
            };
            let is_it = |part: &Form| matches!(part, Form::Compound(other, _) if other == tag);
            fields.iter().any(|field| field.holds(&is_it))
        });
        self.share_later_assigned(&Value::tuple(kept.into_iter().cloned()))
    }

    /// Shares the variables of the closures in a value that may be assigned after they are made.
    pub(super) fn share_later_assigned(&mut self, value: &Value) -> Eval<()> {
        let outer = self.frame().code.clone();
        self.share_assigned(value, &|code| {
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

    pub(super) fn share_assigned(&mut self, value: &Value, changing: &Changing) -> Eval<()> {
        let outer = self.frame().code.clone();
        if self.in_prelude() {
            return Ok(());
        }
        if &*outer.name == "<module>" {
            return self.require_unchanged(value, &outer, changing);
        }
        for local in captured(value, &outer, changing) {
            self.heap.share(&outer, local);
        }
        Ok(())
    }

    /// For the variables of a module or a comprehension, which have no cells.
    fn require_unchanged(
        &self,
        value: &Value,
        outer: &hir::Function,
        changing: &Changing,
    ) -> Eval<()> {
        let changed = captured(value, outer, changing).pop();
        let Some(name) = changed.map(|local| &outer.locals[local]) else {
            return Ok(());
        };
        let error = self.fault(format!(
            "this uses `{name}`, which may be assigned after it is made"
        ));
        self.stop(error.help(format!("give the function a parameter `{name}={name}`")))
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
        if self.in_prelude() && !parts[0].is_instance() {
            let items = self.generated(&parts[0], &parts[1], LONGEST_LISTING)?;
            return match collection {
                Collection::List => self.list(items),
                Collection::Generator => Ok(Value::tuple(items)),
            };
        }
        let items = self.cases(&parts[..1], &mut |this, source| {
            let parts = [this.iterator(&source[0])?, parts[1].clone()];
            match code.gives_one() && !matches!(parts[0], Value::Compound(Tag::Generator, _)) {
                true => this.call_prelude(ITERATORS, "mapped", &parts),
                false => Ok(Value::compound(Tag::Generator, parts)),
            }
        })?;
        match collection {
            Collection::List => self.cases(&[items], &mut |this, items| this.collected(&items[0])),
            Collection::Generator => Ok(items),
        }
    }

    /// Like `unrolled`, but it gives up as soon as there may be more items than this.
    pub(super) fn unrolled_within(&mut self, iterable: &Value, most: i128) -> Eval<Vec<Value>> {
        if self.known_length(iterable).is_some_and(|it| it > most) {
            return self.refuse("this would have too many items");
        }
        match iterable {
            Value::Compound(Tag::Generator, parts) => self.generated(&parts[0], &parts[1], most),
            _ => self.unrolled(iterable),
        }
    }

    /// All that a comprehension's clause gives, where the number of items is a constant.
    fn generated(&mut self, iterable: &Value, clause: &Value, most: i128) -> Eval<Vec<Value>> {
        let mut items = Vec::new();
        for (position, item) in self.unrolled(iterable)?.into_iter().enumerate() {
            match self.at_position(position, |this| this.call(clause, &[item], &[]))? {
                Value::Static(Static::None) => {}
                Value::Union(_) => {
                    let error = self.fault("the length of this would depend on run-time values");
                    return self.stop(error.help("use a list"));
                }
                more => items.extend(self.unrolled_within(&more, most - items.len() as i128)?),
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
