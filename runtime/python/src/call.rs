//! One call: binding the arguments, choosing a signature, running it and returning its result.

use core::mem::ManuallyDrop;
use core::slice;
use core::sync::atomic::Ordering::Relaxed;

use pycc_core::context::Context;

use crate::arguments::{Arguments, Fault, Reason};
use crate::arrays::KnownArrays;
use crate::object::{self, Object, Outcome, Raised, Ref};
use crate::results::Results;
use crate::tables::{Export, Overload, Parameter};
use crate::{errors, exact, ffi, module};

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
    // SAFETY: CPython and the caller vouch for the arguments.
    unsafe {
        if keywords.is_none() && positional <= export.positional {
            let values = slice_of(values, positional);
            let slots = scratch.add(export.parameters.len());
            for overload in export.overloads.iter() {
                // These arrays hold no views, so there is nothing to drop.
                let mut arrays = ManuallyDrop::new(known_arrays(export, slots));
                if let Some(contiguous) = exact::pass(overload, values, slots, &mut arrays) {
                    return run(module, export, overload, contiguous, slots, &mut arrays).ok();
                }
            }
        }
        call_generally(module, values, positional, keywords, export, scratch).ok()
    }
}

/// # Safety
/// As for `pycc_python_call`.
#[inline(never)]
unsafe fn call_generally(
    module: Ref,
    values: *const Ref,
    positional: usize,
    keywords: Option<Ref>,
    export: &'static Export,
    scratch: *mut u64,
) -> Outcome<Object> {
    let count = export.parameters.len();
    let named = keywords.map_or(0, |names| ffi::PyTuple_Size(names) as usize);
    // SAFETY: the caller vouches for the values and the room. Zero is `None` for an `Option<Ref>`.
    // The slots are filled for the very overload that is run.
    unsafe {
        let values = slice_of(values, positional + named);
        let call = Call { values, keywords };
        scratch.write_bytes(0, count);
        let bound = slice::from_raw_parts_mut(scratch.cast(), count);
        let bound = bind(export, &call, positional, bound)?;

        let slots = scratch.add(count);
        let mut arrays = known_arrays(export, slots);
        let overload = match &*export.overloads {
            [only] => only,
            _ => choose(export, &call, bound, slots, &mut arrays)?,
        };
        let mut arguments = Arguments::new(slots, &mut arrays);
        if let Some(fault) = convert(export, overload, bound, &mut arguments) {
            return Err(errors::refused(export, &fault));
        }
        let contiguous = arguments.contiguous;
        run(module, export, overload, contiguous, slots, &mut arrays)
    }
}

/// # Safety
/// There are so many values. If there are none, the pointer may be null.
#[inline(always)]
unsafe fn slice_of<'a>(values: *const Ref, count: usize) -> &'a [Ref] {
    // SAFETY: the caller vouches for it.
    if count == 0 {
        &[]
    } else {
        unsafe { slice::from_raw_parts(values, count) }
    }
}

/// # Safety
/// `slots` is the scratch space after the words for the parameters.
#[inline(always)]
unsafe fn known_arrays(export: &Export, slots: *mut u64) -> KnownArrays {
    // SAFETY: their room comes after the slots.
    unsafe {
        KnownArrays::new(
            slots
                .add(export.argument_slots + export.result_slots)
                .cast(),
        )
    }
}

/// Puts each value at its parameter's place. Those left empty have defaults.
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
/// `slots` and `arrays` hold the overload's arguments, in the export's scratch space.
#[inline(always)]
unsafe fn run(
    module: Ref,
    export: &Export,
    overload: &'static Overload,
    contiguous: bool,
    slots: *mut u64,
    arrays: &mut KnownArrays,
) -> Outcome<Object> {
    let entry = overload.code.entry(module::LEVEL.load(Relaxed), contiguous);
    // SAFETY: the caller vouches for the slots, and the level was chosen for this CPU.
    unsafe {
        let results = slots.add(export.argument_slots);
        let failed = |context: &Context| errors::failed(module, context);
        Context::run(export.module, entry, slots, results, failed)?;
        Results::new(module, results, arrays).take(&overload.result)
    }
}

/// The overload whose conversions cost least, or the first of several.
///
/// # Safety
/// `slots` and `arrays` have room for the arguments of any overload.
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

fn default(parameter: &Parameter) -> Outcome<Ref> {
    parameter.evaluated_default.get_or(|| {
        let source = parameter.default.ok_or(Raised)?;
        // SAFETY: a text is followed by a zero.
        Ok(unsafe { Object::run(source.as_c(), ffi::PY_EVAL_INPUT) }?
            .0
            .leak())
    })
}
