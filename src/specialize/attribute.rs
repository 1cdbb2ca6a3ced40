//! Attributes.

use super::advice::misspellings;
use super::modules::Seen;
use super::value::{Class, Mark, Static, Tag, Value};
use super::{Eval, Specializer};
use crate::hir::{Expr, ExprKind, Name};
use crate::ir::{InstData, Op};
use crate::types::Scalar;

pub const NO_ATTRIBUTE: &str = "has no supported attribute";

fn is_getter(value: &Value) -> bool {
    matches!(value, Value::Compound(Tag::Function(callee), _) if callee.mark == Mark::Attribute)
}

impl Specializer<'_> {
    pub(super) fn attribute(&mut self, object: &Value, name: &Name) -> Eval {
        if let Some(ufunc) = self.exported_ufunc(object)?
            && ufunc.field(name).is_some()
        {
            return self.attribute(&ufunc, name);
        }
        let position = |names: &[&str]| names.iter().position(|known| *known == &**name);
        let (found, known): (_, Vec<Name>) = match object {
            &Value::Static(Static::Module(module)) if self.in_prelude() => {
                return self.remembered(module, name, |this| this.member(module, name));
            }
            Value::Static(Static::Module(module)) => return self.member(*module, name),
            Value::Static(Static::Foreign(object)) => return self.foreign_attribute(object, name),
            Value::Array(_) => return self.method("ndarray", object, name),
            // Numba's numbers have the attributes of NumPy's.
            &Value::Real(class, number) if self.is_numba() && &**name != "bit_length" => {
                return self.method(
                    "scalar",
                    &Value::Real(Scalar::numpy(class.dtype), number),
                    name,
                );
            }
            Value::Real(..) | Value::Compound(Tag::Complex(_), _) => {
                return self.method("scalar", object, name);
            }
            Value::Static(Static::Defined(class)) => {
                (self.class_attribute(class, name)?, Vec::new())
            }
            Value::Compound(Tag::Super(class), of) => {
                (self.attribute_after(class, &of[0], name)?, Vec::new())
            }
            Value::Compound(Tag::List(_), _) if ["count", "index"].contains(&&**name) => {
                return self.method("tuple", object, name);
            }
            Value::Object(..) | Value::Compound(Tag::List(_) | Tag::Instance(..), _) => {
                let absent = &mut |this: &mut Self| Err(this.lacks(object, name));
                (self.instance_attribute(object, name, absent)?, Vec::new())
            }
            Value::Compound(Tag::Function(function), held) if &**name == "py_func" => {
                let function = function.undecorated().map(Tag::Function);
                (
                    function.map(|it| Value::Compound(it, held.clone())),
                    Vec::new(),
                )
            }
            // One that captures may be a wrapper, which `functools.wraps` would have renamed.
            Value::Compound(Tag::Function(function), _)
                if &**name == "__name__"
                    && function.code.captures.is_empty()
                    && !self.modules[function.module].is_prelude() =>
            {
                return Ok(Value::str(&function.code.name));
            }
            Value::Compound(Tag::Tuple, _) => {
                return self.method("tuple", object, name);
            }
            _ if object.is_str() && &**name == "format" => {
                let format = Value::Static(Static::Intrinsic(name.clone()));
                return Ok(Value::compound(Tag::Method, [format, object.clone()]));
            }
            Value::Compound(Tag::Exception(_) | Tag::Caught(_), _) => {
                return self.method("exceptions", object, name);
            }
            Value::Static(Static::Class(class)) if &**name == "__name__" => {
                return Ok(Value::str(&class.name()));
            }
            Value::Static(Static::Class(class @ (Class::Str | Class::Bytes))) => {
                let class = self.prelude_module(&class.name())?;
                return self.member(class, name);
            }
            Value::Static(Static::Class(Class::Scalar(Scalar::INT))) if &**name == "from_bytes" => {
                return self.prelude_value("strings/binary", name);
            }
            Value::Compound(Tag::Bytes, _) => return self.method("bytes", object, name),
            _ if object.is_str() => return self.method("str", object, name),
            Value::Compound(Tag::Record(names), _) => {
                let public = names.iter().filter(|name| !name.starts_with('_'));
                (object.field(name).cloned(), public.cloned().collect())
            }
            Value::Compound(Tag::Range | Tag::Slice, bounds) => (
                position(&["start", "stop", "step"]).map(|position| bounds[position].clone()),
                Vec::new(),
            ),
            &Value::Static(Static::Dtype(dtype)) => {
                let found = match &**name {
                    "kind" => Some(Value::str(&dtype.kind().letter().to_string())),
                    "name" => Some(Value::str(&dtype.name())),
                    "itemsize" => Some(self.integer(dtype.size() as i128)),
                    "type" => Some(Value::Static(Static::Class(Class::Scalar(Scalar::numpy(
                        dtype,
                    ))))),
                    _ => None,
                };
                (found, Vec::new())
            }
            _ => (None, Vec::new()),
        };
        match found {
            Some(getter) if is_getter(&getter) => self.call(&getter, &[], &[]),
            Some(value) => Ok(value),
            None => {
                let known = [known, self.attribute_names(object)?].concat();
                self.no_attribute(object, name, &known)
            }
        }
    }

    fn no_attribute(&self, object: &Value, name: &str, known: &[Name]) -> Eval {
        let error = self.fault(format!(
            "`{}` {NO_ATTRIBUTE} `{name}`",
            self.describe(object)
        ));
        if let (Value::Array(_), "append" | "extend" | "insert" | "pop") = (object, name) {
            return self
                .stop(error.help("an array keeps its length: fill a list, then call `np.array`"));
        }
        self.stop(match object.is_instance() {
            true => error.suggest(name, known.iter().map(|name| &**name)),
            false => error.suggest(name, misspellings(name, known)),
        })
    }

    fn method(&mut self, class: &str, object: &Value, name: &Name) -> Eval {
        let module = self.prelude_module(class)?;
        let seen = if self.in_prelude() {
            Seen::Inside
        } else {
            Seen::Outside
        };
        match self.lookup(module, name, seen)? {
            Some(getter) if is_getter(&getter) => {
                self.call(&getter, std::slice::from_ref(object), &[])
            }
            Some(function) => Ok(Value::compound(Tag::Method, [function, object.clone()])),
            None => {
                let known = self.public_names(module)?;
                self.no_attribute(object, name, &known)
            }
        }
    }

    /// `getattr` with a function that gives the default.
    pub(super) fn attribute_or(&mut self, object: &Value, name: &Name, default: &Value) -> Eval {
        let absent = &mut |this: &mut Self| this.call(default, &[], &[]);
        let found = match object.is_instance() {
            true => self.instance_attribute(object, name, absent)?,
            false => (self.attempt(&mut |this| this.attribute(object, name))).transpose()?,
        };
        found.map_or_else(|| absent(self), Ok)
    }

    pub(super) fn set_attribute(&mut self, object: &Expr, name: &Name, value: Value) -> Eval<()> {
        match (self.expr(object)?, &**name) {
            (Value::Array(array), "shape") => self.set_shape(object, array, value),
            (target, _) => {
                self.share_later_assigned(&value)?;
                self.assign_to_attribute(&target, name, value, false)
            }
        }
    }

    /// The prelude goes past descriptors with `directly`.
    pub(super) fn assign_to_attribute(
        &mut self,
        target: &Value,
        name: &Name,
        value: Value,
        directly: bool,
    ) -> Eval<()> {
        let assign = &mut |this: &mut Self, target: &[Value]| {
            match (&target[0], &**name) {
                (Value::Array(_), "real" | "imag" | "flat") => {
                    let part = this.attribute(&target[0], name)?;
                    this.set_item(part, Value::Static(Static::Ellipsis), value.clone())?;
                }
                (Value::Compound(Tag::Record(_), _), "writeable") => {
                    this.call_prelude("ndarray", "setflags", &[Value::NONE, value.clone()])?;
                }
                (target, _) if this.set_member(target, name, value.clone(), directly)? => {}
                (target, _) => {
                    let class = this.describe(target);
                    return this.refuse(format!(
                        "`{class}` {NO_ATTRIBUTE} `{name}` that can be assigned"
                    ));
                }
            }
            Ok(Value::NONE)
        };
        self.cases(std::slice::from_ref(target), assign).map(drop)
    }

    /// `a.shape = s` changes the array object, which here means rebinding the variable.
    /// It is refused where something else might hold it too.
    fn set_shape(&mut self, object: &Expr, array: crate::ir::Value, shape: Value) -> Eval<()> {
        let (f, old) = (self.f(), Value::Array(array));
        let is_new = |inst: &InstData| match inst.op {
            Op::Global(_) | Op::If | Op::Try | Op::Block | Op::For(_) => false,
            Op::Call(_) => !inst.args.iter().any(|&arg| f[arg].ty.is_array()),
            _ => true,
        };
        let locals = self.locals().into_iter();
        let holders = locals.filter(|local| local.value.leaves().contains(&array));
        let is_alone = f.producer(array).is_some_and(is_new) && holders.count() == 1;
        let ExprKind::Local(local) = object.kind else {
            return self.refuse("only the shape of a variable can be assigned; use `reshape`");
        };
        if !is_alone && self.frame().new_view != Some(local) {
            let error =
                self.fault("this array may be visible elsewhere, so its shape cannot be assigned");
            return self.stop(error.help("write `a = a.reshape(...)`"));
        }
        self.frame().local(local).value =
            self.call_prelude("ndarray", "with_shape", &[old, shape])?;
        Ok(())
    }
}
