//! Globals under `globals = "import"`: values that come from a running Python.
//!
//! A global is whatever the module holds once it has run. Data becomes constants, and a function
//! is found in the source by its position. Classes, and Numba's objects, have
//! [recipes](super::recipes). For any other object, the statements that make it are
//! evaluated as usual; if they do not compile, it is *foreign*, and only its attributes and items
//! can be read.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::globals::Stored;
use super::modules::{ModuleId, Seen};
use super::value::{Callee, Mark, Static, Tag, Value};
use super::{Context, Eval, Specializer, Stop};
use crate::diagnostics::{Diagnostic, Sources, Span};
use crate::hir::{self, ModulePath, Name};
use crate::ir::{self, Contents, End, FunctionId, Op, Structured, Ty};
use crate::live::{self, Foreign, Handle, Key, Live, Object, Question};
use crate::types::{ArrayType, Scalar};

pub const ADVICE: &str = "with `globals = \"import\"` on the module, pycc runs the source in Python \
    at build time, and takes such values from there";

pub struct Imported<'s> {
    python: &'s mut dyn Live,
    /// Where the manifest names the source.
    pub source: Span,
    answers: FxHashMap<Question, Result<Option<Rc<Object>>, Diagnostic>>,
    /// The arrays, and the objects that have recipes. None for one that is being made.
    pub made: FxHashMap<Handle, Option<Rc<Stored>>>,
    /// Whether the statements that make a global compile.
    compiles: FxHashMap<(ModuleId, Name), bool>,
    /// They make the arrays and the lists.
    pub initializers: Vec<FunctionId>,
}

impl<'s> Imported<'s> {
    pub fn new(python: &'s mut dyn Live, source: Span) -> Self {
        Self {
            python,
            source,
            answers: FxHashMap::default(),
            made: FxHashMap::default(),
            compiles: FxHashMap::default(),
            initializers: Vec::new(),
        }
    }

    /// Only what Python has said holds from one round to the next.
    pub fn for_another_round(self) -> Self {
        Self {
            answers: self.answers,
            ..Self::new(self.python, self.source)
        }
    }
}

