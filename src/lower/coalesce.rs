//! Makes one long row of a nest whose operands are contiguous and have its shape.
//!
//! Whether the shapes agree is often known only at run time. The nest then stays one piece of
//! code, and it is the shapes that are chosen: `(1, n * m)` if they agree, and `(n, m)` if not.

use super::nests::Nests;
use crate::ir::{Binary, Copier, Def, Inst, Op, Value, Values};
use crate::rewrite::Goal;
use crate::types::{Comparison, Layout};

/// What a load becomes.
#[derive(Clone)]
pub struct Access {
    array: Value,
    /// For each of the last axes, the source's counter, and the length that may stretch it.
    axes: Vec<(Value, Option<Value>)>,
}

impl Copier<'_, Nests> {
    /// The shape to loop over, if the loads of the element can be redirected to suit it.
    pub fn coalesce(&mut self, inst: Inst, shape: &[Value]) -> Option<Values> {
        let is_single = |&length: &Value| self.b.f.integer(length) == Some(1);
        if shape.len() < 2 || shape.iter().any(is_single) || self.edit.goal == Goal::Size {
            return None;
        }
        let mut accesses = self.whole_accesses(inst)?;
        let mut agree = self.b.boolean(true);
        for (_, access) in &mut accesses {
            access.array = self.value(access.array);
            let lengths = self.b.shape(access.array);
            let own = &lengths[lengths.len() - shape.len()..];
            for (((_, stretch), &own), &length) in access.axes.iter_mut().zip(own).zip(shape) {
                *stretch = stretch.map(|old| self.value(old));
                for other in stretch.iter().copied().chain([own]) {
                    let same = self.b.compare(Comparison::Eq, other, length);
                    agree = self.b.binary(Binary::And, agree, same);
                }
            }
        }
        let mut row = vec![self.b.int(1); shape.len() - 1];
        row.push(self.b.product(shape));
        for (load, mut access) in accesses {
            let mut lengths = self.b.shape(access.array);
            let leading = lengths.len() - shape.len();
            for (((_, stretch), own), &merged) in access
                .axes
                .iter_mut()
                .zip(&mut lengths[leading..])
                .zip(&row)
            {
                *own = self.b.select(agree, merged, *own);
                *stretch = stretch.map(|length| self.b.select(agree, merged, length));
            }
            access.array = self.b.reshaped(access.array, &lengths);
            self.edit.redirected.insert(load, access);
        }
        let chosen = row
            .iter()
            .zip(shape)
            .map(|(&merged, &length)| self.b.select(agree, merged, length));
        Some(chosen.collect())
    }

    /// The loads that use the index, if it is used only as the last axes of contiguous arrays.
    fn whole_accesses(&self, inst: Inst) -> Option<Vec<(Inst, Access)>> {
        let f = self.source.f;
        let index = &f[f[inst].regions[0]].params;
        let counter = |value: Value| match f.expression(value) {
            Some((Op::Binary(Binary::Stretch), &[counter, length])) if f.precedes(length, inst) => {
                (counter, Some(length))
            }
            _ => (value, None),
        };
        let is_index = |&value: &Value| f[counter(value).0].def == Def::Param(inst);
        let (body, mut accesses) = (f.inside(inst), Vec::new());
        for &user in body
            .iter()
            .filter(|&&user| f[user].args.iter().any(is_index))
        {
            let data = &f[user];
            if data.op == Op::Load {
                let (leading, last) = data
                    .args
                    .split_at(data.args.len().checked_sub(index.len())?);
                let (&array, axes) = (
                    leading.first()?,
                    Vec::from_iter(last.iter().copied().map(counter)),
                );
                let is_whole = axes.iter().map(|(counter, _)| counter).eq(index)
                    && !leading.iter().any(is_index);
                (is_whole && f.precedes(array, inst) && f.array_type(array).layout == Layout::C)
                    .then_some(())?;
                accesses.push((user, Access { array, axes }));
            } else if !data.results.first().is_some_and(is_index) {
                return None;
            }
        }
        let mut regions = body
            .iter()
            .chain([&inst])
            .flat_map(|&holder| &f[holder].regions);
        (!regions.any(|&region| f[region].end.values().iter().any(is_index))).then_some(accesses)
    }

    pub fn redirected_load(&mut self, load: Inst) -> Values {
        let (Access { array, axes }, mut index) =
            (self.edit.redirected[&load].clone(), self.args(load));
        let leading = index.len() - axes.len();
        for (position, (counter, stretch)) in index[leading..].iter_mut().zip(axes) {
            let counter = self.value(counter);
            *position = stretch.map_or(counter, |length| {
                self.b.binary(Binary::Stretch, counter, length)
            });
        }
        self.b.load(array, &index[1..])
    }
}
