//! The tables of an extension module: the structs of runtime/python/src/tables.rs.

use super::declaration::{declaration, default_source, text_signature};
use super::described::{Described, description, dtype_source};
use crate::interface::tables::{self, NULL, number, slots};
use crate::interface::{BlockId, Export, Image, Member, Module, Overload, Role, Word};
use crate::platform::Cpu;
use crate::types::{Class, ClassKind, Container, Type};

/// `METH_FASTCALL | METH_KEYWORDS`.
const CALLING_CONVENTION: usize = 0x82;

/// The size of the runtime's note on one array of a call.
const KNOWN_ARRAY_WORDS: usize = 5;

/// The size of `Form`, which is that of its largest variant.
const FORM_WORDS: usize = 7;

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
    /// The function of the runtime.
    pub runtime: &'static str,
    pub table: BlockId,
    pub scratch_words: usize,
}

impl Extension {
    pub fn new(module: &Module, cpus: &[Cpu]) -> Self {
        let mut image = Image::default();
        let shared = image.module(module, cpus);
        let methods: Vec<_> = module
            .callables()
            .map(|export| method(&mut image, &shared, export, module.is_lenient))
            .collect();
        let functions = || {
            module
                .callables()
                .zip(&methods)
                .filter(|(it, _)| it.member.is_none())
        };
        let (classes, exported) = (module.value_classes(), module.exported_classes());
        let mut types = module
            .exports
            .iter()
            .flat_map(|it| &it.overloads)
            .flat_map(Overload::types);
        let has_classes = types.any(|ty| matches!(ty, Type::Class(..) | Type::Records(..)));
        let fields = [
            shared.clone(),
            image.optional(module.doc.as_deref(), |image, doc| image.text(&c_doc(doc))),
            image.list(functions().map(Some).chain([None]), |image, it| match it {
                Some((export, _)) => definition(image, export),
                None => vec![NULL; 4],
            }),
            image.list(functions(), |_, (_, method)| {
                vec![Word::Block(method.table)]
            }),
            image.list(classes.keys(), |image, it| class(image, it)),
            image.list(&exported, |image, (class, members)| {
                exported_class(image, &module.name, class, members)
            }),
            vec![match has_classes {
                true => Word::Function("pycc_python_add_classes".to_owned()),
                false => NULL,
            }],
            image.optional(super::described::errors(&module.errors), |image, it| {
                image.text(&it)
            }),
            super::ufuncs::ufuncs(&mut image, module, &shared),
            image.optional(module.on_gpu().next(), |image, _| {
                let names =
                    Vec::from_iter(module.on_gpu().map(|it| {
                        format!("{}:{}", it.symbol, it.params.len() - it.launch_params())
                    }));
                let functions = ["pycc_python_add_kernels", "pycc_manage_memory"]
                    .map(|it| Word::Function(it.to_owned()));
                [functions.into(), image.text(&names.join(" "))].concat()
            }),
        ];
        let last = module.name.rsplit('.').next().unwrap_or_default();
        Self {
            table: image.record(&fields),
            image,
            init: init_symbol(last),
            methods,
        }
    }
}

