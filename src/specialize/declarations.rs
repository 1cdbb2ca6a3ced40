//! The types that Numba's decorators declare, which `prelude/numba/signatures.py` converts values to.

use super::classes::Defined;
use super::form::Form;
use super::heap::TypeId;
use super::value::{Callee, Static, Value};
use super::{Eval, Specializer};
use crate::hir::{Local, Name};
use crate::manifest;
use crate::types::{Container, Layout, Type};

const SIGNATURES: &str = "numba/signatures";

/// The attribute of a jitclass, and the field of an object, that holds sealed pairs of a field's name
/// and its type.
const FIELD_TYPES: &str = "_field_types_";

impl Specializer<'_> {
    /// Converts the arguments to those of the best signature, and gives its result's type or None.
    pub(super) fn convert_arguments(&mut self, function: &Callee, args: &mut Vec<Value>) -> Eval {
        let Some(declared) = &function.dialect.declared else {
            return Ok(Value::NONE);
        };
        let code = &function.code;
        let operands = [
            self.unflatten(declared, &mut [].as_slice()),
            Value::str(&code.name),
            Value::texts(code.params.iter().map(|it| code.locals[it.local].clone())),
            Value::tuple(args.drain(..)),
        ];
        let converted = self.call_prelude(SIGNATURES, "arguments", &operands)?;
        args.extend(converted.parts().cloned());
        Ok(args.pop().expect("the result's type comes last"))
    }

    /// A value as one of Numba's types, or as it is for None.
    fn as_declared(&mut self, ty: &Value, value: Value) -> Eval {
        match ty {
            Value::Static(Static::None) => Ok(value),
            _ => self.call_prelude(SIGNATURES, "converted", &[ty.clone(), value]),
        }
    }

    /// The result of a function as its caller gets it. Python gets its own numbers from Numba.
    pub(super) fn as_returned(&mut self, function: &Callee, ty: &Value, value: Value) -> Eval {
        let value = self.as_declared(ty, value)?;
        let is_python =
            (self.cx.frames.last()).is_some_and(|it| it.is_users && !it.dialect.is_numba());
        match is_python && function.dialect.is_numba() {
            true => self.call_prelude("numba/rules/casts", "boxed", &[value]),
            false => Ok(value),
        }
    }

    /// A value as a variable of the running function holds it.
    pub(super) fn as_local(&mut self, local: Local, value: Value) -> Eval {
        let frame = self.frame();
        let Some(declared) = frame.dialect.declared.clone() else {
            return Ok(value);
        };
        let name = Value::str(&frame.code.locals[local]);
        let declared = self.unflatten(&declared, &mut [].as_slice());
        let ty = self.call_prelude(SIGNATURES, "local_type", &[declared, name])?;
        self.as_declared(&ty, value)
    }

    /// The `declare_fields` intrinsic.
    pub(super) fn declare_fields(&mut self, ty: TypeId, types: &Value) {
        let types = match types {
            Value::Object(other, _) => self.heap.form(other.ty, FIELD_TYPES).cloned(),
            sealed => Some(self.form(sealed)),
        };
        if let Some(types) = types {
            self.heap.widen(ty, &FIELD_TYPES.into(), types, self.cx.at);
        }
    }

    /// Under Numba's arithmetic, an export's list or dict converts what is stored in it.
    pub(super) fn declare_items(&mut self, argument: &Value, ty: &Type) -> Eval<()> {
        if self.is_numba() && matches!(ty, Type::Container(Container::List | Container::Dict, _)) {
            self.call_prelude(
                "numba/typed/containers",
                "received",
                &[argument.clone(), spelt(ty)],
            )?;
        }
        Ok(())
    }

    /// A value as a field of an object holds it.
    pub(super) fn as_stored(&mut self, ty: TypeId, field: &Name, value: Value) -> Eval {
        let types = match self.heap.form(ty, FIELD_TYPES).cloned() {
            None => return Ok(value),
            Some(Form::Static(Static::Sealed(types))) => types,
            Some(_) => {
                return self.refuse("this can be a container of either of two declared types");
            }
        };
        let types = self.unflatten(&types, &mut [].as_slice());
        let declared = types.parts().find_map(|pair| match pair.as_sequence()? {
            [name, ty] if name.as_str() == Some(field) => Some(ty.clone()),
            _ => None,
        });
        match declared.filter(|_| value != Value::Static(Static::Unbound)) {
            Some(declared) => self.as_declared(&declared, value),
            None => Ok(value),
        }
    }

    /// Prepares a new instance of a jitclass, and gives the fields that this assigns.
    pub(super) fn started_fields(&mut self, class: &Defined, instance: &Value) -> Eval<Vec<Name>> {
        let Some(types) = self.inherited(class, 0, FIELD_TYPES) else {
            return Ok(Vec::new());
        };
        let names = self.call_prelude("numba/classes", "started", &[instance.clone(), types])?;
        self.names_operand(&names)
    }

    /// The `annotated_types` intrinsic.
    pub(super) fn annotated_types(&self, class: &Defined) -> Value {
        Value::tuple(class.annotations.iter().map(|(name, span)| {
            let parsed = manifest::annotation(self.sources.snippet(*span), *span);
            let ty = parsed.map_or(Type::Bytes, |(ty, _)| ty);
            Value::tuple([Value::str(name), spelt(&ty)])
        }))
    }

    /// The `parsed_signature` intrinsic.
    pub(super) fn parsed_signature(&mut self, text: &str) -> Eval {
        let at = self.cx.at;
        let signature = manifest::parse_signature(text, at, self.sources.snippet(at));
        let signature = signature.or_else(|error| self.stop(error))?;
        Ok(Value::tuple([
            signature.result.as_ref().map_or(Value::NONE, spelt),
            Value::tuple(signature.params.iter().map(spelt)),
        ]))
    }
}

fn spelt(ty: &Type) -> Value {
    let dtype = |dtype| Value::Static(Static::Dtype(dtype));
    let (word, parts) = match ty {
        Type::None => ("none", Vec::new()),
        Type::Str => ("str", Vec::new()),
        Type::Scalar(scalar) => ("number", vec![dtype(scalar.dtype)]),
        Type::Array(array) => {
            let axes = Value::tuple(vec![Value::NONE; array.rank]);
            let layout = match array.layout {
                Layout::C => "C",
                Layout::Fortran => "F",
                Layout::Rows | Layout::Strided => "A",
            };
            ("array", vec![dtype(array.dtype), axes, Value::str(layout)])
        }
        Type::Tuple(items) => ("tuple", items.iter().map(spelt).collect()),
        Type::Optional(inner) => ("optional", vec![spelt(inner)]),
        Type::Container(Container::List, parts) => ("list", parts.iter().map(spelt).collect()),
        Type::Container(Container::Dict, parts) => ("dict", parts.iter().map(spelt).collect()),
        Type::Bytes | Type::Container(..) | Type::Class(..) | Type::Records(..) => {
            ("any", Vec::new())
        }
    };
    Value::tuple([Value::str(word), Value::tuple(parts)])
}
