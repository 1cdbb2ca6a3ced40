//! The table of a ufunc's inner loop: the structs of runtime/core/src/loops.rs.

use super::tables::{dtype, number};
use super::{BlockId, Export, Image, Overload, Ufunc, Word};

impl Image {
    pub(super) fn inner_loop(
        &mut self,
        module: &[Word],
        name: &str,
        (export, ufunc): (&Export, &Ufunc),
        overload: &Overload,
    ) -> BlockId {
        let operands = overload
            .dtypes()
            .zip(&export.params)
            .zip(&ufunc.cores.operands);
        let fields = [
            module.to_vec(),
            self.text(name),
            self.code(overload),
            number(ufunc.cores.inputs),
            self.list(operands, |image, ((element, param), core)| {
                [
                    image.text(&param.name),
                    dtype(element),
                    image.list(core, |_, &it| number(it)),
                ]
                .concat()
            }),
        ];
        self.record(&fields)
    }
}