impl<'s> Specializer<'s> {
    pub(super) fn imported(&mut self) -> &mut Imported<'s> {
        self.imported.as_mut().expect("a Python has been asked")
    }

    /// Nothing is found if there is no Python to ask.
    pub(super) fn ask(&mut self, question: Question) -> Eval<Option<Rc<Object>>> {
        let Some(imported) = &mut self.imported else {
            return Ok(None);
        };
        let at = match question {
            Question::Global(..) => imported.source,
            _ => self.cx.at,
        };
        let answer = (imported.answers.entry(question)).or_insert_with_key(|question| {
            Ok(imported.python.ask(question, self.sources)?.map(Rc::new))
        });
        answer.clone().or_else(|error| self.stop(error.at(at)))
    }

    /// A global of one of the project's modules.
    pub(super) fn users_global(&mut self, module: ModuleId, name: &str) -> Eval<Option<Value>> {
        let path = self.modules[module].path.as_ref();
        let Some(path) = path.filter(|_| self.imported.is_some() && self.is_final(module, name))
        else {
            return self.evaluate_with_advice(module, name);
        };
        let question = Question::Global(path.to_string_lossy().into(), name.to_owned());
        let Some(object) = self.ask(question)? else {
            return Ok(None);
        };
        let value = match self.value_of(&object) {
            Err(Stop::Error(_)) if self.globals.horizon().is_some() => {
                return self.evaluate_global(module, name, true);
            }
            value => value?,
        };
        let is_foreign = matches!(value, Value::Static(Static::Foreign(_)));
        // The source of a function that was not found says best why it cannot be compiled.
        if is_foreign
            && self.modules[module].loaded_as.is_none()
            && (matches!(*object, Object::Function(_)) || self.compiles(module, name))
        {
            return Ok(self.evaluate_global(module, name, true)?.or(Some(value)));
        }
        Ok(Some(value))
    }

    /// Whether a global, as the running statement sees it, is what the module ends with.
    fn is_final(&self, module: ModuleId, name: &str) -> bool {
        let Some((_, position)) = self.globals.horizon().filter(|it| it.0 == module) else {
            return true;
        };
        let hir = &self.modules[module].hir;
        let changes = |hir::TopLevel { usage, .. }: &hir::TopLevel| {
            usage.binds.contains(name)
                || usage.stores_into.contains(name)
                || usage.lends.contains(name)
        };
        !hir.rebound_by_functions.contains_key(name)
            && !hir.statements[position..].iter().any(changes)
            && !(hir.statements.iter()).any(|it| it.functions.writes.contains(name))
    }

    pub(super) fn compiles(&mut self, module: ModuleId, name: &str) -> bool {
        let key = (module, name.into());
        if let Some(&known) = self.imported().compiles.get(&key) {
            return known;
        }
        let cx = Context::new(name, &[], self.cx.at);
        let compiles = self.kept_if(|this| {
            let (_, found, diagnostics) =
                this.build(cx, |this| this.evaluate_global(module, name, true));
            found.flatten().is_some() && !diagnostics.iter().any(Diagnostic::is_error)
        });
        self.imported().compiles.insert(key, compiles);
        compiles
    }

    /// Adds to each error which global it keeps from compiled code, and the option that would help.
    fn evaluate_with_advice(&mut self, module: ModuleId, name: &str) -> Eval<Option<Value>> {
        let before = self.diagnostics.len();
        let mut outcome = self.evaluate_global(module, name, true);
        let last = self.modules[module].statements_binding(name).last();
        let text = last.map_or("", |it| self.sources.snippet(it.code.span));
        let starts = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
        let is_import = starts(&["import ", "from "]);
        if self.imported.is_some() || starts(&["def ", "class ", "async ", "@"]) {
            return outcome;
        }
        let own = match &mut outcome {
            Err(Stop::Error(error)) => Some(&mut **error),
            _ => None,
        };
        let found = self.diagnostics[before..].iter_mut().chain(own);
        // What refuses an import knows whether the option would help.
        let is_helped =
            |it: &Diagnostic| !is_import || it.notes.iter().any(|note| note.ends_with(ADVICE));
        for error in found.filter(|it| it.is_error() && is_helped(it)) {
            // It may have come through another global.
            error.notes.retain(|note| !note.ends_with(ADVICE));
            let note =
                format!("the global `{name}` cannot be worked out from the source; {ADVICE}");
            error.notes.push(note);
        }
        outcome
    }

    /// What an `import` statement gives.
    pub(super) fn module_value(&mut self, path: &ModulePath) -> Eval {
        let from = self.frame().module;
        match self.import(from, path) {
            Err(Stop::Error(error)) if path.level == 0 => {
                match self.ask(Question::Module(path.dotted.clone()))? {
                    Some(object) => self.value_of(&object),
                    None if self.advice(&path.dotted).is_some() => self.stop(*error),
                    None => self.stop(self.offering_constants(*error)),
                }
            }
            found => Ok(Value::Static(Static::Module(found?))),
        }
    }

    /// For an error about a module that the prelude lacks.
    pub(super) fn offering_constants(&self, error: Diagnostic) -> Diagnostic {
        match self.imported {
            Some(_) => error,
            None => error.note(format!("its constants can be used: {ADVICE}")),
        }
    }

    /// Data or a module that a library has, and its module in the prelude lacks.
    pub(super) fn unlisted_member(&mut self, library: &str, name: &str) -> Eval<Option<Value>> {
        let module = self.ask(Question::Module(library.to_owned()))?;
        let Some(Object::Library { itself, .. }) = module.as_deref() else {
            return Ok(None);
        };
        match self
            .ask(Question::Attribute(itself.handle, name.to_owned()))?
            .as_deref()
        {
            None | Some(Object::Member { .. }) => Ok(None),
            Some(object) => self.value_of(object).map(Some),
        }
    }

    pub(super) fn foreign_attribute(&mut self, object: &Foreign, name: &str) -> Eval {
        match self.ask(Question::Attribute(object.handle, name.to_owned()))? {
            Some(found) => self.value_of(&found),
            None => self.refuse(format!("{} has no attribute `{name}`", object.what)),
        }
    }

    pub(super) fn foreign_item(&mut self, object: &Foreign, index: &Value) -> Eval {
        let question = self
            .key(index)
            .map(|key| Question::Item(object.handle, key));
        match question.map(|it| self.ask(it)).transpose()?.flatten() {
            Some(found) => self.value_of(&found),
            None => self.refuse_foreign(object),
        }
    }

    fn key(&self, index: &Value) -> Option<Key> {
        match index {
            Value::Static(Static::Str(text)) => Some(Key::Str(text.to_string())),
            Value::Real(Scalar::INT, _) => self.known_integer(index).map(Key::Int),
            Value::Compound(Tag::Tuple, items) => {
                let keys = items.iter().map(|item| self.key(item));
                keys.collect::<Option<_>>().map(Key::Tuple)
            }
            _ => None,
        }
    }

    pub(super) fn refuse_foreign<T>(&self, object: &Foreign) -> Eval<T> {
        let error = self.fault(format!("{} cannot be used in compiled code", object.what));
        self.stop(match &object.advice {
            Some((why, remedy)) => error.note(why).help(remedy),
            None => error
                .note("its attributes, and its items at constant keys, are read at build time")
                .help("at the module's top level, make a number, a tuple or an array of it"),
        })
    }

    pub(super) fn values_of(&mut self, objects: &[Object]) -> Eval<Vec<Value>> {
        let value = |(position, object)| self.at_position(position, |this| this.value_of(object));
        objects.iter().enumerate().map(value).collect()
    }

    /// Keeps a value as a global, which compiled code cannot change.
    pub(super) fn made_at_load_time(
        &mut self,
        make: impl FnOnce(&mut Self) -> Eval,
    ) -> Eval<Stored> {
        let mut cx = Context::new("<module>", &[], self.cx.at);
        cx.positions.clone_from(&self.cx.positions);
        let (code, stored, diagnostics) = self.build(cx, |this| {
            let value = make(this)?;
            let stored = this.store_global(&value);
            this.b().set_end(End::Return(ir::Values::new()));
            Ok(stored)
        });
        if let Some(error) = diagnostics.into_iter().find(Diagnostic::is_error) {
            return self.stop(error);
        }
        if code.all_insts().iter().any(|&it| code[it].op.has_effect()) {
            let code = self.functions.push(Some(code));
            self.imported().initializers.push(code);
        }
        stored.ok_or(Stop::Reported)
    }

    pub(super) fn value_of(&mut self, object: &Object) -> Eval {
        let foreign = |it: &Foreign| Value::Static(Static::Foreign(Rc::new(it.clone())));
        let mut compound = |tag, items| Ok(Value::compound(tag, self.values_of(items)?));
        Ok(match object {
            Object::Tuple(items) => return compound(Tag::Tuple, items),
            Object::List(items) => self.container("list", items)?,
            Object::Dict(pairs) => self.container("dict", pairs)?,
            Object::Set(items) => self.container("set", items)?,
            Object::Frozenset(items) => self.container("frozenset", items)?,
            Object::Range(bounds) => return compound(Tag::Range, bounds),
            Object::Slice(bounds) => return compound(Tag::Slice, bounds),
            Object::None => Value::NONE,
            Object::Ellipsis => Value::Static(Static::Ellipsis),
            Object::Int(value) => self.integer(*value),
            &Object::Number {
                dtype,
                python,
                ref bits,
            } => {
                let part = |&bits| self.b().constant(Ty::Real(dtype.part()), bits);
                Value::number(
                    Scalar { dtype, python },
                    &Vec::from_iter(bits.iter().map(part)),
                )
            }
            Object::Str(text) => Value::str(text),
            Object::Dtype(dtype) => Value::Static(Static::Dtype(*dtype)),
            Object::Array(handle) => self.imported_array(*handle)?,
            Object::Bytes(handle) => Value::compound(Tag::Bytes, [self.imported_array(*handle)?]),
            Object::Source(path) => Value::Static(Static::Module(self.module_at(path)?)),
            Object::Function(function) => {
                (self.imported_function(function)?).unwrap_or_else(|| foreign(&function.itself))
            }
            Object::Library { module, itself } => match self.library(module)? {
                Some(module) => Value::Static(Static::Module(module)),
                None => foreign(itself),
            },
            Object::Member {
                modules,
                name,
                itself,
            } => (modules.iter())
                .find_map(|module| self.library_member(module, name).transpose())
                .unwrap_or_else(|| Ok(foreign(itself)))?,
            Object::Foreign(object) => foreign(object),
            Object::Made { itself, global } => match self.as_written(global.as_ref())? {
                Some(value) => value,
                None => self.made(itself.handle)?.unwrap_or_else(|| foreign(itself)),
            },
            Object::Prelude(module, name) => self.prelude_value(module, name)?,
            Object::Call {
                callee,
                args,
                keywords,
            } => self.imported_call(callee, args, keywords)?,
            Object::Class(class) => self.imported_class(class)?,
        })
    }

    fn container(&mut self, class: &str, items: &[Object]) -> Eval {
        let stored = self.made_at_load_time(|this| {
            let items = this.values_of(items)?;
            match this.builtin(class)?.filter(|_| class != "list") {
                Some(class) => this.call(&class, &[Value::tuple(items)], &[]),
                None => this.list(items),
            }
        })?;
        Ok(self.load_global(&stored))
    }

    fn library_member(&mut self, module: &str, name: &str) -> Eval<Option<Value>> {
        match self.library(module)? {
            Some(_) if module == "builtins" => self.builtin(name),
            Some(module) => self.lookup(module, name, Seen::Outside),
            None => Ok(None),
        }
    }

    fn imported_function(&mut self, function: &live::Function) -> Eval<Option<Value>> {
        let module = self.module_at(&function.path)?;
        let hir = self.modules[module].hir.clone();
        let Some(code) = function.among(&hir.definitions, self.sources) else {
            return Ok(None);
        };
        // Captured variables are taken as constants, so nothing may assign them.
        let within = |it: &&Rc<hir::Function>| Rc::ptr_eq(it, code) || code.encloses(it);
        let is_captured =
            |name: &Name| (code.captures.iter()).any(|it| code.locals[it.inner] == *name);
        let mut functions = hir.definitions.iter().filter(within);
        if functions.any(|it| {
            it.rebinds
                .iter()
                .any(|&local| is_captured(&it.locals[local]))
        }) {
            return Ok(None);
        }
        let defaults = code.params.iter().filter(|param| param.has_default);
        let locals =
            (defaults.map(|param| param.local)).chain(code.captures.iter().map(|it| it.inner));
        let held = locals.map(|local| match function.held.get(&*code.locals[local]) {
            Some(object) => self.value_of(object),
            None => Ok(Value::Static(Static::Unbound)),
        });
        let held = held.collect::<Eval<_>>()?;
        let callee = Callee::new(code.clone(), module, Mark::None);
        Ok(Some(Value::Compound(Tag::Function(callee), held)))
    }

    /// It goes through a variable, so that its bytes are in one unit, however many use them.
    fn imported_array(&mut self, handle: Handle) -> Eval {
        // Such a statement is free to write to any array, and Python has run it already.
        if self.globals.horizon().is_some() {
            return self.refuse("a statement that runs at load time cannot use an imported array");
        }
        if !self.imported().made.contains_key(&handle) {
            let python = &mut self.imported.as_mut().expect("it gave the handle").python;
            let (geometry, bytes) = (python.contents(handle, self.sources))
                .or_else(|error| self.stop(error.at(self.cx.at)))?;
            let stored =
                self.made_at_load_time(|this| Ok(Value::Array(this.array_over(&geometry, bytes))))?;
            self.imported().made.insert(handle, Some(Rc::new(stored)));
        }
        let stored = self.imported().made[&handle].clone();
        Ok(self.load_global(&stored.expect("an array holds no objects")))
    }

    fn array_over(&mut self, geometry: &live::Geometry, bytes: Vec<u8>) -> ir::Value {
        let (b, dtype) = (self.b(), geometry.dtype);
        let length = b.int((bytes.len() / dtype.size()) as i64);
        let table = Op::Table(Contents::new(bytes));
        let table = b.pure(table, &[length], Ty::contiguous(dtype, 1));
        let numbers = [&geometry.shape[..], &geometry.strides, &[geometry.offset]].concat();
        let numbers = numbers.into_iter().map(|number| b.int(number));
        let operands = Vec::from_iter([table].into_iter().chain(numbers));
        let ty = ArrayType {
            dtype,
            rank: geometry.shape.len(),
            layout: geometry.layout,
        };
        b.pure(Op::Reinterpret, &operands, Ty::Array(ty))
    }
}

impl live::Function {
    /// A `def` is the first from its line on, and a lambda the innermost whose body has its code.
    fn among<'h>(
        &self,
        definitions: &'h [Rc<hir::Function>],
        sources: &Sources,
    ) -> Option<&'h Rc<hir::Function>> {
        let named = (definitions.iter())
            .filter(|code| *code.name == self.name && sources.line(code.span) >= self.line);
        let Some(inside) = self.inside else {
            return named.min_by_key(|code| code.span.start);
        };
        let has_code = |code: &&Rc<hir::Function>| match code.body.first().map(|it| &it.kind) {
            Some(hir::StmtKind::Return(hir::Expr { span, .. })) => {
                let end = Span::new(span.file, span.range().end..span.range().end);
                (sources.position(*span)..sources.position(end)).contains(&inside)
            }
            _ => false,
        };
        named.filter(has_code).max_by_key(|code| code.span.start)
    }
}
