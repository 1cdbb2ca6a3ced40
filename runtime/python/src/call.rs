//! One call: binding the arguments, choosing a signature, running it and returning its result.

use core::slice;
use core::sync::atomic::Ordering::Relaxed;

use pycc_core::context::Context;

use crate::arguments::{Arguments, Fault, Reason};
use crate::arrays::{Known, KnownArrays};
use crate::object::{self, Object, Outcome, Raised, Ref};
use crate::results::Results;
use crate::tables::{Export, Overload, Parameter};
use crate::{errors, ffi, module};

/// The arguments as CPython passes them.
pub struct Call<'a> {
    /// The positional ones, then those given by keyword.
    pub values: &'a [Ref],
    /// A tuple of the last values' names.
    pub keywords: Option<Ref>,
}

/// # Safety
/// The first four are the arguments of a `METH_FASTCALL | METH_KEYWORDS` function. `scratch` has
/// a word for each parameter, argument slot and result slot, and then a `Known` for each array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_call(
    module: Ref,
    values: *const Ref,
    positional: usize,
    keywords: Option<Ref>,
    export: &'static Export,
    scratch: *mut u64,
) -> Option<Object> {
    let count = export.parameters.len();
    let named = keywords.map_or(0, |names| ffi::PyTuple_Size(names) as usize);
    // SAFETY: CPython vouches for the values, which may be null if there are none, and the caller
    // for the scratch space. `Option<Ref>` is laid out as `Ref` is, with zero for `None`.
    unsafe {
        let values = match positional + named {
            0 => &[],
            length => slice::from_raw_parts(values, length),
        };
        let call = Call { values, keywords };
        let bound = if named == 0 && positional == count && positional == export.positional {
            slice::from_raw_parts(values.as_ptr().cast(), count)
        } else {
            scratch.write_bytes(0, count);
            bind(
                export,
                &call,
                positional,
                slice::from_raw_parts_mut(scratch.cast(), count),
            )
            .ok()?
        };
        run(module, export, &call, bound, scratch.add(count)).ok()
    }
}

/// Puts each value at its parameter's place. Those left empty have defaults.
#[inline(never)]
fn bind<'a>(
    export: &Export,
    call: &Call,
    positional: usize,
    bound: &'a mut [Option<Ref>],
) -> Outcome<&'a [Option<Ref>]> {
    if positional > export.positional {
        return Err(errors::unbound(export, call));
    }
    for (index, &value) in call.values.iter().enumerate() {
        let place = match call.keywords {
            Some(keywords) if index >= positional => find(export, keywords, index - positional)?,
            _ => Some(index),
        };
        if place.is_none_or(|place| bound[place].replace(value).is_some()) {
            return Err(errors::unbound(export, call));
        }
    }
    let mut places = bound.iter().zip(export.parameters.iter());
    match places.all(|(value, parameter)| value.is_some() || parameter.default.is_some()) {
        true => Ok(bound),
        false => Err(errors::unbound(export, call)),
    }
}

/// The parameter that one of the keywords names.
fn find(export: &Export, keywords: Ref, index: usize) -> Outcome<Option<usize>> {
    let keyword = ffi::PyTuple_GetItem(keywords, index as isize).ok_or(Raised)?;
    // SAFETY: the tuple keeps the keyword, and so its bytes, alive.
    let name = unsafe { &*object::utf8(keyword)? };
    let mut parameters = export.parameters.iter();
    Ok(parameters.position(|it| it.keyword != 0 && it.name.as_bytes() == name))
}

/// # Safety
/// `slots` has room for the export's argument slots, result slots and arrays.
#[inline(always)]
unsafe fn run(
    module: Ref,
    export: &'static Export,
    call: &Call,
    bound: &[Option<Ref>],
    slots: *mut u64,
) -> Outcome<Object> {
    // SAFETY: the caller vouches for the room. The slots are filled for the very overload that is
    // run, and the module chose the level when it was imported.
    unsafe {
        let results = slots.add(export.argument_slots);
        let mut arrays = KnownArrays::new(results.add(export.result_slots).cast::<Known>());
        let overload = match &*export.overloads {
            [only] => only,
            _ => choose(export, call, bound, slots, &mut arrays)?,
        };
        let mut arguments = Arguments::new(slots, &mut arrays);
        if let Some(fault) = convert(export, overload, bound, &mut arguments) {
            return Err(errors::refused(export, &fault));
        }
        let entry = (overload.code).entry(module::LEVEL.load(Relaxed), arguments.contiguous);
        let failed = |context: &Context| errors::failed(module, context);
        Context::run(export.module, entry, slots, results, failed)?;
        Results::new(module, results, &mut arrays).take(&overload.result)
    }
}

/// The overload whose conversions cost least, or the first of several.
///
/// # Safety
/// `slots` and `arrays` have room for the arguments of any overload.
#[inline(never)]
unsafe fn choose(
    export: &'static Export,
    call: &Call,
    bound: &[Option<Ref>],
    slots: *mut u64,
    arrays: &mut KnownArrays,
) -> Outcome<&'static Overload> {
    let given = bound
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
    let mut best: Option<(u32, &Overload)> = None;
    for overload in export
        .overloads
        .iter()
        .filter(|it| it.parameters.len() >= given)
    {
        // SAFETY: the caller vouches for the room.
        let mut arguments = unsafe { Arguments::new(slots, arrays) };
        let reason = convert(export, overload, bound, &mut arguments).map(|fault| fault.reason);
        let cost = arguments.cost;
        arrays.clear();
        match reason {
            Some(Reason::Raised) => return Err(Raised),
            Some(Reason::Type) => {}
            _ if cost == 0 => return Ok(overload),
            _ if best.is_none_or(|(least, _)| cost < least) => best = Some((cost, overload)),
            _ => {}
        }
    }
    best.map(|(_, overload)| overload)
        .ok_or_else(|| errors::unmatched(export, call))
}

/// Fills the argument slots, or says what is most wrong.
#[inline(always)]
fn convert(
    export: &Export,
    overload: &'static Overload,
    bound: &[Option<Ref>],
    arguments: &mut Arguments,
) -> Option<Fault> {
    for (index, (expected, value)) in overload.parameters.iter().zip(bound).enumerate() {
        arguments.parameter = index;
        let go_on = match value.map_or_else(|| default(&export.parameters[index]), Ok) {
            Ok(value) => arguments.take(expected, value),
            Err(Raised) => arguments.refuse(Reason::Raised, expected, ffi::PyExc_TypeError),
        };
        if !go_on {
            break;
        }
    }
    arguments.fault.take()
}

#[inline(never)]
fn default(parameter: &Parameter) -> Outcome<Ref> {
    parameter.evaluated_default.get_or(|| {
        let source = parameter.default.ok_or(Raised)?;
        // SAFETY: a text is followed by a zero.
        Ok(unsafe { Object::run(source.as_c(), ffi::PY_EVAL_INPUT) }?
            .0
            .leak())
    })
}
