//! Building operations on arrays, and what is known of shapes, views and broadcasting.

use super::{Binary, Builder, Function, Op, Site, Ty, Value, Values, Walk};
use crate::types::{ArrayType, Dtype, Layout};

/// How a view moves along one axis of its base.
#[derive(Clone, Copy)]
pub struct Axis {
    pub walk: Walk,
    pub start: Value,
    pub step: Value,
}

impl Axis {
    /// Takes apart the operands of a `View`: its shape, and the axes of its base.
    pub fn of_view<'a>(walks: &[Walk], args: &'a [Value]) -> (&'a [Value], Vec<Self>) {
        let (shape, moves) = args[1..].split_at(args.len() - 1 - 2 * walks.len());
        let axes = walks.iter().zip(moves.as_chunks().0);
        let axes = axes.map(|(&walk, &[start, step])| Self { walk, start, step });
        (shape, axes.collect())
    }
}

impl Ty {
    pub fn contiguous(dtype: Dtype, rank: usize) -> Self {
        let layout = Layout::C;
        Self::Array(ArrayType {
            dtype,
            rank,
            layout,
        })
    }

    /// The types of the values that make one element.
    pub fn element(dtype: Dtype) -> Vec<Self> {
        vec![Self::Real(dtype.part()); dtype.parts()]
    }
}

impl Function {
    /// The array whose memory a chain of views shows.
    pub fn base(&self, mut array: Value) -> Value {
        while let Some(view) = self.producer(array).filter(|inst| inst.op.is_view()) {
            array = view.args[0];
        }
        array
    }

    /// Whether `part` is `length`, or one of the lengths that were broadcast to give it.
    fn includes(&self, length: Value, part: Value) -> bool {
        let mut pending = vec![length];
        for _ in 0..64 {
            match pending.pop().map(|next| (next, self.expression(next))) {
                None => break,
                Some((next, _)) if next == part => return true,
                Some((_, Some((Op::Broadcast, args)))) => pending.extend(&args[..2]),
                Some(_) => {}
            }
        }
        false
    }

    /// Whether every length that was broadcast to give `part` is among those of `length`.
    fn covers(&self, length: Value, part: Value) -> bool {
        self.includes(length, part)
            || matches!(self.expression(part), Some((Op::Broadcast, &[n, m, ..]))
                if self.includes(length, m) && self.covers(length, n))
    }
}

impl Builder {
    pub fn dim(&mut self, array: Value, axis: usize) -> Value {
        self.pure(Op::Dim(axis), &[array], Ty::INT)
    }

    pub fn shape(&mut self, array: Value) -> Values {
        let axes = 0..self.f.array_type(array).rank;
        axes.map(|axis| self.dim(array, axis)).collect()
    }

    /// The axes whose length may be other than 1.
    pub fn long_axes(&self, shape: &[Value]) -> Vec<usize> {
        (0..shape.len())
            .filter(|&axis| self.f.integer(shape[axis]) != Some(1))
            .collect()
    }

    pub fn product(&mut self, lengths: &[Value]) -> Value {
        let one = self.int(1);
        (lengths.iter()).fold(one, |size, &n| self.binary(Binary::Mul, size, n))
    }

    pub fn load(&mut self, array: Value, index: &[Value]) -> Values {
        let types = Ty::element(self.f.dtype(array));
        self.emit(Op::Load, &[&[array], index].concat(), &types, None)
    }

    pub fn store(&mut self, array: Value, index: &[Value], element: &[Value], site: Option<&Site>) {
        self.emit(Op::Store, &[&[array], index, element].concat(), &[], site);
    }

    pub fn alloc(&mut self, dtype: Dtype, shape: &[Value], zeroed: bool, site: &Site) -> Value {
        let ty = Ty::contiguous(dtype, shape.len());
        self.emit(Op::Alloc { zeroed }, shape, &[ty], Some(site))[0]
    }

