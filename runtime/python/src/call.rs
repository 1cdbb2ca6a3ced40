//! One call: binding the arguments, choosing a signature, running it and returning its result.

use core::slice;
use core::sync::atomic::Ordering::Relaxed;

use pycc_core::context::Context;

use crate::arguments::{Arguments, Reason};
use crate::arrays::KnownArrays;
use crate::gil::Unlocked;
use crate::holder::Holder;
use crate::object::{self, Object, Outcome, Raised, Ref};
use crate::tables::{Export, Overload, Parameter};
use crate::{errors, exact, exceptions, ffi, module, results, support};

/// The arguments as CPython passes them.
pub struct Call<'a> {
    /// What a method is called on.
    pub receiver: Option<Ref>,
    /// The positional ones, then those given by keyword.
    pub values: &'a [Ref],
    positional: usize,
    /// A tuple of the last values' names.
    pub keywords: Option<Ref>,
}

impl Call<'_> {
    /// # Safety
    /// These are the last three arguments of a `METH_FASTCALL | METH_KEYWORDS` function.
    pub unsafe fn new(values: *const Ref, positional: usize, keywords: Option<Ref>) -> Self {
        let named = keywords.map_or(0, |names| ffi::PyTuple_Size(names) as usize);
        let values = match positional + named {
            0 => &[],
            // SAFETY: CPython vouches for the values.
            length => unsafe { slice::from_raw_parts(values, length) },
        };
        Self {
            receiver: None,
            values,
            positional,
            keywords,
        }
    }
}

/// # Safety
/// The first four are the arguments of a `METH_FASTCALL | METH_KEYWORDS` function. `scratch` has
/// a word for each argument slot, result slot and parameter, and then a `Known` for each array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pycc_python_call(
    _: Ref,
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
                    let results = scratch.add(export.argument_slots);
                    let results = run(export, overload, contiguous, scratch, results).ok()?;
                    return exact::result(&overload.result.form, results)
                        .unwrap_or_else(|| any_result(values, export, overload, scratch));
                }
            }
        }
        call_generally(values, positional, keywords, export, scratch).ok()
    }
}

/// # Safety
/// The overload has run, on these values as `exact::pass` put them in the scratch space.
#[inline(never)]
unsafe fn any_result(
    values: *const Ref,
    export: &Export,
    overload: &'static Overload,
    scratch: *mut u64,
) -> Option<Object> {
    // SAFETY: the caller vouches for it.
    unsafe {
        let mut arrays = known_arrays(export, scratch);
        exact::note_arrays(overload, values, scratch, &mut arrays);
        finish(&mut arrays, overload, scratch.add(export.argument_slots)).ok()
    }
}

/// # Safety
/// As for `pycc_python_call`.
#[inline(never)]
unsafe fn call_generally(
    values: *const Ref,
    positional: usize,
    keywords: Option<Ref>,
    export: &'static Export,
    scratch: *mut u64,
) -> Outcome<Object> {
    // SAFETY: the caller vouches for the values and the room.
    unsafe {
        let (call, mut arrays) = (
            Call::new(values, positional, keywords),
            known_arrays(export, scratch),
        );
        let (overload, contiguous) = prepare(&mut arrays, export, &call, scratch)?;
        finish(
            &mut arrays,
            overload,
            run(
                export,
                overload,
                contiguous,
                scratch,
                scratch.add(export.argument_slots),
            )?,
        )
    }
}

/// Chooses an overload, and fills its argument slots. Also says whether they are contiguous.
///
/// # Safety
/// `scratch` is the export's scratch space, and outlives the holder.
pub unsafe fn prepare(
    holder: &mut impl Holder,
    export: &'static Export,
    call: &Call,
    scratch: *mut u64,
) -> Outcome<(&'static Overload, bool)> {
    let count = export.parameters.len();
    // SAFETY: the caller vouches for the room. Zero is `None` for an `Option<Ref>`.
    unsafe {
        let places = scratch.add(export.argument_slots + export.result_slots);
        places.write_bytes(0, count);
        let bound = bind(
            export,
            call,
            slice::from_raw_parts_mut(places.cast(), count),
        )?;
        let overload = match &*export.overloads {
            [only] => only,
            _ => choose(holder, export, bound, scratch)?,
        };
        let arguments = convert(holder, export, overload, bound, scratch);
        match &arguments.fault {
            Some(fault) => Err(errors::refused(export, fault)),
            None => Ok((overload, arguments.contiguous)),
        }
    }
}

