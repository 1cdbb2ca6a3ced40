//! One call: binding the arguments, choosing a signature, running it and returning its result.

use core::slice;
use core::sync::atomic::Ordering::Relaxed;

use pycc_core::context::Context;

use crate::arguments::{Arguments, Fault, Reason};
use crate::arrays::KnownArrays;
use crate::object::{self, Object, Outcome, Raised, Ref};
use crate::results::Results;
use crate::tables::{Export, Overload, Parameter};
use crate::{errors, exact, ffi, module, support};

/// The arguments as CPython passes them.
pub struct Call<'a> {
    /// The positional ones, then those given by keyword.
    pub values: &'a [Ref],
    /// A tuple of the last values' names.
    pub keywords: Option<Ref>,
}

/// # Safety
/// The first four are the arguments of a `METH_FASTCALL | METH_KEYWORDS` function. `scratch` has
/// a word for each argument slot, result slot and parameter, and then a `Known` for each array.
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
            for overload in export.overloads.iter() {
                if overload.parameters.len() == positional
                    && let Some(contiguous) = exact::pass(overload, values, scratch)
                {
                    let results = run(module, export, overload, contiguous, scratch).ok()?;
                    return exact::result(overload, results)
                        .unwrap_or_else(|| any_result(module, values, export, overload, scratch));
                }
            }
        }
        call_generally(module, values, positional, keywords, export, scratch).ok()
    }
}

/// # Safety
/// The overload has run, on these values as `exact::pass` put them in the scratch space.
#[inline(never)]
unsafe fn any_result(
    module: Ref,
    values: *const Ref,
    export: &Export,
    overload: &'static Overload,
    scratch: *mut u64,
) -> Option<Object> {
    // SAFETY: the caller vouches for it.
    unsafe {
        let mut arrays = known_arrays(export, scratch);
        exact::note_arrays(overload, values, scratch, &mut arrays);
        let results = scratch.add(export.argument_slots);
        Results::new(module, results, &mut arrays)
            .take(&overload.result)
            .ok()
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
        let values = match positional + named {
            0 => &[],
            length => slice::from_raw_parts(values, length),
        };
        let call = Call { values, keywords };
        let places = scratch.add(export.argument_slots + export.result_slots);
        places.write_bytes(0, count);
        let bound = slice::from_raw_parts_mut(places.cast(), count);
        let bound = bind(export, &call, positional, bound)?;

        let mut arrays = known_arrays(export, scratch);
        let overload = match &*export.overloads {
            [only] => only,
            _ => choose(export, bound, scratch, &mut arrays)?,
        };
        let mut arguments = Arguments::new(scratch, &mut arrays);
        if let Some(fault) = convert(export, overload, bound, &mut arguments) {
            return Err(errors::refused(export, &fault));
        }
        let results = run(module, export, overload, arguments.contiguous, scratch)?;
        Results::new(module, results, &mut arrays).take(&overload.result)
    }
}

/// # Safety
/// `scratch` is the export's scratch space.
unsafe fn known_arrays(export: &Export, scratch: *mut u64) -> KnownArrays {
    let words = export.argument_slots + export.result_slots + export.parameters.len();
    // SAFETY: their room comes last.
    unsafe { KnownArrays::new(scratch.add(words).cast()) }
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

/// Returns the result slots.
///
/// # Safety
/// `scratch` is the export's scratch space, and starts with the overload's arguments.
#[inline(always)]
unsafe fn run(
    module: Ref,
    export: &Export,
    overload: &Overload,
    contiguous: bool,
    scratch: *mut u64,
) -> Outcome<*const u64> {
    let entry = overload.code.entry(module::LEVEL.load(Relaxed), contiguous);
    // SAFETY: the caller vouches for the slots, and the level was chosen for this CPU.
    unsafe {
        let results = scratch.add(export.argument_slots);
        let failed = |context: &Context| errors::failed(module, context);
        Context::run(export.module, entry, scratch, results, failed)?;
        Ok(results)
    }
}

/// The overload whose conversions cost least, or the first of several.
///
/// # Safety
/// `slots` and `arrays` have room for the arguments of any overload.
unsafe fn choose(
    export: &'static Export,
    bound: &[Option<Ref>],
    slots: *mut u64,
    arrays: &mut KnownArrays,
) -> Outcome<&'static Overload> {
    let mut attempt = |overload| {
        // SAFETY: the caller vouches for the room.
        let mut arguments = unsafe { Arguments::new(slots, arrays) };
        let fault = convert(export, overload, bound, &mut arguments);
        let cost = arguments.cost;
        arrays.clear();
        (cost, fault)
    };
    let mut best: Option<(u32, &Overload)> = None;
    for overload in export.overloads.iter() {
        let (cost, fault) = attempt(overload);
        match fault.map(|fault| fault.reason) {
            Some(Reason::Raised) => return Err(Raised),
            Some(Reason::Type) => {}
            _ if cost == 0 => return Ok(overload),
            _ if best.is_none_or(|(least, _)| cost < least) => best = Some((cost, overload)),
            _ => {}
        }
    }
    best.map(|(_, overload)| overload)
        .ok_or_else(|| errors::unmatched(export, &mut |overload| attempt(overload).1))
}

/// Fills the argument slots, or says what is most wrong.
fn convert(
    export: &Export,
    overload: &'static Overload,
    bound: &[Option<Ref>],
    arguments: &mut Arguments,
) -> Option<Fault> {
    for (index, (parameter, &value)) in export.parameters.iter().zip(bound).enumerate() {
        arguments.parameter = index;
        let expected = overload.parameters.get(index);
        let go_on = match (expected, value) {
            (Some(expected), Some(value)) => Ok(arguments.take(expected, value)),
            (Some(expected), None) => default(parameter).map(|it| arguments.take(expected, it)),
            (None, Some(value)) => is_default(parameter, value)
                .map(|same| same || arguments.refuse(Reason::Type, None, value)),
            (None, None) => Ok(true),
        };
        let go_on = go_on.unwrap_or_else(|Raised| {
            arguments.refuse(Reason::Raised, expected, ffi::PyExc_TypeError)
        });
        if !go_on {
            break;
        }
    }
    arguments.fault.take()
}

fn is_default(parameter: &Parameter, value: Ref) -> Outcome<bool> {
    let default = default(parameter)?;
    Ok(value == default || support::test(c"is_same", &[value, default])?)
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
