//! One IR function for each Python function and list of argument forms.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::form::Form;
use super::globals::Statement;
use super::value::{Callee, Mark, Tag, Value};
use super::{Context, Eval, Returns, Specializer, Stop};
use crate::diagnostics::Diagnostic;
use crate::ir::{self, End, FunctionId, Op, Structured};
use crate::types::Scalar;

/// A function gets this many instances in which int and bool arguments are constants.
const MOST_SPECIAL_INSTANCES: usize = 4;

/// Types that still grow after this many recursive calls, or passes, never stop.
const MOST_GROWTH: usize = 40;

/// Nor do those that gain this many parts on the way.
const MOST_GAINED_PARTS: usize = 4096;

/// Of one function.
const MOST_INSTANCES: usize = 1000;

/// Of the arguments of one call, or of its result.
const MOST_SLOTS: usize = 100_000;

/// A constant with more numbers than this is a table, which is not worth passing number by number.
const LARGEST_PASSED_CONSTANT: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// The function, then its arguments.
    forms: Vec<Form>,
    /// The module's statement that makes the call, which sees only the globals before it.
    horizon: Option<Statement>,
}

impl Key {
    fn size(&self) -> usize {
        self.forms.iter().map(Form::size).sum()
    }
}

#[derive(Clone)]
struct Instance {
    id: FunctionId,
    function: Callee,
    /// None if it never returns. While it is being built, this is the guess that recursion uses.
    result: Option<Form>,
    returns: Rc<Returns>,
    state: State,
    diagnostics: Rc<[Diagnostic]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Building,
    /// Being built, and it has called itself.
    Guessed,
    Built,
}

/// The results of the prelude's calls that took and gave only constants, and left no code.
#[derive(Default)]
pub struct Answers {
    known: FxHashMap<Key, Form>,
    /// How often the prelude has asked about the user's function, which no key records.
    pub questions: usize,
}

/// The results of recursive instances, even of those that were dropped. If each started again
/// from nothing, a chain of instances that call each other would take exponential time.
#[derive(Default)]
pub struct Guesses(FxHashMap<Key, Form>);

#[derive(Default)]
pub struct Instances {
    all: IndexMap<Key, Instance, FxBuildHasher>,
    /// Where each function's are, in order.
    positions: FxHashMap<Callee, Vec<usize>>,
}

impl Instances {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// What the instances in a unit were made from.
    pub fn functions_in<'a>(&'a self, unit: &'a ir::Unit) -> impl Iterator<Item = &'a Callee> {
        let found = self
            .all
            .values()
            .filter(|it| unit.functions.contains_key(&it.id));
        found.map(|it| &it.function)
    }

    /// Forgets those that were made after there were `count`.
    pub fn truncate(&mut self, count: usize) {
        for (_, dropped) in self.all.drain(count.min(self.all.len())..) {
            self.positions.entry(dropped.function).or_default().pop();
        }
    }

    fn add(&mut self, key: Key, instance: Instance) {
        let positions = self.positions.entry(instance.function.clone()).or_default();
        positions.push(self.all.insert_full(key, instance).0);
    }

    fn positions_of(&self, function: &Callee) -> &[usize] {
        self.positions.get(function).map_or(&[], Vec::as_slice)
    }

    /// Those of a function that are being built, outermost first, with their positions.
    fn active(&self, function: &Callee) -> impl DoubleEndedIterator<Item = (usize, &Key)> {
        self.positions_of(function).iter().filter_map(|&position| {
            let (key, instance) = self.all.get_index(position)?;
            (instance.state != State::Built).then_some((position, key))
        })
    }
}

/// What an instance takes: the function itself, then its arguments.
fn operands(function: &Callee, held: &Rc<[Value]>, args: &[Value]) -> Vec<Value> {
    let function = Value::Compound(Tag::Function(function.clone()), held.clone());
    [&[function], args].concat()
}

