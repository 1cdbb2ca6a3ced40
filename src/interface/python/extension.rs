//! The tables of an extension module: the structs of runtime/python/src/tables.rs.

use super::declaration::{declaration, expression, text_signature};
use crate::interface::tables::{self, NULL, number, slots};
use crate::interface::{BlockId, Export, Image, Module, Overload, Word};
use crate::platform::Cpu;
use crate::types::{Kind, Layout, Type};

/// `METH_FASTCALL | METH_KEYWORDS`.
const CALLING_CONVENTION: usize = 0x82;

/// The size of the runtime's note on one array of a call.
const KNOWN_ARRAY_WORDS: usize = 5;

/// The size of `Form`, which is that of its largest variant.
const FORM_WORDS: usize = 6;

pub struct Extension {
    pub image: Image,
    /// The one visible symbol, which passes `table` to the runtime.
    pub init: String,
    pub table: BlockId,
    pub methods: Vec<Method>,
}

/// A function that CPython calls, and that passes `table` and stack space to the runtime.
pub struct Method {
    pub symbol: String,
    pub table: BlockId,
    pub scratch_words: usize,
}

impl Extension {
    pub fn new(module: &Module, cpus: &[Cpu]) -> Self {
        let mut image = Image::default();
        let shared = image.module(module, cpus);
        let methods: Vec<_> = (module.exports.iter())
            .map(|export| method(&mut image, &shared, export))
            .collect();
        let definitions = module.exports.iter().zip(&methods).map(Some).chain([None]);
        let fields = [
            shared,
            image.optional(module.doc.as_deref(), |image, doc| image.text(&c_doc(doc))),
            image.list(definitions, |image, it| match it {
                Some((export, method)) => definition(image, export, method),
                None => vec![NULL; 4],
            }),
            image.list(&methods, |_, method| vec![Word::Block(method.table)]),
        ];
        let last = module.name.rsplit('.').next().unwrap_or_default();
        Self {
            table: image.record(&fields),
            image,
            init: format!("PyInit_{last}"),
            methods,
        }
    }
}

fn method(image: &mut Image, module: &[Word], export: &Export) -> Method {
    let params = &export.params;
    let most =
        |count: fn(&Overload) -> usize| export.overloads.iter().map(count).max().unwrap_or(0);
    let argument_slots = most(|it| it.params.iter().map(slots).sum());
    let result_slots = most(|it| slots(&it.result));
    let known = most(|it| it.params.iter().chain([&it.result]).map(arrays).sum());
    let fields = [
        module.to_vec(),
        image.text(&export.symbol),
        image.list(params, |image, param| {
            let source = param.default.as_ref().map(expression);
            let default = image.optional(source.as_deref(), Image::text);
            [
                image.text(&param.name),
                number(param.keyword.into()),
                default,
                vec![NULL],
            ]
            .concat()
        }),
        number(params.iter().filter(|it| it.positional).count()),
        image.list(&export.overloads, overload),
        number(argument_slots),
        number(result_slots),
        image.text(&declaration(params, &[])),
        number(text_signature(params).is_none().into()),
    ];
    Method {
        symbol: format!("{}.method", export.symbol),
        table: image.record(&fields),
        scratch_words: params.len() + argument_slots + result_slots + KNOWN_ARRAY_WORDS * known,
    }
}

/// A `PyMethodDef`.
fn definition(image: &mut Image, export: &Export, method: &Method) -> Vec<Word> {
    let name = &export.symbol;
    let signature = text_signature(&export.params).unwrap_or_default();
    let doc = c_doc(export.doc.as_deref().unwrap_or_default());
    vec![
        image.c_string(name),
        Word::Function(method.symbol.clone()),
        Word::Number(CALLING_CONVENTION),
        image.c_string(&format!("{name}({signature})\n--\n\n{doc}")),
    ]
}

/// A zero would end the string.
fn c_doc(doc: &str) -> String {
    doc.replace('\0', "\\0")
}

fn overload(image: &mut Image, overload: &Overload) -> Vec<Word> {
    let spelled: Vec<_> = overload.params.iter().map(Type::to_string).collect();
    let mut writes = overload.writes.iter().copied();
    let fields = [
        image.text(&format!("({})", spelled.join(", "))),
        image.list(&overload.params, |image, it| typed(image, it, &mut writes)),
        typed(
            image,
            &overload.result,
            &mut overload.read_only.iter().map(|it| !it),
        ),
        image.code(overload),
    ];
    fields.concat()
}

/// A `Type`. Each array takes the next of `writes`.
fn typed(image: &mut Image, ty: &Type, writes: &mut dyn Iterator<Item = bool>) -> Vec<Word> {
    let mut written = false;
    let mut form = match ty {
        Type::None => number(0),
        Type::Scalar(scalar) => [number(1), tables::dtype(scalar.dtype)].concat(),
        Type::Array(array) => {
            written = writes.next().unwrap_or(true);
            [
                number(2),
                tables::array_type(*array),
                number(written.into()),
            ]
            .concat()
        }
        Type::Tuple(items) => [
            number(3),
            image.list(items, |image, it| typed(image, it, writes)),
        ]
        .concat(),
    };
    form.resize(FORM_WORDS, NULL);
    [image.text(&expectation(ty, written)), form].concat()
}

/// Completes "the argument must be ...".
pub fn expectation(ty: &Type, written: bool) -> String {
    let words = match ty {
        Type::None => return "None".to_owned(),
        Type::Scalar(scalar) => match scalar.dtype.kind() {
            Kind::Bool => "a bool",
            Kind::Unsigned | Kind::Signed => "an int",
            Kind::Float => "a float",
            Kind::Complex => "a complex number",
        }
        .to_owned(),
        Type::Array(array) => {
            let writable = if written { "writable " } else { "" };
            let layout = match array.layout {
                Layout::C if array.rank > 0 => "C-contiguous ",
                Layout::Fortran => "Fortran-contiguous ",
                Layout::C | Layout::Rows | Layout::Strided => "",
            };
            let (rank, dtype) = (array.rank, array.dtype.name());
            format!("a {writable}{layout}{rank}-dimensional {dtype} array")
        }
        Type::Tuple(items) => format!("a tuple of {}", items.len()),
    };
    format!("{words} ({ty})")
}

fn arrays(ty: &Type) -> usize {
    match ty {
        Type::None | Type::Scalar(_) => 0,
        Type::Array(_) => 1,
        Type::Tuple(items) => items.iter().map(arrays).sum(),
    }
}
