//! How values are represented, and the operations that only work out where an array's elements are.
//!
//! A value passes through a merge or a call as its *fields*. Those of an array are its owner, its
//! data, its shape, and whichever strides its layout leaves open.

use inkwell::IntPredicate::{EQ, NE, ULT};
use inkwell::values::InstructionOpcode::{Add, BitCast, Mul, PtrToInt, Sub};

use super::code::{Code, Operand, Type, instruction};
use super::function::Emitter;
use crate::ir::{Axis, Inst, Op, Ty, Value, Walk};
use crate::types::{ArrayType, Dtype, Kind, Layout, MAX_LENGTH};

#[derive(Clone)]
pub struct Array<'c> {
    /// What counts the references to its memory, or null.
    pub owner: Operand<'c>,
    pub data: Operand<'c>,
    pub shape: Vec<Operand<'c>>,
    /// In bytes.
    pub strides: Vec<Operand<'c>>,
}

/// How many of the first axes have strides that do not follow from the shape.
fn open_strides(ty: ArrayType) -> usize {
    match ty.layout {
        Layout::C | Layout::Fortran => 0,
        Layout::Rows => ty.rank.saturating_sub(1),
        Layout::Strided => ty.rank,
    }
}

impl<'c> Code<'c> {
    pub fn fields_of(&self, types: &[Ty]) -> Vec<Type<'c>> {
        let fields = |&ty| match ty {
            Ty::Real(dtype) => vec![self.real(dtype)],
            Ty::Object | Ty::Scratch => vec![self.pointer()],
            Ty::Array(ty) => [
                vec![self.pointer(); 2],
                vec![self.word(); ty.rank + open_strides(ty)],
            ]
            .concat(),
        };
        types.iter().flat_map(fields).collect()
    }

    /// Strides that the layout decides are worked out from the shape, and may be left out.
    pub fn array(
        &self,
        ty: ArrayType,
        [owner, data]: [Operand<'c>; 2],
        shape: &[Operand<'c>],
        strides: &[Operand<'c>],
    ) -> Array<'c> {
        let open = open_strides(ty);
        let mut lengths = shape[open..].to_vec();
        let mut stride = self.int(ty.dtype.size() as i64);
        let mut advance = |length: &mut Operand<'c>| {
            (*length, stride) = (stride, self.binary(Mul, stride, *length))
        };
        match ty.layout {
            Layout::Fortran => lengths.iter_mut().for_each(&mut advance),
            _ => lengths.iter_mut().rev().for_each(&mut advance),
        }
        let (shape, strides) = (shape.to_vec(), [&strides[..open], &lengths].concat());
        Array {
            owner,
            data,
            shape,
            strides,
        }
    }
}