/// Makes the result, and gives up the references of its slots.
///
/// # Safety
/// The slots hold the overload's result.
pub unsafe fn finish(
    holder: &mut impl Holder,
    overload: &'static Overload,
    slots: *const u64,
) -> Outcome<Object> {
    // SAFETY: the caller vouches for the slots.
    unsafe {
        let result = results::make(holder, &overload.result, slots);
        results::release(slice::from_ref(&overload.result), slots);
        result
    }
}

/// # Safety
/// `scratch` is the export's scratch space.
unsafe fn known_arrays(export: &Export, scratch: *mut u64) -> KnownArrays {
    // SAFETY: their room comes last.
    unsafe { KnownArrays::new(rest_of(export, scratch).cast()) }
}

/// What follows the arguments, the result and the parameters in an export's scratch space.
pub fn rest_of(export: &Export, scratch: *mut u64) -> *mut u64 {
    scratch.wrapping_add(export.argument_slots + export.result_slots + export.parameters.len())
}

/// Puts each value at its parameter's place. Those left empty have defaults.
fn bind<'a>(
    export: &Export,
    call: &Call,
    bound: &'a mut [Option<Ref>],
) -> Outcome<&'a [Option<Ref>]> {
    let positional = call.positional + usize::from(call.receiver.is_some());
    if positional > export.positional {
        return Err(errors::unbound(export, call));
    }
    for (index, &value) in call.receiver.iter().chain(call.values).enumerate() {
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
/// `arguments` holds the overload's, and `results` has room for its result.
#[inline(always)]
pub unsafe fn run(
    export: &Export,
    overload: &Overload,
    contiguous: bool,
    arguments: *const u64,
    results: *mut u64,
) -> Outcome<*const u64> {
    let entry = overload.code.entry(module::LEVEL.load(Relaxed), contiguous);
    let call = Unlocked(entry, arguments);
    let (entry, arguments) = match export.unlock {
        Some(unlock) => (unlock, (&raw const call).cast()),
        None => (entry, arguments),
    };
    // SAFETY: the caller vouches for the slots, and the level was chosen for this CPU.
    unsafe {
        Context::run(export.module, entry, arguments, results, exceptions::failed)?;
        Ok(results)
    }
}

/// The overload whose conversions cost least, or the first of several.
///
/// # Safety
/// As for `convert`, with any overload.
unsafe fn choose(
    holder: &mut impl Holder,
    export: &'static Export,
    bound: &[Option<Ref>],
    slots: *mut u64,
) -> Outcome<&'static Overload> {
    let mut attempt = |overload| {
        // SAFETY: the caller vouches for the room.
        let arguments = unsafe { convert(holder, export, overload, bound, slots) };
        (arguments.cost, arguments.fault)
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

/// Fills the argument slots, or finds what is most wrong.
///
/// # Safety
/// `slots` and the holder have room for the overload's arguments.
unsafe fn convert<'a, H: Holder>(
    holder: &'a mut H,
    export: &Export,
    overload: &'static Overload,
    bound: &[Option<Ref>],
    mut slots: *mut u64,
) -> Arguments<'a, H> {
    // SAFETY: the caller vouches for the room.
    unsafe { holder.start(overload, slots) };
    let mut arguments = Arguments::new(holder, export.substitute);
    for (index, (parameter, &value)) in export.parameters.iter().zip(bound).enumerate() {
        arguments.parameter = index;
        let expected = overload.parameters.get(index);
        let go_on = match (expected, value) {
            (Some(expected), _) => value.map_or_else(|| default(parameter), Ok).map(|value| {
                let own = slots;
                slots = slots.wrapping_add(expected.slots);
                // SAFETY: likewise.
                unsafe { arguments.take(expected, value, own) }
            }),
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
    arguments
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
