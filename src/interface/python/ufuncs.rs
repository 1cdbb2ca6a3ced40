//! The tables of an extension's ufuncs: the structs of runtime/python/src/ufuncs.rs.

use super::declaration::expression;
use super::extension::c_doc;
use crate::interface::tables::number;
use crate::interface::{Export, Image, Module, Overload, Ufunc, Word};
use crate::types::Dtype;

/// An `Option<&Ufuncs>`.
pub fn ufuncs(image: &mut Image, module: &Module, shared: &[Word]) -> Vec<Word> {
    image.optional(module.ufuncs().next(), |image, _| {
        let all = image.list(module.ufuncs(), |image, it| ufunc(image, shared, it));
        [
            vec![Word::Function("pycc_python_add_ufuncs".to_owned())],
            all,
        ]
        .concat()
    })
}

fn ufunc(
    image: &mut Image,
    module: &[Word],
    both @ (export, ufunc): (&Export, &Ufunc),
) -> Vec<Word> {
    let dtypes = export.overloads.iter().flat_map(Overload::dtypes);
    let layout = ufunc.is_generalized.then(|| ufunc.cores.to_string());
    let fields = [
        image.text(&export.symbol),
        image.optional(export.doc.as_deref(), |image, doc| image.text(&c_doc(doc))),
        image.optional(layout, |image, it| image.text(&it)),
        image.text(&expression(&ufunc.identity)),
        image.text(&String::from_iter(dtypes.map(type_number))),
        image.list(&export.overloads, |_, _| {
            vec![Word::Function("pycc_python_loop".to_owned())]
        }),
        image.list(&export.overloads, |image, overload| {
            vec![Word::Block(image.inner_loop(
                module,
                &export.symbol,
                both,
                overload,
            ))]
        }),
        number(ufunc.cores.dimensions.len()),
    ];
    fields.concat()
}

/// NumPy's `dtype.num`, as a byte.
fn type_number(dtype: Dtype) -> char {
    char::from(match dtype {
        Dtype::Bool => 0,
        Dtype::I8 => 1,
        Dtype::U8 => 2,
        Dtype::I16 => 3,
        Dtype::U16 => 4,
        Dtype::I32 => 5,
        Dtype::U32 => 6,
        Dtype::I64 => 7,
        Dtype::U64 => 8,
        Dtype::F32 => 11,
        Dtype::F64 => 12,
        Dtype::C64 => 14,
        Dtype::C128 => 15,
    })
}
