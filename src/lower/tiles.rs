//! Fills an array tile by tile where an operand lies across it, as in `a + b.T`.
//!
//! Row by row, each element of that operand would come from another line of the cache, which is gone
//! before the next row wants its neighbour.

use super::nests::{Element, Nests};
use crate::ir::{Binary, Copier, Inst, Op, Structured, Value, Values};
use crate::types::Layout;

/// In elements: along the operand's memory, and along the target's.
const TILE: [i64; 2] = [128, 32];

impl Copier<'_, Nests> {
    /// The fastest axis of an operand, and that of the target, if the operand moves along both.
    pub fn crossed_axes(&self, inst: Inst, target: Value, shape: &[Value]) -> Option<[usize; 2]> {
        let (f, axes) = (self.source.f, self.b.slowest_first(target, shape));
        let (&inner, outer) = axes.split_last().filter(|_| !self.edit.has_threads)?;
        let element = &f[f[inst].regions[0]];
        let axis_of = |mut position: Value| loop {
            position = match f.expression(position) {
                Some((Op::Binary(_) | Op::Exact(_), &[a, b])) if f.precedes(b, inst) => a,
                Some((Op::Binary(_) | Op::Exact(_), &[a, b])) if f.precedes(a, inst) => b,
                _ => return element.params.iter().position(|&it| it == position),
            }
        };
        let is_long = |axis: usize| self.b.f[shape[axis]].range.high > TILE[1].into();
        let mut loads = element.insts.iter().filter(|&&it| f[it].op == Op::Load);
        loads.find_map(|&load| {
            let (&array, place) = f[load].args.split_first()?;
            let fastest = match f.array_type(array).layout {
                Layout::C | Layout::Rows => place.last()?,
                Layout::Fortran => place.first()?,
                Layout::Strided => return None,
            };
            let along = axis_of(*fastest).filter(|axis| outer.contains(axis))?;
            let crosses = place.iter().any(|&it| axis_of(it) == Some(inner));
            (crosses && is_long(inner)).then_some([along, inner])
        })
    }

    pub fn store_tiles(
        &mut self,
        array: Value,
        shape: &[Value],
        crossed: [usize; 2],
        element: Element<Self>,
    ) {
        let mut others = self.b.slowest_first(array, shape);
        others.retain(|axis| !crossed.contains(axis));
        let mut counts = Values::from(shape);
        for (axis, side) in crossed.into_iter().zip(TILE) {
            counts[axis] = self.b.strips_in(shape[axis], side);
        }
        let (axes, mut tile) = (
            [&others[..], &crossed].concat(),
            vec![self.b.int(0); shape.len()],
        );
        self.nest(&counts, &axes, &mut tile, &mut |this, tile| {
            let (mut corner, mut sides) = (tile.to_vec(), Values::from(shape));
            for (axis, side) in crossed.into_iter().zip(TILE) {
                [corner[axis], sides[axis]] = this.b.strip(tile[axis], shape[axis], side);
            }
            this.nest(
                &sides,
                &crossed,
                &mut corner.clone(),
                &mut |this, within| {
                    let mut index = corner.clone();
                    for axis in crossed {
                        index[axis] = this.b.exact(Binary::Add, corner[axis], within[axis]);
                    }
                    let element = element(this, &index)?;
                    this.b.store(array, &index, &element, None);
                    Ok(Values::new())
                },
            )
        })
        .ok();
    }
}
