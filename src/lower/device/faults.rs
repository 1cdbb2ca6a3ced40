//! Why a kernel is refused.

use super::Space;
use super::steering::{Convoy, divergent_barrier};
use crate::diagnostics::{Diagnostic, Span};
use crate::ir::{Aliases, DeviceOp, Function, Inst, Op, Site, Ty, Unit, Value};
use crate::types::Piece;

/// In bytes: what every CUDA device gives a group.
const MOST_SHARED: i128 = 48 << 10;
const SHARED_ALIGNMENT: i128 = 16;

/// OpenCL promises room for this many 8-byte arguments, beside the error record.
const MOST_ARGUMENTS: usize = 127;

/// Why a GPU cannot run a unit that has been through its passes. `defined` is the user's function.
pub fn device_fault(unit: &Unit, defined: Span) -> Option<Diagnostic> {
    let f = &unit.functions[&unit.entry];
    let faults =
        (unit.insts()).filter_map(|(f, inst)| Some((refusal(unit, &f[inst].op)?, f, inst)));
    // One cause leaves many traces.
    let fault = (faults.min_by_key(|&((weight, _), f, inst)| (f[inst].span().is_none(), weight)))
        .map(|((_, (message, help)), f, inst)| (span_from(f, inst), message.to_owned(), help));
    let (span, message, help) = own_exception(f)
        .or(fault)
        .or_else(|| text_in_message(f))
        .or_else(|| mixed_spaces(f))
        .or_else(|| divergence(f))
        .or_else(|| excess(f))?;
    let error = Diagnostic::error(message).at(span.unwrap_or(defined));
    Some(error.help(help))
}

type Fault = (Option<Span>, String, &'static str);

/// A message and its help, with a weight that is lower for what is more likely to be the cause.
fn refusal(unit: &Unit, op: &Op) -> Option<(usize, (&'static str, &'static str))> {
    let reasons = [
        ("a kernel cannot use recursion", "write a loop"),
        (
            "a kernel cannot print",
            "write to an array, and print that afterwards",
        ),
        (
            "a kernel cannot use containers, or other objects that need allocation",
            "use numbers, tuples and the kernel's arrays in place of lists, dicts and sets",
        ),
        (
            "a kernel cannot allocate an array",
            "work on single elements, pass an array as an argument, or use `gpu.shared_array`",
        ),
        (
            "a kernel cannot catch exceptions",
            "test for the condition instead",
        ),
        (
            "a kernel cannot read a global array or object",
            "pass it as an argument, or make it a tuple of numbers",
        ),
        (
            "a kernel cannot start threads",
            "use `range`; the launch says how many work items there are",
        ),
        (
            "a kernel cannot do this, which needs pycc's runtime or memory of its own",
            "write a loop over single elements",
        ),
    ];
    let weight = match op {
        Op::Call(callee) if unit.is_recursive(*callee) => 0,
        Op::Print => 1,
        Op::New(_) | Op::Get(_) | Op::Set(_) | Op::Same | Op::Address | Op::Freeze => 2,
        Op::Alloc { .. } => 3,
        Op::Try | Op::Catch | Op::Resume(_) | Op::Attach | Op::Payload => 4,
        Op::Global(_) | Op::SetGlobal(_) => 5,
        op if op.is_parallel() => 6,
        Op::ThreadLocal(_) | Op::Conflicts { .. } | Op::Grain => 7,
        Op::Device(_)
        | Op::Stack { zeroed: false }
        | Op::Load
        | Op::Store
        | Op::If
        | Op::Block
        | Op::Loop
        | Op::For(_) => {
            return None;
        }
        op if op.is_pure() || op.is_check() => return None,
        _ => 7,
    };
    Some((weight, reasons[weight]))
}

/// That of an instruction, or of the next that has one, which is most likely of the same line.
fn span_from(f: &Function, inst: Inst) -> Option<Span> {
    let mut rest = f.all_insts().into_iter().skip_while(|&it| it != inst);
    rest.find_map(|it| f[it].span())
}

fn own_exception(f: &Function) -> Option<Fault> {
    let is_object = |it: &Piece| matches!(it, Piece::Arguments(Some(_)));
    let site = f.sites().find(|site| site.text.iter().any(is_object))?;
    Some((
        site.frames.first().map(|it| it.span),
        "a kernel cannot make this exception, which needs allocation".to_owned(),
        "raise a built-in class, with a message",
    ))
}

fn text_in_message(f: &Function) -> Option<Fault> {
    let is_text = |it: &Piece| matches!(it, Piece::Str | Piece::Quoted);
    let site: &Site = f.sites().find(|site| site.text.iter().any(is_text))?;
    Some((
        site.frames.first().map(|it| it.span),
        "a kernel cannot make this message, which holds a string that varies".to_owned(),
        "use constant text and numbers",
    ))
}

fn mixed_spaces(f: &Function) -> Option<Fault> {
    let aliases = Aliases::new(f);
    let is_mixed = |&it: &Value| Space::of(f, &aliases, it).is_none();
    let mut insts = f.all_insts().into_iter();
    let user = insts.find(|&it| f[it].args.iter().any(is_mixed))?;
    Some((
        span_from(f, user),
        "a variable of a kernel cannot hold both a shared array and another array".to_owned(),
        "give each its own name",
    ))
}

fn divergence(f: &Function) -> Option<Fault> {
    Some((
        f[divergent_barrier(f)?].span(),
        "some work items of a group may not come to this barrier".to_owned(),
        "the branches, loops and returns around a barrier can depend on arguments and `group_id`, \
        but not on `global_id`, `local_id` or `atomic_add`; put the loads and stores under the `if`",
    ))
}

fn excess(f: &Function) -> Option<Fault> {
    let slots = f
        .types(f.params())
        .into_iter()
        .map(Ty::slots)
        .sum::<usize>();
    if slots > MOST_ARGUMENTS {
        let message = format!("a kernel can have {MOST_ARGUMENTS} machine arguments, not {slots}");
        return Some((None, message, "pass fewer arrays"));
    }
    let mut total = i128::from(!Convoy::new(f).votes.is_empty()) * SHARED_ALIGNMENT;
    let is_shared = |it: &Inst| f[*it].op == Op::Device(DeviceOp::Shared);
    let last = f.all_insts().into_iter().filter(is_shared).find(|&it| {
        let lengths = f[it].args.iter().filter_map(|&length| f.integer(length));
        let item = f.dtype(f[it].results[0]).size() as i128;
        let bytes = lengths
            .fold(item, i128::saturating_mul)
            .min(i64::MAX.into());
        total += bytes + (-bytes).rem_euclid(SHARED_ALIGNMENT);
        total > MOST_SHARED
    })?;
    let message = format!("a group can share {MOST_SHARED} bytes, and this makes {total}");
    Some((f[last].span(), message, "use smaller tiles"))
}

/// The first use of `pycc.gpu` in a unit that is for the CPU.
pub fn misplaced_device_code(unit: &Unit, defined: Span) -> Option<Diagnostic> {
    let (f, inst) = (unit.insts()).find(|&(f, it)| matches!(f[it].op, Op::Device(_)))?;
    let error = Diagnostic::error("`pycc.gpu` can be used only in a kernel");
    let error = error.at(f[inst].span().unwrap_or(defined));
    Some(error.help("export the function with `kind = \"kernel\"`"))
}