impl<'c> Emitter<'_, 'c> {
    pub fn scalar(&self, value: Value) -> Operand<'c> {
        let (code, dtype) = (self.code, self.f.dtype(value));
        match self.f.bits(value) {
            None => self.scalars[&value],
            Some(_) if self.f[value].ty == Ty::Object => code.null(),
            Some(bits) if dtype == Dtype::Bool => code.boolean(bits != 0),
            Some(bits) => code.cast(
                BitCast,
                code.integer(code.bytes(dtype.size()), bits.into()),
                code.real(dtype),
            ),
        }
    }

    pub fn operands(&self, values: &[Value]) -> Vec<Operand<'c>> {
        values.iter().map(|&value| self.scalar(value)).collect()
    }

    pub fn array(&self, value: Value) -> Array<'c> {
        self.arrays.get(&value).cloned().unwrap_or_else(|| {
            let (code, ty) = (self.code, self.f.array_type(value));
            assert!(self.f.bits(value).is_some(), "{value} is not defined");
            let zeros = vec![code.int(0); ty.rank];
            code.array(ty, [code.null(); 2], &zeros, &zeros)
        })
    }

    pub fn define_array(
        &mut self,
        value: Value,
        memory: [Operand<'c>; 2],
        shape: &[Operand<'c>],
        strides: &[Operand<'c>],
    ) {
        let array = (self.code).array(self.f.array_type(value), memory, shape, strides);
        self.arrays.insert(value, array);
    }

    /// The fields of values that go where these types are expected.
    pub fn fields(&self, values: &[Value], types: &[Ty]) -> Vec<Operand<'c>> {
        let fields = |(&value, &ty): (&Value, &Ty)| {
            let Ty::Array(ty) = ty else {
                return vec![self.scalar(value)];
            };
            let array = self.array(value);
            [
                &[array.owner, array.data],
                &array.shape[..],
                &array.strides[..open_strides(ty)],
            ]
            .concat()
        };
        values.iter().zip(types).flat_map(fields).collect()
    }

    pub fn bind(&mut self, values: &[Value], mut fields: &[Operand<'c>]) {
        for &value in values {
            let own;
            (own, fields) = fields.split_at(self.code.fields_of(&[self.f[value].ty]).len());
            if let Ty::Array(ty) = self.f[value].ty {
                let (shape, strides) = own[2..].split_at(ty.rank);
                self.define_array(value, [own[0], own[1]], shape, strides);
            } else {
                self.scalars.insert(value, own[0]);
            }
        }
    }

    /// What the runtime takes for these values: 8 bytes for each number, and every stride.
    pub fn slots(&self, values: &[Value]) -> Vec<Operand<'c>> {
        let code = self.code;
        let slots = |&value: &Value| match self.f[value].ty {
            Ty::Real(dtype) if dtype.kind() == Kind::Float => {
                let bits = code.cast(BitCast, self.scalar(value), code.bytes(dtype.size()));
                vec![code.resize(bits, code.word(), false)]
            }
            Ty::Real(dtype) => vec![code.resize(
                self.scalar(value),
                code.word(),
                dtype.kind() == Kind::Signed,
            )],
            Ty::Object => vec![code.cast(PtrToInt, self.scalar(value), code.word())],
            Ty::Array(_) | Ty::Scratch => {
                let array = self.array(value);
                [vec![array.owner, array.data], array.shape, array.strides].concat()
            }
        };
        values.iter().flat_map(slots).collect()
    }

    pub fn write_slots(&self, address: Operand<'c>, slots: &[Operand<'c>]) {
        for (position, &slot) in slots.iter().enumerate() {
            self.code.store(self.code.slot(address, position), slot);
        }
    }

    pub fn read_slots(&mut self, address: Operand<'c>, values: &[Value]) {
        let (code, mut positions) = (self.code, 0..);
        let mut next = |ty| code.load(ty, code.slot(address, positions.next().unwrap_or(0)));
        for &value in values {
            if self.f[value].ty == Ty::Object {
                self.bind(&[value], &[next(code.pointer())]);
                continue;
            }
            let Ty::Array(ty) = self.f[value].ty else {
                let dtype = self.f.dtype(value);
                self.bind(
                    &[value],
                    &[code.in_register(next(code.stored(dtype)), dtype)],
                );
                continue;
            };
            let memory = [next(code.pointer()), next(code.pointer())];
            let numbers: Vec<_> = (0..2 * ty.rank).map(|_| next(code.word())).collect();
            let (shape, strides) = numbers.split_at(ty.rank);
            let lengths = (code.context)
                .metadata_node(&[code.int(0).into(), code.int(MAX_LENGTH + 1).into()]);
            shape
                .iter()
                .for_each(|&length| code.annotate(instruction(length), "range", lengths));
            self.define_array(value, memory, shape, strides);
        }
    }

    pub fn geometry(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        let (base, result) = (self.array(data.args[0]), data.results[0]);
        match &data.op {
            Op::Dim(axis) => self.bind(&[result], &[base.shape[*axis]]),
            Op::Stride(axis) => self.bind(&[result], &[base.strides[*axis]]),
            Op::View(walks) => {
                let (shape, axes) = Axis::of_view(walks, &data.args);
                self.view(result, &base, shape, &axes);
            }
            Op::Reinterpret => {
                let operands = self.operands(&data.args[1..]);
                let (shape, rest) = operands.split_at(operands.len() / 2);
                let start = code.offset(base.data, rest[shape.len()]);
                self.define_array(result, [base.owner, start], shape, rest);
            }
            Op::Conflicts { elementwise } => {
                self.bind(
                    &[result],
                    &[self.conflicts(data.args[0], data.args[1], *elementwise)],
                );
            }
            _ => drop(self.arrays.insert(result, base)),
        }
    }

    fn view(&mut self, result: Value, base: &Array<'c>, shape: &[Value], axes: &[Axis]) {
        let code = self.code;
        let (mut data, mut strides) = (base.data, vec![code.int(0); shape.len()]);
        for ((axis, &length), &stride) in axes.iter().zip(&base.shape).zip(&base.strides) {
            if self.f.integer(axis.start) != Some(0) {
                data = code.offset(data, code.binary(Mul, self.scalar(axis.start), stride));
            }
            let (to, step) = match axis.walk {
                Walk::Fixed => continue,
                Walk::Along(to) => (to, code.binary(Mul, self.scalar(axis.step), stride)),
                Walk::Stretched(to) => (
                    to,
                    code.select(code.compare_with(EQ, length, 1), code.int(0), stride),
                ),
            };
            strides[to] = code.binary(Add, strides[to], step);
        }
        self.define_array(result, [base.owner, data], &self.operands(shape), &strides);
    }

    /// The first byte of an array, and the one after its last.
    fn extent(&self, value: Value) -> [Operand<'c>; 2] {
        let (code, array) = (self.code, self.array(value));
        let mut ends = [code.int(0), code.int(self.f.dtype(value).size() as i64)];
        for (&length, &stride) in array.shape.iter().zip(&array.strides) {
            let span = code.binary(Mul, code.binary(Sub, length, code.int(1)), stride);
            for (end, side) in ends.iter_mut().zip(["smin", "smax"]) {
                *end = code.binary(Add, *end, code.intrinsic(side, &[span, code.int(0)]));
            }
        }
        ends.map(|end| code.offset(array.data, end))
    }

    fn conflicts(&self, target: Value, source: Value, elementwise: bool) -> Operand<'c> {
        let code = self.code;
        let ([low, high], [start, end]) = (self.extent(target), self.extent(source));
        let overlap = code.and(code.compare(ULT, low, end), code.compare(ULT, start, high));
        if !elementwise || self.f.dtype(target).size() != self.f.dtype(source).size() {
            return overlap;
        }
        let (a, b) = (self.array(target), self.array(source));
        let pairs = a.strides.iter().zip(&b.strides);
        let differs = pairs.fold(code.compare(NE, a.data, b.data), |any, (&a, &b)| {
            code.or(any, code.compare(NE, a, b))
        });
        code.and(overlap, differs)
    }
}
