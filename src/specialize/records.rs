//! Arrays of records at the boundary. The prelude holds them as it is given them: as bytes.

use super::form::Form;
use super::value::{Static, Value};
use super::{Eval, Specializer};
use crate::ir;
use crate::types::{RecordField, Structure, Type};

const RECORDS: &str = "numpy/records";

impl Specializer<'_> {
    /// Whether values of this form are instances of a class of the prelude's.
    pub(super) fn is_of_class(&self, form: &Form, names: &[&str]) -> bool {
        (form.class())
            .is_some_and(|it| !self.classes[it].is_users && names.contains(&&*it.body.name))
    }

    pub(super) fn has_records(&self, form: &Form) -> bool {
        self.is_of_class(form, &["Record", "RecordArray"])
    }

    /// For a structured dtype, or for records, which also have their bytes.
    pub(super) fn structure_of(&mut self, value: &Value) -> Eval<(Structure, Value)> {
        let both = self.call_prelude(RECORDS, "layout_and_bytes", std::slice::from_ref(value))?;
        let size = |value: &Value| self.known_integer(value).map(|it| it as usize);
        let field = |field: &Value| match field.as_sequence()? {
            [name, Value::Static(Static::Dtype(dtype)), shape, offset] => Some(RecordField {
                name: name.as_str()?.to_string(),
                dtype: *dtype,
                shape: shape.parts().map(size).collect::<Option<_>>()?,
                offset: size(offset)?,
            }),
            _ => None,
        };
        let described = || {
            let [layout, bytes] = both.as_sequence()? else {
                return None;
            };
            let mut layout = layout.parts();
            let fields = layout.next()?.parts().map(field).collect::<Option<_>>()?;
            let structure = Structure {
                name: None,
                fields,
                size: size(layout.next()?)?,
            };
            Some((structure, bytes.clone()))
        };
        Ok(described().expect("the prelude gives constants"))
    }

    pub(super) fn received_records(&mut self, structure: &Structure, bytes: ir::Value) -> Eval {
        let mut fields = Vec::new();
        for RecordField {
            name,
            dtype,
            shape,
            offset,
        } in &structure.fields
        {
            let shape = Value::tuple(shape.iter().map(|&it| self.integer(it as i128)));
            let dtype = Value::Static(Static::Dtype(*dtype));
            fields.push(Value::tuple([
                Value::str(name),
                dtype,
                shape,
                self.integer(*offset as i128),
            ]));
        }
        let layout = [Value::tuple(fields), self.integer(structure.size as i128)];
        let dtype = self.call_prelude(RECORDS, "with_layout", &layout)?;
        self.call_prelude(RECORDS, "over", &[Value::Array(bytes), dtype])
    }

    pub(super) fn sent_records(
        &mut self,
        records: &Value,
        declared: &Structure,
        ty: &Type,
    ) -> Eval<ir::Values> {
        let (found, bytes) = self.structure_of(records)?;
        match (&found.fields, found.size) == (&declared.fields, declared.size) {
            true => self.sent(&bytes, ty),
            false => self.mismatch(),
        }
    }
}
