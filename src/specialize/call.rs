//! Calls: matching arguments to parameters, and evaluating a function in place.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::control::Target;
use super::lists::is_starred;
use super::value::{Binding, Callee, Class, Mark, Static, Tag, Value};
use super::{Eval, Frame, Specializer};
use crate::hir::{self, Expr, ExprKind, Name, ParamKind};
use crate::types::Scalar;

/// Recursion in the prelude ends on static facts, long before this.
const DEEPEST_INLINING: usize = 400;

pub type Keywords = [(Name, Value)];

impl Frame {
    pub(super) fn new(
        function: &Callee,
        is_users: bool,
        locals: Vec<Value>,
        returns: Target,
    ) -> Self {
        let span = function.code.span;
        Self {
            code: function.code.clone(),
            module: function.module,
            is_users,
            dialect: function.dialect.clone(),
            locals: Vec::from_iter(locals.into_iter().map(|value| Binding { value, span })),
            returns,
            loops: Vec::new(),
            rescues: Default::default(),
            settled: FxHashMap::default(),
            new_view: None,
            new_lists: Vec::new(),
            at: span,
        }
    }
}

impl Specializer<'_> {
    /// How many positional arguments something takes, if there is no choice.
    fn arity(&mut self, callee: &Value) -> Option<usize> {
        let is_required = |param: &hir::Param| {
            !param.has_default && matches!(param.kind, ParamKind::Positional | ParamKind::Either)
        };
        match callee {
            Value::Compound(Tag::Function(Callee { code, .. }), _) => {
                (code.params.iter().all(is_required)).then_some(code.params.len())
            }
            Value::Compound(Tag::Method, parts) => self.arity(&parts[0])?.checked_sub(1),
            Value::Static(Static::Defined(class)) => {
                let new = self.inherited(class, 0, "__new__");
                let constructor = new.or_else(|| self.inherited(class, 0, "__init__"))?;
                self.arity(&constructor)?.checked_sub(1)
            }
            _ => None,
        }
    }

    pub(super) fn call_expression(
        &mut self,
        callee: &Expr,
        args: &[Expr],
        keywords: &[(Name, Expr)],
    ) -> Eval {
        let written = (!self.in_prelude()).then(|| match &callee.kind {
            ExprKind::Attribute(object, name) if !matches!(object.kind, ExprKind::Global(_)) => {
                name.clone()
            }
            _ => self.sources.snippet(callee.span).into(),
        });
        let mut callee = self.operand_before(callee, args)?;
        if self.is_decorator(&callee) {
            let (args, keywords) = self.decorator_arguments(args, keywords)?;
            return self.call_as(written, &callee, &args, &keywords);
        }
        if self.is_numba() {
            if keywords.is_empty()
                && let Some(result) = self.ufunc_branch(&callee, args)
            {
                return result;
            }
            callee = self.numba_callee(callee)?;
        }
        let args = match self.with_whole_rest(&callee, args)? {
            Some(args) => args,
            None => {
                let is_open = keywords.is_empty() && args.iter().any(is_starred);
                let arity = is_open.then(|| self.arity(&callee)).flatten();
                self.spread_exprs(args, arity)?
            }
        };
        let keywords = self.keyword_arguments(keywords)?;
        let result = self.call_as(written, &callee, &args, &keywords)?;
        if !self.in_prelude() {
            let given = args
                .into_iter()
                .chain(keywords.into_iter().map(|(_, value)| value));
            self.share_if_kept(&Value::tuple(given.chain([callee])), &result)?;
        }
        Ok(result)
    }

    pub(super) fn call_prelude(&mut self, module: &str, name: &str, args: &[Value]) -> Eval {
        let function = self.prelude_value(module, name)?;
        self.call(&function, args, &[])
    }

    pub(super) fn prelude_value(&mut self, module: &str, name: &str) -> Eval {
        let module = self.prelude_module(module)?;
        let found = self.lookup(module, name, super::modules::Seen::Inside)?;
        found.map_or_else(
            || self.refuse(format!("`{name}` is not supported on these operands")),
            Ok,
        )
    }

    pub(super) fn call(&mut self, callee: &Value, args: &[Value], keywords: &Keywords) -> Eval {
        self.call_as(None, callee, args, keywords)
    }

    /// `written` is the user's name for the callee, which messages prefer to the prelude's.
    pub(super) fn call_as(
        &mut self,
        written: Option<Name>,
        callee: &Value,
        args: &[Value],
        keywords: &Keywords,
    ) -> Eval {
        let plain = self.plain_arguments(callee, args, keywords)?;
        let (args, keywords) = plain.as_ref().map_or((args, keywords), |it| (&it.0, &it.1));
        if let Some(ufunc) = self.called_ufunc(callee, args, keywords)? {
            return self.call_as(written, &ufunc, args, keywords);
        }
        let with_first = |first: &Value| [std::slice::from_ref(first), args].concat();
        match callee {
            Value::Compound(Tag::Function(function), held) => {
                let function = &self.as_called(function);
                let name = written.as_ref().unwrap_or(&function.code.name);
                let mut args = self.bind(name, &function.code, held, args, keywords)?;
                if function.mark == Mark::Clause {
                    return self.clause(function, held, args);
                }
                if !self.modules[function.module].is_prelude() {
                    let hir::Function { params, reread, .. } = &*function.code;
                    for (param, arg) in params.iter().zip(&mut args) {
                        if reread.contains(&param.local) {
                            *arg = self.reusable(arg.clone())?;
                            *arg = self.reusable_string(arg.clone());
                        }
                    }
                }
                let result = self.convert_arguments(function, &mut args)?;
                if function.code.is_generator {
                    return self.start_generator(function, held, &args);
                }
                if !self.modules[function.module].is_prelude() {
                    let value = self.call_instance(function, held, &args)?;
                    return self.as_returned(function, &result, value);
                }
                if function.mark == Mark::Whole {
                    return self.inline(function, held, args);
                }
                self.cases(&args, &mut |this, args| match function.mark {
                    Mark::Outlined => this.call_instance(function, held, args),
                    _ => this.call_inline(function, held, args),
                })
            }
            Value::Compound(Tag::Method, parts) => {
                self.call_as(written, &parts[0], &with_first(&parts[1]), keywords)
            }
            Value::Compound(Tag::Record(_), _) if let Some(method) = callee.field("__call__") => {
                self.call_as(written, method, args, keywords)
            }
            // In a display, the values may have several types.
            Value::Static(Static::Defined(class))
                if &*class.body.name == "dict"
                    && !self.classes[class].is_users
                    && let Some(entries) = self.as_display(args, keywords)? =>
            {
                self.call_prelude("mixed_dicts", "display", &entries)
            }
            Value::Static(Static::Defined(class)) => {
                let mut given = (args.to_vec(), keywords.to_vec());
                for value in (given.0.iter_mut()).chain(given.1.iter_mut().map(|it| &mut it.1)) {
                    *value = self.without_seeds(value.clone())?;
                }
                self.call_class(class, &given.0, &given.1)
            }
            _ if callee.is_instance()
                && let Some(method) = self.special_method(callee, "__call__")? =>
            {
                self.call_as(written, &method, args, keywords)
            }
            Value::Union(_) => {
                let call =
                    &mut |this: &mut Self, callee: &[Value]| this.call(&callee[0], args, keywords);
                self.cases(std::slice::from_ref(callee), call)
            }
            Value::Static(Static::Intrinsic(name))
                if let ("format", [template, values @ ..]) = (&**name, args) =>
            {
                self.fill_template(template, values, keywords)
            }
            Value::Static(Static::Class(Class::Str)) if args.len() == 1 && keywords.is_empty() => {
                self.text(args.to_vec())
            }
            Value::Static(Static::Class(class @ (Class::Str | Class::Bytes))) => {
                let module = if *class == Class::Str {
                    "strings/display"
                } else {
                    "strings/binary"
                };
                let construct = self.prelude_value(module, "construct")?;
                self.call_as(written, &construct, args, keywords)
            }
            Value::Static(Static::Class(Class::Scalar(Scalar::INT)))
                if let [(keyword, base)] = keywords
                    && &**keyword == "base" =>
            {
                self.call(callee, &[args, std::slice::from_ref(base)].concat(), &[])
            }
            Value::Static(Static::Intrinsic(name)) if &**name == "record" => {
                let names = keywords.iter().map(|(name, _)| name.clone()).collect();
                Ok(Value::compound(
                    Tag::Record(names),
                    keywords.iter().map(|(_, value)| value.clone()),
                ))
            }
            Value::Static(Static::Class(_) | Static::Intrinsic(_))
            | Value::Compound(Tag::Item, _)
                if let [(name, _), ..] = keywords =>
            {
                self.refuse(format!("the keyword `{name}` is not supported here"))
            }
            Value::Compound(Tag::Item, iterable) => self.cases(args, &mut |this, args| {
                let position = this.int_operand(&args[0])?;
                this.item(&iterable[0], position)
            }),
            Value::Static(Static::Intrinsic(name))
                if name.starts_with("set_") || ["immutable", "can_share"].contains(&&**name) =>
            {
                self.intrinsic(name, args)
            }
            Value::Static(Static::Intrinsic(name)) => {
                self.cases(args, &mut |this, args| this.intrinsic(name, args))
            }
            Value::Static(Static::Class(Class::Scalar(_))) => {
                self.call_prelude("conversion", "construct", &with_first(callee))
            }
            Value::Static(Static::Class(class)) => {
                self.cases(args, &mut |this, args| this.construct(*class, args))
            }
            Value::Static(Static::Foreign(object)) => {
                let callee = self.foreign_callee(object)?;
                self.call_as(written, &callee, args, keywords)
            }
            other => {
                let error = self.fault(format!("`{}` cannot be called", self.describe(other)));
                self.stop(match args {
                    [] => error.help("leave out the `()`"),
                    _ => error.help("an index goes in square brackets, and a product needs `*`"),
                })
            }
        }
    }

    fn construct(&mut self, class: Class, args: &[Value]) -> Eval {
        match (class, args) {
            (Class::Exception(class), _) => {
                Ok(Value::compound(Tag::Exception(class), args.to_vec()))
            }
            (Class::Range, _) => self.range(args),
            (Class::Slice, [stop]) => Ok(Value::compound(
                Tag::Slice,
                [Value::NONE, stop.clone(), Value::NONE],
            )),
            (Class::Slice, [_, _] | [_, _, _]) => Ok(Value::compound(
                Tag::Slice,
                args.iter().cloned().chain([Value::NONE]).take(3),
            )),
            (Class::Tuple, []) => Ok(Value::tuple([])),
            (Class::Tuple, [iterable]) => self.tuple_of(iterable),
            (Class::List, []) => self.list([]),
            (Class::List, [iterable]) => self.collected(iterable),
            _ => self.refuse(format!("this class does not take {} arguments", args.len())),
        }
    }

    /// One value for each parameter. `held` starts with the defaults.
    pub(super) fn bind(
        &mut self,
        function: &str,
        code: &hir::Function,
        held: &[Value],
        args: &[Value],
        keywords: &Keywords,
    ) -> Eval<Vec<Value>> {
        let mut rest = args;
        let mut bound: Vec<Option<Value>> = (code.params.iter())
            .map(|param| match param.kind {
                ParamKind::Positional | ParamKind::Either => rest.split_off_first().cloned(),
                ParamKind::Rest => Some(match std::mem::take(&mut rest) {
                    [Value::Compound(Tag::Rest, whole)] => whole[0].clone(),
                    rest => Value::tuple(rest.to_vec()),
                }),
                ParamKind::Keyword | ParamKind::Keywords => None,
            })
            .collect();
        if !rest.is_empty() {
            let excess = if rest.len() == 1 {
                "argument"
            } else {
                "arguments"
            };
            return self.refuse(format!(
                "`{function}` is given {} positional {excess} too many",
                rest.len()
            ));
        }
        let named = || {
            let params = code.params.iter().enumerate();
            let named = params
                .filter(|(_, param)| matches!(param.kind, ParamKind::Either | ParamKind::Keyword));
            named.map(|(position, param)| (position, &*code.locals[param.local]))
        };
        let collects = (code.params.last()).is_some_and(|last| last.kind == ParamKind::Keywords);
        let mut others = Vec::new();
        for (keyword, value) in keywords {
            let Some((position, _)) = named().find(|(_, name)| *name == &**keyword) else {
                if collects || &**keyword == hir::UNPACKED {
                    others.push((keyword.clone(), value.clone()));
                    continue;
                }
                let open = named().filter(|(position, _)| {
                    *position >= args.len() || code.params[*position].kind == ParamKind::Keyword
                });
                let names: Vec<&str> = open.map(|(_, name)| name).collect();
                let mut error = self.fault(format!(
                    "`{function}` does not support the keyword `{keyword}`"
                ));
                if !names.is_empty() {
                    error = error.help(format!("it supports `{}`", names.join("`, `")));
                }
                return self.stop(error.suggest(keyword, names));
            };
            if bound[position].replace(value.clone()).is_some() {
                return self.refuse(format!("`{function}` got two values for `{keyword}`"));
            }
        }
        match bound.last_mut() {
            Some(last) if collects => *last = Some(self.collected_keywords(function, others)?),
            _ if others.is_empty() => {}
            _ => self.bind_from_mapping((function, code), held, &others, &mut bound)?,
        }
        let mut defaults = held.iter();
        let complete = code.params.iter().zip(bound).map(|(param, value)| {
            let default = param.has_default.then(|| defaults.next()).flatten();
            value.or_else(|| default.cloned()).map_or_else(
                || {
                    self.refuse(format!(
                        "`{function}` is missing its argument `{}`",
                        code.locals[param.local]
                    ))
                },
                Ok,
            )
        });
        complete.collect()
    }

    /// Evaluates a function's body where it is called.
    pub(super) fn inline(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: Vec<Value>,
    ) -> Eval {
        let code = &function.code;
        if self.cx.frames.len() > DEEPEST_INLINING {
            return self.refuse("this is nested too deeply to compile");
        }
        let mut locals = vec![Value::Static(Static::Unbound); code.locals.len()];
        for (param, value) in code.params.iter().zip(args) {
            locals[param.local.index()] = value;
        }
        for (capture, value) in code
            .captures
            .iter()
            .zip(&held[held.len() - code.captures.len()..])
        {
            // A nested function's own name is bound only after it has captured.
            locals[capture.inner.index()] =
                match code.locals[capture.inner] == code.name && !value.is_cell() {
                    true => Value::Compound(Tag::Function(function.clone()), held.clone()),
                    false => value.clone(),
                };
        }
        let result = self.run(function, locals, |_| Ok(Value::NONE))?;
        self.usable(result, "the result")
    }

    /// Runs the statement of a module or the body of a class, and gives its variables.
    pub(super) fn run_for_locals(
        &mut self,
        function: &Callee,
        locals: Vec<Value>,
    ) -> Eval<Vec<Value>> {
        let all = self.run(function, locals, |this| {
            Ok(Value::tuple(this.locals().into_iter().map(|it| it.value)))
        })?;
        Ok(all.parts().cloned().collect())
    }

    /// Runs a function's statements in a new frame. `finish` gives the result at their end.
    pub(super) fn run(
        &mut self,
        function: &Callee,
        locals: Vec<Value>,
        finish: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval {
        let (code, span) = (&function.code, function.code.span);
        let is_users = !self.modules[function.module].is_prelude();
        let mut result = self.converge(&[], |this, returns| {
            (this.cx.frames).push(Frame::new(function, is_users, locals, returns));
            this.transcribe_call(code);
            let outcome = (this.make_cells().and_then(|()| this.statements(&code.body)))
                .and_then(|()| finish(this));
            this.cx.frames.pop();
            Ok(vec![Binding {
                value: outcome?,
                span,
            }])
        })?;
        let result = result.remove(0).value;
        match &result {
            Value::Conflict(conflict) if !is_users => self.refuse(conflict.to_string()),
            _ => Ok(result),
        }
    }
}
