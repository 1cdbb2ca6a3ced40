//! The functions of a C library, with the prototypes that its header declares.

use inkwell::IntPredicate;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::{AnyType, BasicType, BasicTypeEnum};
use inkwell::values::{BasicValueEnum, FunctionValue, IntValue, PointerValue};

use super::{Built, Emitter};
use crate::interface::{BlockId, CFunction, Leaf, LeafType, Library};
use crate::types::{Dtype, Kind};

const X86_64: bool = cfg!(target_arch = "x86_64");

pub fn emit(emitter: &mut Emitter, library: &Library) -> Built<()> {
    emitter.image(&library.image);
    for (function, &table) in library.api.functions.iter().zip(&library.tables) {
        emitter.wrapper(function, table)?;
    }
    let (pointer, void) = (emitter.pointer(), emitter.context.void_type());
    for (inner, &table) in library.api.loops.iter().zip(&library.loops) {
        let status = emitter.context.i32_type();
        let function = emitter.export(&inner.symbol, status.fn_type(&[pointer.into(); 3], false));
        let operands = [function.get_params(), vec![emitter.blocks[table].into()]].concat();
        let call = emitter.call("pycc_c_loop", &operands, |types| {
            status.fn_type(types, false)
        })?;
        (emitter.builder).build_return(Some(&call.try_as_basic_value().unwrap_basic()))?;
    }
    emitter.export(&library.api.last_error, pointer.fn_type(&[], false));
    emitter.forward("pycc_c_last_error", &[])?;

    let frees = library
        .api
        .handles
        .iter()
        .map(|it| (&it.free, "pycc_release_object"));
    for (symbol, runtime) in frees.chain([(&library.api.release, "pycc_release")]) {
        let function = emitter.export(symbol, void.fn_type(&[pointer.into()], false));
        emitter.call(runtime, &function.get_params(), |types| {
            void.fn_type(types, false)
        })?;
        emitter.builder.build_return(None)?;
    }
    Ok(())
}

/// Which inputs are passed on the stack although LLVM would give half of them a register.
///
/// x86-64 has eight registers for floats, and never splits a `double _Complex`.
fn in_memory(inputs: &[Leaf]) -> Vec<bool> {
    let mut free = 8usize;
    let spills = |leaf: &Leaf| {
        let needed = match leaf.ty {
            LeafType::Scalar(Dtype::C128) => 2,
            LeafType::Scalar(Dtype::F32 | Dtype::F64 | Dtype::C64) => 1,
            _ => 0,
        };
        let left = free.checked_sub(needed);
        free = left.unwrap_or(free);
        X86_64 && needed == 2 && left.is_none()
    };
    inputs.iter().map(spills).collect()
}

impl<'c> Emitter<'c> {
    fn wrapper(&self, function: &CFunction, table: BlockId) -> Built<()> {
        let value = self.declare(function);
        let arguments = self.words(function.argument_slots())?;
        let results = self.words(function.result_slots())?;
        let outputs = self.words(function.outputs.len())?;
        let number = self.words(2)?;
        let parameters = value.get_params();
        let (inputs, pointers) = parameters.split_at(function.inputs.len());
        for (leaf, &input) in function.inputs.iter().zip(inputs) {
            self.pass(leaf, input, arguments, number)?;
        }
        for (index, &pointer) in pointers.iter().enumerate() {
            self.builder
                .build_store(self.at(outputs, 8 * index)?, pointer)?;
        }
        let operands = [self.blocks[table], arguments, results, outputs].map(BasicValueEnum::from);
        let int = self.context.i32_type();
        let status = self.call("pycc_c_call", &operands, |types| int.fn_type(types, false))?;
        let status = status.try_as_basic_value().unwrap_basic().into_int_value();
        self.branch_on(status, value, function)?;

        match function.outputs.as_slice() {
            [] if function.plain => self.builder.build_return(None).map(drop),
            [leaf] if function.plain => {
                self.copy_out(leaf, results, number)?;
                let result = self.builder.build_load(self.by_value(leaf), number, "")?;
                self.builder.build_return(Some(&result)).map(drop)
            }
            leaves => {
                for (leaf, pointer) in leaves.iter().zip(pointers) {
                    self.copy_out(leaf, results, pointer.into_pointer_value())?;
                }
                self.builder.build_return(Some(&status)).map(drop)
            }
        }
    }

