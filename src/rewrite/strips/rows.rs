//! Which rows of which arrays a `Map` or an `Assign` touches. A *row* is a place on the first axis.

use crate::ir::{Axis, Binary, Function, Inst, Op, Value, Values, Walk};
use crate::rewrite::reading::with_inside;
use crate::types::Layout;

/// No array of interest is read further than this from the row that is being made.
const FARTHEST: i128 = 64;

#[derive(Clone)]
pub struct Access {
    /// Not a view.
    pub array: Value,
    pub writes: bool,
    /// For its own row `i`, the statement touches only row `i + shift`.
    pub shift: Option<i64>,
    /// The shift does not hold if one of these lengths is 1.
    pub stretches: Values,
}

/// What an instruction, and those that it holds, read.
pub fn reads(f: &Function, inst: Inst) -> Vec<Access> {
    let is_statement = matches!(f[inst].op, Op::Map | Op::Assign);
    let mut found = Vec::new();
    for user in with_inside(f, inst).skip(is_statement.into()) {
        let data = &f[user];
        let arrays = data.args.iter().filter(|&&it| f[it].ty.is_array());
        for &array in arrays.filter(|_| !data.op.is_pure()) {
            let mut stretches = Values::new();
            let row = (data.args.get(1))
                .filter(|_| is_statement && data.op == Op::Load && has_own_rows(f, array));
            found.push(Access {
                array: f.base(array),
                writes: false,
                shift: row.and_then(|&row| shift_of(f, inst, row, &mut stretches)),
                stretches,
            });
        }
    }
    found
}

pub fn write(f: &Function, inst: Inst) -> Access {
    let target = target(f, inst);
    Access {
        array: f.base(target),
        writes: true,
        shift: first_row(f, target),
        stretches: Values::new(),
    }
}

pub fn target(f: &Function, inst: Inst) -> Value {
    match f[inst].op {
        Op::Map => f[inst].results[0],
        _ => f[inst].args[0],
    }
}

/// Whether no two rows share memory.
fn has_own_rows(f: &Function, array: Value) -> bool {
    f.base(array) == array && f.array_type(array).layout == Layout::C
}

fn near(f: &Function, value: Value) -> Option<i64> {
    let constant = f.integer(value).filter(|it| it.abs() <= FARTHEST)?;
    constant.try_into().ok()
}

fn shift_of(f: &Function, inst: Inst, row: Value, stretches: &mut Values) -> Option<i64> {
    if f[f[inst].regions[0]].params.first() == Some(&row) {
        return Some(0);
    }
    match f.expression(row)? {
        (Op::Exact(Binary::Add), &[row, by]) => {
            Some(near(f, by)? + shift_of(f, inst, row, stretches)?)
        }
        (Op::Binary(Binary::Stretch), &[row, length]) if f.precedes(length, inst) => {
            stretches.push(length);
            shift_of(f, inst, row, stretches)
        }
        _ => None,
    }
}

/// The row of its base at which a view starts, if its rows are the next ones in turn.
fn first_row(f: &Function, array: Value) -> Option<i64> {
    let Some((Op::View(walks), args)) = f.expression(array) else {
        return has_own_rows(f, array).then_some(0);
    };
    let Axis { walk, start, step } = *Axis::of_view(walks, args).1.first()?;
    (walk == Walk::Along(0) && f.integer(step) == Some(1)).then_some(())?;
    Some(near(f, start)? + first_row(f, args[0])?)
}

/// Whether the statement goes through all of its operands in step, and so could be one long loop.
pub fn is_flat(f: &Function, inst: Inst) -> bool {
    let index = &f[f[inst].regions[0]].params;
    let counter = |mut position: Value| {
        while let Some((Op::Binary(Binary::Stretch), &[inner, _])) = f.expression(position) {
            position = inner;
        }
        position
    };
    let is_in_step = |it: Inst| match (&f[it].op, f[it].args.as_slice()) {
        (Op::Load, [_, place @ ..]) => place.iter().map(|&it| counter(it)).eq(index.clone()),
        (op, _) => !op.repeats(),
    };
    index.len() > 1
        && f.array_type(target(f, inst)).layout == Layout::C
        && f.inside(inst).into_iter().all(is_in_step)
}

/// Whether a row of the statement's target may have more than one element.
pub fn is_wide(f: &Function, inst: Inst) -> bool {
    let index = &f[f[inst].regions[0]].params;
    index.iter().skip(1).any(|&it| f[it].range.high > 0)
}
