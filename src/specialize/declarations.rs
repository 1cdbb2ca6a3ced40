//! The types that Numba's decorators declare, which `prelude/numba/signatures.py` converts values to.

use super::value::{Callee, Static, Value};
use super::{Eval, Specializer};
use crate::hir::Local;
use crate::manifest;
use crate::types::{Container, Layout, Type};

const SIGNATURES: &str = "numba/signatures";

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
    pub(super) fn as_declared(&mut self, ty: &Value, value: Value) -> Eval {
        match ty {
            Value::Static(Static::None) => Ok(value),
            _ => self.call_prelude(SIGNATURES, "converted", &[ty.clone(), value]),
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
