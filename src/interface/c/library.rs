//! The tables of a C library: the structs of runtime/c/src/lib.rs.

use super::{CApi, CFunction, Leaf, LeafType};
use crate::interface::tables::{NULL, array_type, number};
use crate::interface::{BlockId, Image, Word};
use crate::platform::Cpu;

/// The size of `Passed`, which is that of its largest variant.
const PASSED_WORDS: usize = 6;

pub struct Library<'a> {
    pub api: &'a CApi<'a>,
    pub image: Image,
    /// One for each function of the API.
    pub tables: Vec<BlockId>,
    /// One for each of its loops.
    pub loops: Vec<BlockId>,
}

impl<'a> Library<'a> {
    pub fn new(api: &'a CApi<'a>, cpus: &[Cpu]) -> Self {
        let mut image = Image::default();
        let module = image.module(api.module, cpus);
        let tables = (api.functions.iter())
            .map(|function| table(&mut image, &module, function))
            .collect();
        let loops = (api.loops.iter())
            .map(|it| image.inner_loop(&module, &it.symbol, (it.export, it.ufunc), it.overload))
            .collect();
        Self {
            api,
            image,
            tables,
            loops,
        }
    }
}

fn table(image: &mut Image, module: &[Word], function: &CFunction) -> BlockId {
    let inputs = function
        .inputs
        .iter()
        .filter(|it| !matches!(it.ty, LeafType::Scalar(_)));
    let pointers = function.outputs.iter().filter(|_| !function.plain);
    let fields = [
        module.to_vec(),
        image.text(&function.symbol),
        image.code(function.overload),
        image.list(inputs, parameter),
        image.list(pointers, parameter),
    ];
    image.record(&fields)
}

fn parameter(image: &mut Image, leaf: &Leaf) -> Vec<Word> {
    let mut passed = match leaf.ty {
        LeafType::Scalar(_) => number(0),
        LeafType::Array(array) => {
            [number(1), array_type(array), number(leaf.writes.into())].concat()
        }
        LeafType::Str => number(2),
        LeafType::Handle(_) => number(3),
    };
    passed.resize(PASSED_WORDS, NULL);
    let flag = number(leaf.flag.unwrap_or(leaf.slot));
    [image.text(&leaf.name), number(leaf.slot), flag, passed].concat()
}