impl Specializer<'_> {
    pub(super) fn call_instance(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval {
        let values = operands(function, held, args);
        let key = self.choose_instance(function, &values)?;
        let instance = &mut self.instances.all[&key];
        if instance.state == State::Building {
            instance.state = State::Guessed;
        }
        let instance = instance.clone();
        self.adopt(function, &instance.diagnostics);
        if instance.result == Some(Form::Poison) {
            return Err(Stop::Reported);
        }
        let slots = values
            .iter()
            .zip(&key.forms)
            .flat_map(|(value, form)| self.flatten(value, form));
        let (mut slots, site): (ir::Values, _) = (slots.collect(), self.here());
        slots.extend(key.horizon.map(|_| self.b().no_object()));
        let types = instance
            .result
            .as_ref()
            .map(Form::slots)
            .unwrap_or_default();
        if slots.len().max(types.len()) > MOST_SLOTS {
            let error = self.fault(format!("this call passes more than {MOST_SLOTS} values"));
            return self.give_up(error.help("keep large data in an array"));
        }
        let results = self
            .b()
            .emit(Op::Call(instance.id), &slots, &types, Some(&site));
        match &instance.result {
            Some(form) => Ok(self.unflatten(form, &mut results.as_slice())),
            None => Err(self.b().end(End::Unreachable).into()),
        }
    }

    /// Evaluates a function of the prelude in place. Most calls only ask a question about types,
    /// and the same ones come again and again.
    pub(super) fn call_inline(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval {
        let is_constant = |value| self.is_constant(value);
        if !function.code.captures.is_empty() || !held.iter().chain(args).all(is_constant) {
            return self.inline(function, held, args.to_vec());
        }
        let values = operands(function, held, args);
        let key = Key {
            forms: values
                .iter()
                .map(|value| self.form_keeping(value, &|_| true))
                .collect(),
            horizon: self.globals.horizon(),
        };
        if let Some(answer) = self.answers.known.get(&key).cloned() {
            return Ok(self.unflatten(&answer, &mut [].as_slice()));
        }
        let region = self.b().region();
        let traces = |this: &Self| {
            (
                this.f()[region].insts.len(),
                this.diagnostics.len(),
                this.answers.questions,
            )
        };
        let (before, result) = (traces(self), self.inline(function, held, args.to_vec())?);
        let is_list = |part: &Value| matches!(part, Value::Compound(Tag::List(_), _));
        if traces(self) == before && self.is_constant(&result) && !result.holds(&is_list) {
            self.answers
                .known
                .insert(key, self.form_keeping(&result, &|_| true));
        }
        Ok(result)
    }

    /// What a call would go to.
    pub(super) fn instance_for(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval<FunctionId> {
        let key = self.choose_instance(function, &operands(function, held, args))?;
        Ok(self.instances.all[&key].id)
    }

    /// The `return` statements that a call may reach.
    pub(super) fn returns_of(
        &mut self,
        function: &Callee,
        held: &Rc<[Value]>,
        args: &[Value],
    ) -> Eval<Rc<Returns>> {
        let key = self.choose_instance(function, &operands(function, held, args))?;
        Ok(self.instances.all[&key].returns.clone())
    }

    /// Finds or builds the instance for a call. Constant arguments stay constants in the first few,
    /// and in any that does not compile otherwise, as when one decides the rank of a result.
    fn choose_instance(&mut self, function: &Callee, values: &[Value]) -> Eval<Key> {
        let key = |special: bool| {
            let form = |value: &Value| {
                let is_table =
                    value.leaves().len() > LARGEST_PASSED_CONSTANT && self.is_constant(value);
                let keep = |class| is_table || matches!(class, Scalar::BOOL | Scalar::INT);
                self.form_keeping(value, &|class| special && keep(class))
            };
            Key {
                forms: values.iter().map(form).collect(),
                horizon: self.globals.horizon(),
            }
        };
        let (special, mut general) = (key(true), key(false));
        self.require_few_instances(function, &general)?;
        let active = self.instances.active(function).count();
        // A string that changes as the function calls itself would never stop doing so.
        for (_, caller) in self.instances.active(function) {
            for (form, earlier) in general.forms.iter_mut().zip(&caller.forms) {
                if form.strings() != earlier.strings() {
                    *form = form.with_run_time_strings();
                }
            }
        }
        let general = self.recursive_key(function, &general).unwrap_or(general);
        let is_welcome = active == 0
            && self.instances.positions_of(function).len() < MOST_SPECIAL_INSTANCES
            && function.mark != Mark::Outlined;
        if !is_welcome && !self.instances.all.contains_key(&special) {
            if !self.instances.all.contains_key(&general) {
                self.instantiate(function, &general);
            }
            if active > 0
                || !self.instances.all[&general]
                    .diagnostics
                    .iter()
                    .any(Diagnostic::is_error)
            {
                return Ok(general);
            }
        }
        if !self.instances.all.contains_key(&special) {
            self.instantiate(function, &special);
        }
        Ok(special)
    }

    fn require_few_instances(&mut self, function: &Callee, key: &Key) -> Eval<()> {
        let (name, callers) = (&function.code.name, || self.instances.active(function));
        let has_outgrown = |(_, first): (_, &Key)| key.size() > first.size() + MOST_GAINED_PARTS;
        let message = if callers().count() > MOST_GROWTH || callers().take(1).any(has_outgrown) {
            format!("`{name}` calls itself with ever new types")
        } else if self.instances.positions_of(function).len() > MOST_INSTANCES
            && !self.modules[function.module].is_prelude()
        {
            format!("`{name}` is called with more than {MOST_INSTANCES} combinations of types")
        } else {
            return Ok(());
        };
        let note = "a function is compiled once for each combination of argument types";
        self.give_up(self.fault(message).note(note))
    }

    /// One key for a call that is being evaluated and for this one within it, if they differ only in
    /// objects that were made on the way. Otherwise each level would have lists of a new type.
    fn recursive_key(&self, function: &Callee, inner: &Key) -> Option<Key> {
        let instances = &self.instances.all;
        let mut callers = self.instances.active(function).rev();
        callers.find_map(|(position, outer)| {
            let is_new = |ty| {
                (self.heap.maker(ty))
                    .is_some_and(|key| instances.get_index_of(key) >= Some(position))
            };
            inner
                .forms
                .iter()
                .flat_map(Form::object_types)
                .any(is_new)
                .then_some(())?;
            let join = |(outer, inner): (&Form, &Form)| {
                let have_objects = [outer, inner]
                    .iter()
                    .all(|it| !it.object_types().is_empty());
                (have_objects || outer == inner).then(|| outer.join(inner))?
            };
            Some(Key {
                forms: outer
                    .forms
                    .iter()
                    .zip(&inner.forms)
                    .map(join)
                    .collect::<Option<_>>()?,
                horizon: inner.horizon,
            })
        })
    }

    /// Repeats a callee's diagnostics, with this call as one more link of their chain.
    fn adopt(&mut self, function: &Callee, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let is_prelude = self.modules[function.module].is_prelude();
        let (name, place) = (&function.code.name, self.sources.place(self.cx.at));
        let link = format!("in `{name}`, called from `{}`, {place}", self.cx.name);
        for mut diagnostic in diagnostics.iter().cloned() {
            if is_prelude {
                (diagnostic.labels).retain(|label| !self.modules.is_prelude(label.span.file));
                if diagnostic.labels.is_empty() {
                    diagnostic = diagnostic.at(self.cx.at);
                }
            } else if !self.cx.frames.is_empty() && !diagnostic.notes.contains(&link) {
                diagnostic = diagnostic.link(&link);
            }
            if !self
                .diagnostics
                .iter()
                .any(|known| known.labels.first() == diagnostic.labels.first())
            {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    fn instantiate(&mut self, function: &Callee, key: &Key) {
        let (id, position) = (self.functions.push(None), self.instances.all.len());
        let mut instance = Instance {
            id,
            function: function.clone(),
            result: self.guesses.0.get(key).cloned(),
            returns: Rc::default(),
            state: State::Building,
            diagnostics: Rc::new([]),
        };
        for pass in 0.. {
            // Whatever was built on an earlier guess is dropped.
            self.instances.truncate(position);
            self.instances.add(key.clone(), instance.clone());
            let mut params: Vec<_> = key.forms.iter().flat_map(Form::slots).collect();
            // See `calls_with_objects`.
            params.extend(key.horizon.map(|_| ir::Ty::Object));
            let mut cx = Context::new(&function.code.name, &params, function.code.span);
            cx.instance = Some(Rc::new(key.clone()));
            cx.dialect = function.dialect.clone();
            let guess = instance.result.take();
            let (mut built, result, diagnostics) = self.build(cx, |this| match pass {
                ..MOST_GROWTH => {
                    let form = this.body(function, &key.forms, guess.as_ref());
                    if this.is_explained {
                        (this.transcripts).insert(id, std::mem::take(&mut this.cx.transcript));
                    }
                    Ok((form?, std::mem::take(&mut this.cx.returns)))
                }
                _ => this.refuse("the type of this function's result keeps growing"),
            });
            let failed = diagnostics.iter().any(Diagnostic::is_error);
            let (result, returns) = result.unzip();
            instance.returns = Rc::new(returns.unwrap_or_default());
            instance.result = result.or(failed.then_some(Form::Poison));
            let was_guessed = self.instances.all[position].state == State::Guessed;
            let is_settled = !self.raises_more(id, &built) && instance.result == guess;
            if !was_guessed || is_settled || instance.result == Some(Form::Poison) {
                let settled = guess.filter(|_| was_guessed && !failed);
                self.guesses.0.extend(settled.map(|it| (key.clone(), it)));
                built.outlined = function.mark == Mark::Outlined;
                self.functions[id] = Some(built);
                (instance.state, instance.diagnostics) = (State::Built, diagnostics.into());
                self.instances.all[position] = instance;
                return;
            }
        }
    }

    /// Builds the function, and gives the form of its result, which holds `guess` too.
    fn body(&mut self, function: &Callee, forms: &[Form], guess: Option<&Form>) -> Eval<Form> {
        let params = self.f().params().to_vec();
        let mut slots = params.as_slice();
        let mut values: Vec<Value> = forms
            .iter()
            .map(|form| self.unflatten(form, &mut slots))
            .collect();
        let Value::Compound(_, held) = values.remove(0) else {
            unreachable!("the first form is the function's");
        };
        if function.mark == Mark::Resumed {
            return self.generator_body(function, &values[0]);
        }
        let result = match self.inline(function, &held, values) {
            Err(Stop::Reported) => return Ok(Form::Poison),
            outcome => outcome?,
        };
        let own = self.form_keeping(&result, &|_| guess.is_none());
        let Some(form) = guess.map_or(Some(own.clone()), |guess| guess.join(&own)) else {
            return self.refuse(format!(
                "this function's result changes type as it calls itself, to `{own}`"
            ));
        };
        let slots = self.flatten(&result, &form);
        self.b().f.results = form.slots();
        self.b().set_end(End::Return(slots));
        Ok(form)
    }
}
