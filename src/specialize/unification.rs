//! Where paths meet, Numba gives a variable one type: NumPy's promotion of the numbers that it may hold.
//! On a path that has not assigned it, such a variable is zero.

use super::Specializer;
use super::form::Form;
use super::value::{Static, Tag, Value};
use crate::types::{Dtype, Scalar};

impl Form {
    fn unified(self) -> Self {
        match self {
            Self::Compound(tag @ (Tag::Tuple | Tag::Instance(..)), items) => {
                Self::Compound(tag, items.into_iter().map(Self::unified).collect())
            }
            Self::Union(variants) => {
                let dtypes = variants.iter().filter_map(|it| Some(it.scalar()?.dtype));
                let number = dtypes
                    .reduce(Dtype::promote)
                    .map(|it| Self::number(Scalar::parameter(it)));
                let is_covered = |form: &Self| {
                    form.scalar().is_some()
                        || (number.is_some() && *form == Self::Static(Static::Unbound))
                };
                let others = variants.into_iter().filter(|it| !is_covered(it));
                let variants = Vec::from_iter(others.map(Self::unified).chain(number.clone()));
                <[Self; 1]>::try_from(variants).map_or_else(Self::Union, |[single]| single)
            }
            other => other,
        }
    }
}

impl Specializer<'_> {
    /// The least form that holds both, by the rules of the running code.
    pub(super) fn joined(&self, a: &Form, b: &Form) -> Option<Form> {
        let form = a.join(b)?;
        Some(if self.is_numba() {
            form.unified()
        } else {
            form
        })
    }

    /// For a union that comes from elsewhere, such as a field.
    pub(super) fn unified_value(&mut self, value: Value) -> Value {
        let own = self.form(&value);
        let form = own.clone().unified();
        if form.variants().len() == own.variants().len() {
            return value;
        }
        let slots = self.flatten(&value, &form);
        self.unflatten(&form, &mut slots.as_slice())
    }
}
