//! Exceptions on their way out of compiled code, and those of Python's that pass through it.

use core::ffi::c_void;

use pycc_core::context::{Context, Foreign};
use pycc_core::message::Message;
use pycc_core::tables::{Exception, Frame};

use crate::gil::Gil;
use crate::object::{self, Object, Outcome, Raised, Ref, builtin};
use crate::{ffi, module, support};

/// Raises the error that compiled code ended with, and gives it the source's frames.
#[cold]
pub fn failed(context: &Context) -> Raised {
    // Near the recursion limit no Python code runs, and that error stands in for this one.
    if let Ok(error) = exception(context, context.foreign.as_ref()) {
        ffi::PyErr_SetObject(error.borrow().class(), error.borrow());
    }
    Raised
}

fn exception(context: &Context, foreign: Option<&Foreign>) -> Outcome<Object> {
    let error = match (foreign.filter(|_| context.is_foreign), context.exception) {
        (Some(Foreign(object, _)), _) => Ref::fixed(object.cast()).own(),
        (None, Some(class)) => instance(class_of(class)?, context.texts())?,
        (None, None) => ffi::PyExc_ValueError.call(&[])?,
    };
    let mut traceback = ffi::PyException_GetTraceback(error.borrow());
    for frame in context.frames() {
        // Near the recursion limit this fails, and the error itself matters more.
        match add_frame(frame, traceback.as_ref()) {
            Ok(longer) => traceback = Some(longer),
            Err(Raised) => ffi::PyErr_Clear(),
        }
    }
    if let Some(traceback) = traceback {
        object::check(ffi::PyException_SetTraceback(
            error.borrow(),
            traceback.borrow(),
        ))?;
    }
    if let Some(cause) = context.cause() {
        ffi::PyException_SetCause(error.borrow(), exception(&cause, foreign)?);
    }
    Ok(error)
}

fn instance(class: Object, (message, arguments): (&str, &str)) -> Outcome<Object> {
    match (message, arguments) {
        ("", "") => class.borrow().call(&[]),
        (_, "") => class.borrow().call(&[Object::string(message)?.borrow()]),
        _ => support::call(c"rebuilt", &[message, arguments], &[class.borrow()]),
    }
}

fn class_of(class: &Exception) -> Outcome<Object> {
    if &*class.module == "builtins" {
        return builtin_class(class);
    }
    let bases = Object::tuple(class.bases.iter().map(class_of))?;
    support::call(
        c"error_class",
        &[&class.module, &class.name],
        &[bases.borrow(), module::current()],
    )
}

fn builtin_class(class: &Exception) -> Outcome<Object> {
    // SAFETY: a text is followed by a zero.
    let name = unsafe { core::ffi::CStr::from_ptr(class.name.as_c()) };
    Object::import(c"builtins")?.borrow().attribute(name)
}

fn add_frame(frame: &Frame, inner: Option<&Object>) -> Outcome<Object> {
    let line = Object::integer(frame.line as i64)?;
    let inner = inner.map_or(builtin!(_Py_NoneStruct), Object::borrow);
    let texts = [&*frame.file, &*frame.function];
    support::call(
        c"add_frame",
        &texts,
        &[line.borrow(), module::current(), inner],
    )
}

/// Passes on a warning, a record for a log, or text for standard error.
pub fn report(text: &str, class: &Exception, frame: Option<&Frame>) -> Outcome<()> {
    let (file, function, line) = frame.map_or(("", "", 0), |it| (&it.file, &it.function, it.line));
    let (line, class) = (Object::integer(line as i64)?, class_of(class)?);
    let objects = [line.borrow(), class.borrow(), module::current()];
    support::call(c"report", &[text, file, function], &objects).map(drop)
}

/// Makes the exception that Python has raised the context's error. To the module's handlers it has
/// the narrowest of the built-in classes that they and its other sites name.
#[cold]
pub fn adopt(context: &mut Context) {
    let (mut class, mut value, mut traceback) = (None, None, None);
    // SAFETY: each call takes the three references that the one before gave.
    unsafe {
        ffi::PyErr_Fetch(&mut class, &mut value, &mut traceback);
        ffi::PyErr_NormalizeException(&mut class, &mut value, &mut traceback);
    }
    let Some(error) = value else {
        return context.fail(None, Message::new());
    };
    if let Some(traceback) = traceback {
        ffi::PyException_SetTraceback(error.borrow(), traceback.borrow());
    }
    let named = context
        .module
        .sites
        .iter()
        .filter_map(|site| site.exception);
    let narrowest = named.fold(None, |best: Option<&Exception>, class| {
        let fits = &*class.module == "builtins"
            && best.is_none_or(|best| class.number != best.number && class.is_a(best))
            && builtin_class(class).is_ok_and(|it| error.borrow().is_instance(it.borrow()));
        if fits { Some(class) } else { best }
    });
    let text = ffi::PyObject_Str(error.borrow())
        .ok_or(Raised)
        .and_then(object::message);
    ffi::PyErr_Clear();
    context.fail(narrowest, text.unwrap_or_default());
    context.is_foreign = true;
    context.foreign = Some(Foreign(error.leak().cast(), give_up));
}

fn give_up(object: *mut c_void) {
    let _gil = Gil::take();
    // SAFETY: `adopt` left a reference with the context.
    unsafe { ffi::Py_DecRef(Ref::fixed(object.cast())) }
}
