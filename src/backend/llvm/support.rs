//! The declarations and small functions that a unit needs, as LLVM's text.

use std::collections::BTreeSet;

use crate::ir::{Function, Inst, Op, Unit, Value};
use crate::types::Dtype;

/// The numbers of elements that a vectorised loop may take at once.
const WIDTHS: [usize; 4] = [2, 4, 8, 16];

const PURE: &str = "nounwind willreturn memory(none)";

pub fn text(unit: &Unit) -> String {
    let needs: BTreeSet<String> = unit.insts().flat_map(|(f, inst)| needs(f, inst)).collect();
    [include_str!("support.ll").to_owned()]
        .into_iter()
        .chain(needs)
        .collect()
}

fn needs(f: &Function, inst: Inst) -> Vec<String> {
    let data = &f[inst];
    let types = |values: &[Value]| Vec::from_iter(values.iter().map(|&value| name(f.dtype(value))));
    match &data.op {
        Op::Libm(function) => vec![foreign(function, &types(&data.args), &types(&data.results))],
        Op::LibmWhere(function) => {
            let (operands, result) = (types(&data.args[2..]), types(&data.results));
            vec![
                foreign(function, &operands, &result),
                selective(function, &operands, &result[0]),
            ]
        }
        Op::Clock => vec!["declare hidden i64 @pycc_clock(i64) nounwind\n".to_owned()],
        Op::Entropy => vec!["declare i32 @getentropy(ptr, i64) nounwind\n".to_owned()],
        Op::BlockSum => vec![block_sum(f, inst)],
        Op::Runtime(routine) => {
            let params = vec!["ptr"; data.args.len()].join(", ");
            vec![format!(
                "declare hidden i32 @{routine}({params}) nounwind\n"
            )]
        }
        Op::Routine(name) => vec![format!(
            "declare hidden void @{name}(ptr, i32, ptr, ptr) nounwind\n"
        )],
        _ => Vec::new(),
    }
}

fn name(dtype: Dtype) -> String {
    match dtype {
        Dtype::F32 => "float".to_owned(),
        Dtype::F64 => "double".to_owned(),
        _ => format!("i{}", 8 * dtype.size()),
    }
}

/// LLVM is not told what the function is: its rewrites of `pow` and others change results.
/// On both architectures, a `double complex` travels as two doubles do.
fn foreign(function: &str, params: &[String], results: &[String]) -> String {
    let result = match results {
        [real] => real.clone(),
        parts => format!("{{{}}}", parts.join(", ")),
    };
    format!(
        "declare {result} @{function}({}) nobuiltin {PURE}\n",
        params.join(", ")
    )
}

/// `where.FUNCTION` for `LibmWhere`, with a variant for each width of vector. The vectoriser takes
/// it for a library function, and afterwards it is inlined.
fn selective(function: &str, operands: &[String], result: &str) -> String {
    let each = |write: &dyn Fn(usize, &str) -> String, separator| {
        let parts = operands
            .iter()
            .enumerate()
            .map(|(position, ty)| write(position, ty));
        parts.collect::<Vec<_>>().join(separator)
    };
    let scalars = each(&|position, ty| format!("{ty} %x{position}"), ", ");
    let mut text = format!(
        "define internal {result} @where.{function}(i1 %rare, {result} %usual, {scalars})
            alwaysinline speculatable {PURE} {{
            %is_rare = freeze i1 %rare
            br i1 %is_rare, label %slow, label %fast
        slow:
            %exact = call {result} @{function}({scalars}) cold
            ret {result} %exact
        fast:
            ret {result} %usual
        }}\n"
    );
    for width in WIDTHS {
        let (mask, vector) = (format!("<{width} x i1>"), format!("<{width} x {result}>"));
        let vectors = each(
            &|position, ty| format!("<{width} x {ty}> %xs{position}"),
            ", ",
        );
        let extract = |position, ty: &str| {
            format!("%x{position} = extractelement <{width} x {ty}> %xs{position}, i32 %lane")
        };
        let extracts = each(&extract, "\n");
        text += &format!(
            "define internal {vector} @where.{function}.{width}({mask} %rare, {vector} %usual, {vectors})
                alwaysinline speculatable {PURE} {{
            entry:
                %mask = freeze {mask} %rare
                %bits = bitcast {mask} %mask to i{width}
                %none = icmp eq i{width} %bits, 0
                br i1 %none, label %done, label %mend, !prof !0
            mend:
                %left = phi i{width} [%bits, %entry], [%rest, %mend]
                %before = phi {vector} [%usual, %entry], [%after, %mend]
                %lowest = call i{width} @llvm.cttz.i{width}(i{width} %left, i1 true)
                %lane = zext i{width} %lowest to i32
                {extracts}
                %exact = call {result} @{function}({scalars}) cold
                %after = insertelement {vector} %before, {result} %exact, i32 %lane
                %less = sub i{width} %left, 1
                %rest = and i{width} %left, %less
                %mended = icmp eq i{width} %rest, 0
                br i1 %mended, label %done, label %mend, !llvm.loop !4
            done:
                %all = phi {vector} [%usual, %entry], [%after, %mend]
                ret {vector} %all
            }}\n"
        );
    }
    text
}

