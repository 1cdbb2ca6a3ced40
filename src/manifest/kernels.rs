//! The `device` key, and what the signatures of a kernel must be like.

use super::model::{Device, Signature};
use super::table::Table;
use super::ufuncs::Kind;
use crate::diagnostics::Diagnostic;
use crate::types::Type;

/// The processors that `amd-gpu` can name. LLVM ends the process on one that it does not know.
pub const AMD_GPUS: [&str; 15] = [
    "gfx90a", "gfx900", "gfx906", "gfx908", "gfx942", "gfx950", "gfx1030", "gfx1031", "gfx1100",
    "gfx1101", "gfx1102", "gfx1150", "gfx1151", "gfx1200", "gfx1201",
];

/// Takes `device` from the table of an export of any kind.
pub fn device(kind: Kind, table: &mut Table) -> Result<Device, Diagnostic> {
    let entry = table.take("device");
    let choices = [("cpu", false), ("gpu", true)];
    let is_gpu = entry.as_ref().map(|it| it.choice(&choices));
    match (kind, is_gpu.transpose()?.zip(entry)) {
        (Kind::Kernel, None | Some((true, _))) => Ok(Device::Kernel),
        (Kind::Kernel, Some((false, entry))) => Err(entry.invalid("a kernel runs on a GPU")),
        (Kind::Ufunc, Some((true, _))) => Ok(Device::Elementwise),
        (_, Some((true, entry))) => Err(entry
            .invalid("only a ufunc can be moved to a GPU")
            .help("set `kind = \"ufunc\"`, or write a kernel with `pycc.gpu`")),
        (_, None | Some((false, _))) => Ok(Device::Cpu),
    }
}

pub fn check(signature: &Signature) -> Result<(), Diagnostic> {
    let error = |message: String| Diagnostic::error(message).at(signature.span);
    if let Some(result) = signature.result.as_ref().filter(|it| **it != Type::None) {
        let message = format!("a kernel returns nothing, but this signature says `{result}`");
        return Err(error(message).help("write results to an array: `void(f4[:], f4[:])`"));
    }
    let is_other = |ty: &&Type| !matches!(ty, Type::Scalar(_) | Type::Array(_));
    match signature.params.iter().find(is_other) {
        Some(ty) => Err(error(format!(
            "a kernel takes numbers and arrays, not `{ty}`"
        ))),
        None => Ok(()),
    }
}