    fn declare(&self, function: &CFunction) -> FunctionValue<'c> {
        let in_memory = in_memory(&function.inputs);
        let input = |(leaf, &spills)| match spills {
            true => self.pointer().into(),
            false => self.by_value(leaf).into(),
        };
        let mut types = Vec::from_iter(function.inputs.iter().zip(&in_memory).map(input));
        let returned = function.outputs.first().filter(|_| function.plain);
        let ty = match returned {
            Some(leaf) => self.by_value(leaf).fn_type(&types, false),
            None if function.plain => self.context.void_type().fn_type(&types, false),
            None => {
                types.resize(types.len() + function.outputs.len(), self.pointer().into());
                self.context.i32_type().fn_type(&types, false)
            }
        };
        let value = self.export(&function.symbol, ty);
        let id = Attribute::get_named_enum_kind_id;
        for (index, _) in (0..).zip(in_memory).filter(|&(_, spills)| spills) {
            let pair = self.context.f64_type().array_type(2).as_any_type_enum();
            let attribute = self.context.create_type_attribute(id("byval"), pair);
            value.add_attribute(AttributeLoc::Param(index), attribute);
        }
        if let Some(LeafType::Scalar(dtype)) = returned.map(|leaf| &leaf.ty)
            && dtype.size() < 4
        {
            let extend = if dtype.kind() == Kind::Signed {
                "signext"
            } else {
                "zeroext"
            };
            let attribute = self.context.create_enum_attribute(id(extend), 0);
            value.add_attribute(AttributeLoc::Return, attribute);
        }
        value
    }

    /// The type that LLVM passes as C passes this one. An array comes as its struct's address.
    fn by_value(&self, leaf: &Leaf) -> BasicTypeEnum<'c> {
        let (single, double) = (self.context.f32_type(), self.context.f64_type());
        match leaf.ty {
            LeafType::Array(_) | LeafType::Str | LeafType::Handle(_) => self.pointer().into(),
            LeafType::Scalar(Dtype::F32) => single.into(),
            LeafType::Scalar(Dtype::F64) => double.into(),
            // x86-64 packs both halves into one register, like a double.
            LeafType::Scalar(Dtype::C64) if X86_64 => double.into(),
            LeafType::Scalar(Dtype::C64) => single.array_type(2).into(),
            LeafType::Scalar(Dtype::C128) => double.array_type(2).into(),
            LeafType::Scalar(dtype) => self.integer(dtype.size()),
        }
    }

    fn integer(&self, bytes: usize) -> BasicTypeEnum<'c> {
        match bytes {
            1 => self.context.i8_type(),
            2 => self.context.i16_type(),
            4 => self.context.i32_type(),
            _ => self.context.i64_type(),
        }
        .into()
    }

    /// Puts an input in its slots. `spare` has room for a complex number.
    fn pass(
        &self,
        leaf: &Leaf,
        input: BasicValueEnum<'c>,
        arguments: PointerValue<'c>,
        spare: PointerValue<'c>,
    ) -> Built<()> {
        let slot = self.at(arguments, 8 * leaf.slot)?;
        match (&leaf.ty, input) {
            (LeafType::Scalar(dtype), _) if dtype.kind() == Kind::Complex => {
                let source = match input {
                    BasicValueEnum::PointerValue(in_memory) => in_memory,
                    _ => self.builder.build_store(spare, input).map(|_| spare)?,
                };
                let size = dtype.part().size();
                self.copy(size, (source, 0), (slot, 0))?;
                self.copy(size, (source, size), (slot, 8))
            }
            (LeafType::Scalar(Dtype::Bool), BasicValueEnum::IntValue(byte)) => {
                let zero = byte.get_type().const_zero();
                let truth = self
                    .builder
                    .build_int_compare(IntPredicate::NE, byte, zero, "")?;
                let word = self
                    .builder
                    .build_int_z_extend(truth, self.context.i64_type(), "")?;
                self.builder.build_store(slot, word).map(drop)
            }
            _ => self.builder.build_store(slot, input).map(drop),
        }
    }

    /// Returns early if `status` is an error, and otherwise goes on.
    fn branch_on(
        &self,
        status: IntValue<'c>,
        value: FunctionValue<'c>,
        function: &CFunction,
    ) -> Built<()> {
        let [succeeded, failed] = ["", ""].map(|name| self.context.append_basic_block(value, name));
        let zero = status.get_type().const_zero();
        let is_zero = self
            .builder
            .build_int_compare(IntPredicate::EQ, status, zero, "")?;
        self.builder
            .build_conditional_branch(is_zero, succeeded, failed)?;
        self.builder.position_at_end(failed);
        match function.outputs.first() {
            _ if !function.plain => self.builder.build_return(Some(&status)),
            Some(leaf) => self.builder.build_return(Some(&self.no_value(leaf)?)),
            None => self.builder.build_return(None),
        }?;
        self.builder.position_at_end(succeeded);
        Ok(())
    }

    /// What a plain function returns after an error: NaN in every float, or zero.
    fn no_value(&self, leaf: &Leaf) -> Built<BasicValueEnum<'c>> {
        let single = self.context.f32_type().const_float(f64::NAN);
        let double = self.context.f64_type().const_float(f64::NAN);
        Ok(match leaf.ty {
            LeafType::Scalar(Dtype::F32) => single.into(),
            LeafType::Scalar(Dtype::F64) => double.into(),
            LeafType::Scalar(Dtype::C64) if X86_64 => {
                let both = u64::from(f32::NAN.to_bits()) * (1 << 32 | 1);
                let both = self.context.i64_type().const_int(both, false);
                self.builder.build_bit_cast(both, double.get_type(), "")?
            }
            LeafType::Scalar(Dtype::C64) => single.get_type().const_array(&[single; 2]).into(),
            LeafType::Scalar(Dtype::C128) => double.get_type().const_array(&[double; 2]).into(),
            _ => self.by_value(leaf).const_zero(),
        })
    }

    /// Copies a result from its slots to where C wants it.
    fn copy_out(&self, leaf: &Leaf, results: PointerValue<'c>, to: PointerValue<'c>) -> Built<()> {
        let (size, order): (usize, Vec<usize>) = match leaf.ty {
            LeafType::Scalar(dtype) => (dtype.part().size(), (0..dtype.parts()).collect()),
            // The struct has its owner last.
            LeafType::Array(array) => (8, (1..2 + 2 * array.rank).chain([0]).collect()),
            LeafType::Str => (8, vec![1, 2, 0]),
            LeafType::Handle(_) => (8, vec![0]),
        };
        order.iter().enumerate().try_for_each(|(field, slot)| {
            self.copy(size, (results, 8 * (leaf.slot + slot)), (to, size * field))
        })
    }

    /// Copies some bytes from one address and offset to another.
    fn copy(
        &self,
        bytes: usize,
        from: (PointerValue<'c>, usize),
        to: (PointerValue<'c>, usize),
    ) -> Built<()> {
        let value = self
            .builder
            .build_load(self.integer(bytes), self.at(from.0, from.1)?, "")?;
        self.builder
            .build_store(self.at(to.0, to.1)?, value)
            .map(drop)
    }

    fn at(&self, start: PointerValue<'c>, bytes: usize) -> Built<PointerValue<'c>> {
        let offset = self.context.i64_type().const_int(bytes as u64, false);
        // SAFETY: one index into bytes is valid for any pointer.
        unsafe {
            self.builder
                .build_gep(self.context.i8_type(), start, &[offset], "")
        }
    }
}