/// The value of the attribute that names the variants of `where.FUNCTION`.
pub fn variants(function: &str, operands: usize) -> String {
    let shape = "v".repeat(operands);
    let variant =
        |width| format!("_ZGV_LLVM_N{width}{shape}_where.{function}(where.{function}.{width})");
    WIDTHS.map(variant).join(",")
}

/// The function for a `BlockSum`. One that only adds up the lanes is inlined.
pub fn block_sum_name(f: &Function, inst: Inst) -> String {
    let stem = if fills_lanes_once(f, inst) {
        "lanes"
    } else {
        "sum"
    };
    format!("{stem}.{}", f.dtype(f[inst].args[0]))
}

fn fills_lanes_once(f: &Function, inst: Inst) -> bool {
    f.integer(f[inst].args[1]) == Some(8 / f[inst].results.len() as i128)
}

/// NumPy adds real numbers into eight lanes, adds up the lanes in pairs, and then adds the elements
/// that are left over. The parts of complex numbers take turns.
fn block_sum(f: &Function, inst: Inst) -> String {
    let (dtype, function) = (f.dtype(f[inst].args[0]), block_sum_name(f, inst));
    let (real, parts, alignment) = (name(dtype.part()), dtype.parts(), dtype.part().size());
    let (lanes, element) = (format!("<8 x {real}>"), format!("<{parts} x {real}>"));
    let mut halving = String::new();
    for width in [8, 4, 2].into_iter().filter(|&width| width > parts) {
        let (from, half) = (format!("<{width} x {real}>"), width / 2);
        for (side, skipped) in [("even", 0), ("odd", parts)] {
            let picks = (0..half).map(|lane| format!("i32 {}", 2 * lane - lane % parts + skipped));
            let picks = picks.collect::<Vec<_>>().join(", ");
            halving += &format!(
                "%{side}{half} = shufflevector {from} %sum{width}, {from} poison, <{half} x i32> <{picks}>\n"
            );
        }
        halving += &format!("%sum{half} = fadd <{half} x {real}> %even{half}, %odd{half}\n");
    }
    let (result, giving) = match parts {
        1 => (
            real.clone(),
            format!("%result = extractelement {element} %total, i32 0"),
        ),
        _ => (
            format!("{{{real}, {real}}}"),
            format!(
                "%real = extractelement {element} %total, i32 0
                %imag = extractelement {element} %total, i32 1
                %half = insertvalue {{{real}, {real}}} poison, {real} %real, 0
                %result = insertvalue {{{real}, {real}}} %half, {real} %imag, 1"
            ),
        ),
    };
    let head = format!(
        "define internal {result} @{function}(ptr %data, i64 %count) nounwind willreturn memory(argmem: read)"
    );
    if fills_lanes_once(f, inst) {
        return format!(
            "{head} alwaysinline {{
                %sum8 = load {lanes}, ptr %data, align {alignment}
                {halving}
                %total = bitcast {element} %sum{parts} to {element}
                {giving}
                ret {result} %result
            }}\n"
        );
    }
    format!(
        "{head} {{
        entry:
            %reals = mul i64 %count, {parts}
            %whole = and i64 %reals, -8
            br label %rows
        rows:
            %row = phi i64 [0, %entry], [%next_row, %add_row]
            %sum8 = phi {lanes} [splat ({real} -0.0), %entry], [%more_lanes, %add_row]
            %has_row = icmp slt i64 %row, %whole
            br i1 %has_row, label %add_row, label %halve
        add_row:
            %row_at = getelementptr inbounds {real}, ptr %data, i64 %row
            %eight = load {lanes}, ptr %row_at, align {alignment}
            %more_lanes = fadd {lanes} %sum8, %eight
            %next_row = add nsw i64 %row, 8
            br label %rows, !llvm.loop !4
        halve:
            {halving}
            br label %rest
        rest:
            %one = phi i64 [%whole, %halve], [%next_one, %add_one]
            %total = phi {element} [%sum{parts}, %halve], [%more, %add_one]
            %has_one = icmp slt i64 %one, %reals
            br i1 %has_one, label %add_one, label %done
        add_one:
            %one_at = getelementptr inbounds {real}, ptr %data, i64 %one
            %element = load {element}, ptr %one_at, align {alignment}
            %more = fadd {element} %total, %element
            %next_one = add nsw i64 %one, {parts}
            br label %rest, !llvm.loop !4
        done:
            {giving}
            ret {result} %result
        }}\n"
    )
}
