//! The tables of a C library: the structs of runtime/c/src/lib.rs.

use super::{CApi, CFunction, LeafType};
use crate::interface::tables::{array_type, number};
use crate::interface::{BlockId, Image, Word};
use crate::platform::Cpu;

pub struct Library<'a> {
    pub api: &'a CApi<'a>,
    pub image: Image,
    /// One for each function of the API.
    pub tables: Vec<BlockId>,
}

impl<'a> Library<'a> {
    pub fn new(api: &'a CApi<'a>, cpus: &[Cpu]) -> Self {
        let mut image = Image::default();
        let module = image.module(api.module, cpus);
        let tables = (api.functions.iter())
            .map(|function| table(&mut image, &module, function))
            .collect();
        Self { api, image, tables }
    }
}

fn table(image: &mut Image, module: &[Word], function: &CFunction) -> BlockId {
    let arrays = function.inputs.iter().filter_map(|leaf| match leaf.ty {
        LeafType::Scalar(_) => None,
        LeafType::Array(array) => Some((leaf, array)),
    });
    let pointers = function.outputs.iter().filter(|_| !function.plain);
    let fields = [
        module.to_vec(),
        image.text(&function.symbol),
        image.code(function.overload),
        image.list(
            arrays.zip(&function.overload.writes),
            |image, ((leaf, array), &writes)| {
                let name = image.text(&leaf.name);
                [
                    name,
                    number(leaf.slot),
                    array_type(array),
                    number(writes.into()),
                ]
                .concat()
            },
        ),
        image.list(pointers, |image, leaf| image.text(&leaf.name)),
    ];
    image.record(&fields)
}
