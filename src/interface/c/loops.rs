//! The inner loops of a C library's ufuncs, which take their operands as NumPy's loops do.

use super::names::{element, scalar_type};
use crate::interface::{Export, Overload, Ufunc};
use crate::types::Length;

pub struct CLoop<'a> {
    pub symbol: String,
    pub(super) export: &'a Export,
    pub(super) ufunc: &'a Ufunc,
    pub(super) overload: &'a Overload,
}

impl<'a> CLoop<'a> {
    /// Several signatures are told apart by the dtypes of their parameters: `_f32_f32`.
    pub(super) fn new(
        prefix: &str,
        (export, ufunc): (&'a Export, &'a Ufunc),
        overload: &'a Overload,
    ) -> Self {
        let count = match export.overloads.len() {
            1 => 0,
            _ if ufunc.is_generalized => ufunc.cores.operands.len(),
            _ => ufunc.cores.inputs,
        };
        let suffix = overload
            .dtypes()
            .take(count)
            .map(|it| format!("_{}", element(it)));
        Self {
            symbol: format!("{prefix}{}{}", export.symbol, String::from_iter(suffix)),
            export,
            ufunc,
            overload,
        }
    }

    /// What the three arrays hold.
    pub(super) fn notes(&self) -> Vec<String> {
        let cores = &self.ufunc.cores;
        let (unit, mut notes) = match self.ufunc.is_generalized {
            true => (
                "call",
                vec![format!(
                    "The loop of a gufunc with the layout {cores}. Steps are in bytes."
                )],
            ),
            false => (
                "element",
                vec!["The loop of a ufunc. Steps are in bytes.".to_owned()],
            ),
        };
        notes.push(format!("dimensions[0]: the number of {unit}s"));
        notes.extend(
            (1..)
                .zip(&cores.dimensions)
                .map(|(position, it)| match &it.length {
                    Length::Named(name) => format!("dimensions[{position}]: {name}"),
                    Length::Fixed(length) => format!("dimensions[{position}]: must be {length}"),
                }),
        );
        let mut steps = cores.operands.len()..;
        for (position, (dtype, param)) in
            self.overload.dtypes().zip(&self.export.params).enumerate()
        {
            let role = if position < cores.inputs {
                "input"
            } else {
                "output"
            };
            let (name, ty) = (&param.name, scalar_type(dtype));
            let mut note = format!(
                "args[{position}]: the {role} `{name}` of {ty}, with steps[{position}] between {unit}s"
            );
            for (&axis, step) in cores.operands[position].iter().zip(&mut steps) {
                note += &format!(", steps[{step}] along {}", cores.dimensions[axis]);
            }
            notes.push(note);
        }
        notes
    }
}