    /// A view of a new array with the axes reversed.
    pub fn alloc_in_fortran_order(
        &mut self,
        dtype: Dtype,
        shape: &[Value],
        zeroed: bool,
        site: &Site,
    ) -> Value {
        let reversed: Values = shape.iter().rev().copied().collect();
        let array = self.alloc(dtype, &reversed, zeroed, site);
        let axes = (0..shape.len())
            .rev()
            .map(|axis| self.plain_axis(Walk::Along(axis)));
        let axes: Vec<Axis> = axes.collect();
        self.view(array, shape, &axes)
    }

    /// The strides of an array in C order.
    pub fn dense_strides(&mut self, dtype: Dtype, shape: &[Value]) -> Values {
        let mut strides = Values::from(shape);
        let mut stride = self.int(dtype.size() as i64);
        for length in strides.iter_mut().rev() {
            (*length, stride) = (stride, self.binary(Binary::Mul, stride, *length));
        }
        strides
    }

    /// The memory of an array in C order, under another shape.
    pub fn reshaped(&mut self, array: Value, shape: &[Value]) -> Value {
        if self.shape(array)[..] == *shape {
            return array;
        }
        let dtype = self.f.dtype(array);
        let (strides, offset) = (self.dense_strides(dtype, shape), self.int(0));
        let args = [&[array], shape, &strides, &[offset]].concat();
        self.pure(Op::Reinterpret, &args, Ty::contiguous(dtype, shape.len()))
    }

    /// An axis that starts at 0 and has step 1.
    pub fn plain_axis(&mut self, walk: Walk) -> Axis {
        let (start, step) = (self.int(0), self.int(1));
        Axis { walk, start, step }
    }

    pub fn view(&mut self, base: Value, shape: &[Value], axes: &[Axis]) -> Value {
        let ty = ArrayType {
            dtype: self.f.dtype(base),
            rank: shape.len(),
            layout: self.view_layout(base, shape, axes),
        };
        self.view_as(Ty::Array(ty), base, shape, axes)
    }

    /// A view whose layout the caller knows.
    pub fn view_as(&mut self, ty: Ty, base: Value, shape: &[Value], axes: &[Axis]) -> Value {
        let moves = axes.iter().flat_map(|axis| [axis.start, axis.step]);
        let args: Values = ([base].into_iter().chain(shape.iter().copied()).chain(moves)).collect();
        let walks = axes.iter().map(|axis| axis.walk).collect();
        self.pure(Op::View(walks), &args, ty)
    }

    /// Repeats an array over `added` new leading axes, and over its own axes of length 1.
    pub fn broadcast(&mut self, array: Value, shape: &[Value], added: usize) -> Value {
        let axes = (added..shape.len()).map(|to| match self.dim(array, to - added) == shape[to] {
            true => self.plain_axis(Walk::Along(to)),
            false => self.plain_axis(Walk::Stretched(to)),
        });
        let axes: Vec<Axis> = axes.collect();
        self.view(array, shape, &axes)
    }

    /// The axis of the view that steps through neighbours on an axis of the base.
    fn unit_step(
        &mut self,
        base: Value,
        along: usize,
        shape: &[Value],
        axis: Axis,
    ) -> Option<usize> {
        match axis.walk {
            Walk::Fixed => None,
            Walk::Along(to) => (self.f.integer(axis.step) == Some(1)).then_some(to),
            Walk::Stretched(to) => (self.dim(base, along) == shape[to]).then_some(to),
        }
    }

    fn view_layout(&mut self, base: Value, shape: &[Value], axes: &[Axis]) -> Layout {
        let ArrayType { rank, layout, .. } = self.f.array_type(base);
        let fastest_first: Vec<usize> = match layout {
            Layout::C => (0..rank).rev().collect(),
            Layout::Fortran => (0..rank).collect(),
            Layout::Rows => vec![rank - 1],
            Layout::Strided => Vec::new(),
        };
        let long = self.long_axes(shape);
        // The axes of the view that run through memory without a gap, fastest first.
        let mut dense = Vec::new();
        for along in fastest_first {
            let length = self.dim(base, along);
            if self.f.integer(length) == Some(1) {
                continue;
            }
            let Some(to) = self.unit_step(base, along, shape, axes[along]) else {
                break;
            };
            let moves =
                |axis: &&Axis| matches!(axis.walk, Walk::Along(a) | Walk::Stretched(a) if a == to);
            if axes.iter().filter(moves).count() > 1 {
                break;
            }
            dense.extend(long.contains(&to).then_some(to));
            if shape[to] != length {
                break;
            }
        }
        if dense.iter().rev().eq(&long) {
            Layout::C
        } else if dense == long {
            Layout::Fortran
        } else if dense.first() == Some(&(shape.len() - 1)) {
            Layout::Rows
        } else {
            Layout::Strided
        }
    }