fn method(image: &mut Image, module: &[Word], export: &Export, is_lenient: bool) -> Method {
    let params = &export.params;
    let most =
        |count: fn(&Overload) -> usize| export.overloads.iter().map(count).max().unwrap_or(0);
    let argument_slots = most(|it| it.params.iter().map(slots).sum::<usize>() + 1);
    let result_slots = most(|it| slots(&it.result));
    let arrays = most(|it| it.types().filter(|ty| matches!(ty, Type::Array(_))).count());
    let is_object = |ty: &Type| {
        matches!(
            ty,
            Type::Str | Type::Bytes | Type::Container(..) | Type::Class(..) | Type::Records(..)
        )
    };
    let (runtime, rest) = match export
        .overloads
        .iter()
        .flat_map(Overload::types)
        .any(is_object)
    {
        _ if export.has_receiver() => ("pycc_python_method", result_slots),
        true => ("pycc_python_exchange", result_slots),
        false => ("pycc_python_call", KNOWN_ARRAY_WORDS * arrays),
    };
    let fields = [
        module.to_vec(),
        image.text(&export.title()),
        vec![match is_lenient {
            true => Word::Function("pycc_python_substitute".to_owned()),
            false => NULL,
        }],
        image.list(params, |image, param| {
            let source = param.default.as_ref().map(default_source);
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
        image.list(&export.overloads, |image, it| overload(image, export, it)),
        number(argument_slots),
        number(result_slots),
        image.text(&declaration(params, &[])),
        number(text_signature(params).is_none().into()),
        number(export.is_operator().into()),
        vec![match export.nogil {
            true => Word::Function("pycc_python_unlocked".to_owned()),
            false => NULL,
        }],
    ];
    Method {
        symbol: method_symbol(export),
        runtime,
        table: image.record(&fields),
        scratch_words: params.len() + argument_slots + result_slots + rest,
    }
}

fn method_symbol(export: &Export) -> String {
    format!("{}.method", export.symbol)
}

/// A `PyMethodDef`.
fn definition(image: &mut Image, export: &Export) -> Vec<Word> {
    vec![
        image.c_string(export.name()),
        Word::Function(method_symbol(export)),
        Word::Number(CALLING_CONVENTION),
        image.c_string(&signed_doc(export)),
    ]
}

/// The docstring, after the signature in the form that CPython looks for.
fn signed_doc(export: &Export) -> String {
    let doc = c_doc(export.doc.as_deref().unwrap_or_default());
    let receiver = if export.has_receiver() { "$" } else { "" };
    match text_signature(&export.params) {
        Some(signature) => format!("{}({receiver}{signature})\n--\n\n{doc}", export.name()),
        None => doc,
    }
}

/// A `&Class`.
fn class(image: &mut Image, class: &Class) -> Vec<Word> {
    let is_generator = number((class.kind == ClassKind::Generator).into());
    let fields = [image.text(&description(class)), is_generator, vec![NULL; 2]];
    vec![Word::Block(image.record(&fields))]
}

fn exported_class(
    image: &mut Image,
    module: &str,
    own: &Class,
    members: &[(&Member, &Export)],
) -> Vec<Word> {
    let (constructors, others): (Vec<_>, Vec<_>) = members
        .iter()
        .partition(|(member, _)| member.role == Role::Constructor);
    let constructor = constructors.first().map(|&&(_, export)| export);
    let suffix = constructor.map_or(" generator", |_| "");
    let fields = [
        class(image, own),
        image.text(&format!("{module}.{}{suffix}", own.name)),
        image.text(&constructor.map(signed_doc).unwrap_or_default()),
        image.optional(constructor, definition),
        image.list(others, |image, &(member, export)| {
            [image.text(member.role.name()), definition(image, export)].concat()
        }),
    ];
    fields.concat()
}

/// A zero would end the string.
pub(super) fn c_doc(doc: &str) -> String {
    doc.replace('\0', "\\0")
}

fn overload(image: &mut Image, export: &Export, overload: &Overload) -> Vec<Word> {
    let own = &overload.params[export.launch_params()..];
    let spelled: Vec<_> = own.iter().map(Type::to_string).collect();
    let fields = [
        image.text(&format!("({})", spelled.join(", "))),
        image.list(&overload.described_params(), typed),
        typed(image, &overload.described_result()),
        image.code(overload),
    ];
    fields.concat()
}

/// A `Type`.
fn typed(image: &mut Image, it: &Described) -> Vec<Word> {
    let object =
        |variant, fields: &[Vec<Word>]| [number(5), number(variant), fields.concat()].concat();
    let mut form = match it.ty {
        Type::None => number(0),
        Type::Scalar(scalar) => [number(1), tables::dtype(scalar.dtype)].concat(),
        Type::Array(array) => {
            let [writes, read_only] = [it.writes, it.read_only].map(|flag| number(flag.into()));
            [number(2), tables::array_type(*array), writes, read_only].concat()
        }
        Type::Tuple(_) => [number(3), image.list(&it.parts, typed)].concat(),
        Type::Optional(_) => [number(4), image.optional(it.parts.first(), typed)].concat(),
        Type::Str => object(0, &[]),
        Type::Bytes => object(1, &[]),
        Type::Records(structure, _) => object(
            6,
            &[
                image.text(&dtype_source(structure)),
                image.optional(it.parts.first(), typed),
            ],
        ),
        Type::Class(own, _) => match own.kind {
            ClassKind::NamedTuple => object(2, &[class(image, own), image.list(&it.parts, typed)]),
            ClassKind::Enum { .. } => object(3, &[class(image, own)]),
            ClassKind::Opaque | ClassKind::Generator => object(4, &[class(image, own)]),
            ClassKind::Dataclass { .. } => {
                let kind = [number(4), class(image, own)].concat();
                object(5, &[copied(image, kind, it)])
            }
        },
        Type::Container(container, _) => {
            let kind = match container {
                Container::List => 0,
                Container::Dict => 1,
                Container::Set => 2,
                Container::Tuple => 3,
            };
            object(5, &[copied(image, vec![Word::Number(kind), NULL], it)])
        }
    };
    form.resize(FORM_WORDS, NULL);
    [image.text(&it.text), number(slots(it.ty)), form].concat()
}

/// A `&Copied`.
fn copied(image: &mut Image, kind: Vec<Word>, it: &Described) -> Vec<Word> {
    let (mut size, mut counted) = (0, Vec::new());
    it.ty
        .parts()
        .iter()
        .for_each(|ty| lay_out(ty, &mut size, &mut counted));
    let layout = [size, counted.len()]
        .into_iter()
        .chain(counted)
        .map(Word::Number);
    let fields = [
        kind,
        image.list(&it.parts, typed),
        vec![Word::Block(image.record(&[layout.collect()]))],
        number(it.position),
        number(it.writes.into()),
        number(it.is_nested.into()),
    ];
    vec![Word::Block(image.record(&fields))]
}

/// Adds a value to the `Layout` of a row, which is in runtime/core/src/object.rs.
fn lay_out(ty: &Type, size: &mut usize, counted: &mut Vec<usize>) {
    let start = *size;
    if ty.is_copied() || ty.is_handle() {
        counted.push(start);
    } else if matches!(ty, Type::Array(_) | Type::Str | Type::Bytes) {
        counted.push(start + 1);
    } else {
        *size += 8 * usize::from(matches!(ty, Type::Optional(_)));
        ty.parts()
            .iter()
            .for_each(|part| lay_out(part, size, counted));
    }
    *size = start + 8 * slots(ty);
}

/// What CPython looks for in a module of this name, by PEP 489.
fn init_symbol(name: &str) -> String {
    match punycode::encode(name) {
        Ok(encoded) if !name.is_ascii() => format!("PyInitU_{}", encoded.replace('-', "_")),
        _ => format!("PyInit_{name}"),
    }
}
