//! The functions of an extension module that CPython calls.

use inkwell::values::BasicValueEnum;

use super::{Built, Emitter};
use crate::interface::Extension;

pub fn emit(emitter: &mut Emitter, extension: &Extension) -> Built<()> {
    let (pointer, count) = (emitter.pointer(), emitter.context.i64_type());
    let parameters = [pointer.into(), pointer.into(), count.into(), pointer.into()];
    let functions: Vec<_> = (extension.methods.iter())
        .map(|method| emitter.hidden(&method.symbol, pointer.fn_type(&parameters, false)))
        .collect();
    emitter.image(&extension.image);

    for (method, function) in extension.methods.iter().zip(functions) {
        emitter.begin(function);
        let mut arguments = function.get_params();
        let scratch = emitter.words(method.scratch_words)?;
        arguments.extend([emitter.blocks[method.table], scratch].map(BasicValueEnum::from));
        emitter.forward(method.runtime, &arguments)?;
    }
    emitter.export(&extension.init, pointer.fn_type(&[], false));
    emitter.forward(
        "pycc_python_init",
        &[emitter.blocks[extension.table].into()],
    )
}