    pub(super) fn is_whole_view(&mut self, walks: &[Walk], args: &[Value]) -> bool {
        let (shape, axes) = Axis::of_view(walks, args);
        shape.len() == axes.len()
            && axes.into_iter().enumerate().all(|(along, axis)| {
                self.f.integer(axis.start) == Some(0)
                    && self.unit_step(args[0], along, shape, axis) == Some(along)
                    && self.dim(args[0], along) == shape[along]
            })
    }

    pub(super) fn known_dim(&self, array: Value, axis: usize) -> Option<Value> {
        if let Some(&length) = self.merged_dims.get(&(array, axis)) {
            return Some(length);
        }
        match self.f.expression(array)? {
            (Op::ReadOnly, &[base]) => self.known_dim(base, axis),
            (op, args) => Some(args[op.shape_position()? + axis]),
        }
    }

    /// A load or store goes straight to the base of a view, where fusion and LLVM can see it.
    pub(super) fn access_through_view(
        &mut self,
        op: &Op,
        args: &[Value],
        site: Option<&Site>,
    ) -> Option<Values> {
        let (index, element) = args[1..].split_at(self.f.array_type(args[0]).rank);
        let (base, index) = match self.f.expression(args[0])? {
            (Op::ReadOnly, &[base]) if *op == Op::Load => (base, index.into()),
            (Op::View(walks), operands) => {
                let (base, axes) = (operands[0], Axis::of_view(walks, operands).1);
                let axes = axes.into_iter().enumerate();
                let index = axes.map(|(along, axis)| self.position(base, along, axis, index));
                (base, index.collect::<Values>())
            }
            _ => return None,
        };
        if *op == Op::Load {
            return Some(self.load(base, &index));
        }
        self.store(base, &index, element, site);
        Some(Values::new())
    }

    fn position(&mut self, base: Value, along: usize, axis: Axis, index: &[Value]) -> Value {
        match axis.walk {
            Walk::Fixed => axis.start,
            Walk::Along(to) => {
                let offset = self.binary(Binary::Mul, index[to], axis.step);
                self.binary(Binary::Add, offset, axis.start)
            }
            Walk::Stretched(to) => {
                let length = self.dim(base, along);
                self.binary(Binary::Stretch, index[to], length)
            }
        }
    }

    /// Needs no array where its strides follow from its shape, which leaves a `Map` free to fuse.
    pub(super) fn fold_stride(&mut self, array: Value, axis: usize) -> Option<Value> {
        let is_new = self.f.expression(array)?.0 == &Op::Map;
        let shape = is_new.then(|| self.shape(array))?;
        Some(self.dense_strides(self.f.dtype(array), &shape)[axis])
    }

    pub(super) fn fold_stretch(&mut self, index: Value, length: Value) -> Option<Value> {
        let range = self.f[length].range;
        match self.f.expression(index) {
            // Nothing is read from an axis of length 0.
            _ if range.high <= 1 => Some(self.int(0)),
            _ if range.low > 1 => Some(index),
            // Unless `length` is 1, neither is anything that it was broadcast into.
            Some((Op::Binary(Binary::Stretch), &[index, outer]))
                if self.f.covers(outer, length) =>
            {
                Some(self.binary(Binary::Stretch, index, length))
            }
            _ => None,
        }
    }

    pub(super) fn fold_broadcast(&mut self, n: Value, m: Value) -> Option<Value> {
        let absorbs = |all, part| self.f.integer(part) == Some(1) || self.f.covers(all, part);
        (absorbs(n, m).then_some(n)).or_else(|| absorbs(m, n).then_some(m))
    }
}
