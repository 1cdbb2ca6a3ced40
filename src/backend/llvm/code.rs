//! LLVM's instructions, on values of any type.
//!
//! inkwell tells integers, floats and pointers apart in Rust's types, and makes every instruction a
//! `Result`. Here the IR's verifier has done the first, and the second fails only for a builder
//! that has no position.

use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::debug_info::DILocation;
use inkwell::intrinsics::Intrinsic;
use inkwell::llvm_sys::core::{
    LLVMBuildFreeze, LLVMGetCurrentDebugLocation2, LLVMSetCurrentDebugLocation2,
};
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, StructType};
use inkwell::values::{
    AsValueRef, BasicValue, CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue,
    MetadataValue, PhiValue,
};
use inkwell::{AddressSpace, FloatPredicate, IntPredicate};

use crate::types::Dtype;

pub type Operand<'c> = inkwell::values::BasicValueEnum<'c>;
pub type Type<'c> = BasicTypeEnum<'c>;

pub struct Code<'c> {
    pub context: &'c Context,
    pub module: Module<'c>,
    builder: Builder<'c>,
}

fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder has a position, and the operands have their types")
}

impl<'c> Code<'c> {
    pub fn new(context: &'c Context, module: Module<'c>) -> Self {
        let builder = context.create_builder();
        Self {
            context,
            module,
            builder,
        }
    }

    pub fn pointer(&self) -> Type<'c> {
        self.context.ptr_type(AddressSpace::default()).into()
    }

    pub fn word(&self) -> Type<'c> {
        self.context.i64_type().into()
    }

    /// The integer type with this many bytes.
    pub fn bytes(&self, count: usize) -> Type<'c> {
        match count {
            1 => self.context.i8_type().into(),
            2 => self.context.i16_type().into(),
            4 => self.context.i32_type().into(),
            8 => self.word(),
            _ => self.context.i128_type().into(),
        }
    }

    /// The type of a real number in a register.
    pub fn real(&self, dtype: Dtype) -> Type<'c> {
        match dtype {
            Dtype::Bool => self.context.bool_type().into(),
            Dtype::F32 => self.context.f32_type().into(),
            Dtype::F64 => self.context.f64_type().into(),
            _ => self.bytes(dtype.size()),
        }
    }

    pub fn record(&self, fields: &[Type<'c>]) -> StructType<'c> {
        self.context.struct_type(fields, false)
    }

    pub fn integer(&self, ty: Type<'c>, value: i128) -> Operand<'c> {
        let words = [value as u64, (value >> 64) as u64];
        (ty.into_int_type().const_int_arbitrary_precision(&words)).into()
    }

    pub fn int(&self, value: i64) -> Operand<'c> {
        self.integer(self.word(), value.into())
    }

    pub fn int32(&self, value: usize) -> Operand<'c> {
        self.integer(self.bytes(4), value as i128)
    }

    pub fn boolean(&self, truth: bool) -> Operand<'c> {
        self.integer(self.real(Dtype::Bool), truth.into())
    }

    /// A constant of the same integer type as `model`.
    pub fn like(&self, model: Operand<'c>, value: i128) -> Operand<'c> {
        self.integer(model.get_type(), value)
    }

    pub fn null(&self) -> Operand<'c> {
        self.pointer().const_zero()
    }

    pub fn binary(&self, op: InstructionOpcode, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        built(self.builder.build_binop(op, a, b, ""))
    }

    /// Signed arithmetic that does not overflow.
    pub fn exact(&self, op: InstructionOpcode, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        let result = self.binary(op, a, b);
        if let Some(instruction) = result.as_instruction_value() {
            (instruction.set_no_signed_wrap_flag(true)).expect("it adds, subtracts or multiplies");
        }
        result
    }

    pub fn negate(&self, a: Operand<'c>) -> Operand<'c> {
        match a {
            Operand::FloatValue(a) => built(self.builder.build_float_neg(a, "")).into(),
            _ => self.binary(InstructionOpcode::Sub, self.like(a, 0), a),
        }
    }

    pub fn not(&self, a: Operand<'c>) -> Operand<'c> {
        self.binary(InstructionOpcode::Xor, a, self.boolean(true))
    }

    /// `b` may be poison where `a` is false.
    pub fn and(&self, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        self.select(a, b, self.boolean(false))
    }

    /// `b` may be poison where `a` is true.
    pub fn or(&self, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        self.select(a, self.boolean(true), b)
    }

    pub fn compare(&self, test: IntPredicate, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        let builder = &self.builder;
        built(match (a, b) {
            (Operand::PointerValue(a), Operand::PointerValue(b)) => {
                builder.build_int_compare(test, a, b, "")
            }
            _ => builder.build_int_compare(test, a.into_int_value(), b.into_int_value(), ""),
        })
        .into()
    }

    pub fn compare_with(&self, test: IntPredicate, a: Operand<'c>, b: i128) -> Operand<'c> {
        self.compare(test, a, self.like(a, b))
    }

    pub fn compare_floats(
        &self,
        test: FloatPredicate,
        a: Operand<'c>,
        b: Operand<'c>,
    ) -> Operand<'c> {
        built((self.builder).build_float_compare(
            test,
            a.into_float_value(),
            b.into_float_value(),
            "",
        ))
        .into()
    }

    pub fn select(&self, condition: Operand<'c>, a: Operand<'c>, b: Operand<'c>) -> Operand<'c> {
        built(
            self.builder
                .build_select(condition.into_int_value(), a, b, ""),
        )
    }

    pub fn cast(&self, op: InstructionOpcode, a: Operand<'c>, to: Type<'c>) -> Operand<'c> {
        built(self.builder.build_cast(op, a, to, ""))
    }

    /// Extends or truncates an integer.
    pub fn resize(&self, a: Operand<'c>, to: Type<'c>, signed: bool) -> Operand<'c> {
        built((self.builder).build_int_cast_sign_flag(
            a.into_int_value(),
            to.into_int_type(),
            signed,
            "",
        ))
        .into()
    }

    /// Some number, where `a` is poison.
    pub fn freeze(&self, a: Operand<'c>) -> Operand<'c> {
        // SAFETY: the builder has a position, and the result has the type of `a`.
        unsafe {
            Operand::new(LLVMBuildFreeze(
                self.builder.as_mut_ptr(),
                a.as_value_ref(),
                c"".as_ptr(),
            ))
        }
    }

    /// Moves a pointer by some items, within its allocation.
    pub fn step(&self, pointer: Operand<'c>, item: Type<'c>, count: Operand<'c>) -> Operand<'c> {
        let (pointer, count) = (pointer.into_pointer_value(), count.into_int_value());
        // SAFETY: one index suits any type of item.
        built(unsafe {
            self.builder
                .build_in_bounds_gep(item, pointer, &[count], "")
        })
        .into()
    }

    /// Moves a pointer by some bytes, to anywhere: an empty view may start outside its base.
    pub fn offset(&self, pointer: Operand<'c>, bytes: Operand<'c>) -> Operand<'c> {
        let (pointer, bytes) = (pointer.into_pointer_value(), bytes.into_int_value());
        // SAFETY: one index suits any type of item.
        built(unsafe { self.builder.build_gep(self.bytes(1), pointer, &[bytes], "") }).into()
    }

    /// The address of one of a row of 8-byte slots.
    pub fn slot(&self, slots: Operand<'c>, position: usize) -> Operand<'c> {
        self.step(slots, self.word(), self.int(position as i64))
    }

    /// The address of data that the module has already.
    pub fn address_of(&self, symbol: &str) -> Operand<'c> {
        let global = self.module.get_global(symbol).expect("it is declared");
        global.as_pointer_value().into()
    }

    pub fn function_address(&self, name: &str) -> Operand<'c> {
        let function = self.module.get_function(name).expect("it is declared");
        function.as_global_value().as_pointer_value().into()
    }

    pub fn load(&self, ty: Type<'c>, address: Operand<'c>) -> Operand<'c> {
        built(
            self.builder
                .build_load(ty, address.into_pointer_value(), ""),
        )
    }

    pub fn store(&self, address: Operand<'c>, value: Operand<'c>) -> InstructionValue<'c> {
        built(
            self.builder
                .build_store(address.into_pointer_value(), value),
        )
    }

    pub fn clear(&self, address: Operand<'c>, bytes: Operand<'c>) {
        let zero = self.context.i8_type().const_zero();
        built((self.builder).build_memset(
            address.into_pointer_value(),
            1,
            zero,
            bytes.into_int_value(),
        ));
    }

    /// Memory in the frame of the function that is being built.
    pub fn local(&self, ty: Type<'c>, alignment: u32) -> Operand<'c> {
        let here = self.here();
        let entry = (here
            .get_parent()
            .and_then(FunctionValue::get_first_basic_block))
        .unwrap_or(here);
        // SAFETY: the builder is alive. Going before an instruction would take on its location.
        let location = unsafe { LLVMGetCurrentDebugLocation2(self.builder.as_mut_ptr()) };
        match entry.get_first_instruction() {
            Some(first) => self.builder.position_before(&first),
            None => self.enter(entry),
        }
        let address = Operand::from(built(self.builder.build_alloca(ty, "")));
        (instruction(address).set_alignment(alignment)).expect("it is a power of two");
        self.enter(here);
        // SAFETY: it is the builder's own location, or null for none.
        unsafe { LLVMSetCurrentDebugLocation2(self.builder.as_mut_ptr(), location) };
        address
    }

    pub fn local_slots(&self, count: usize) -> Operand<'c> {
        self.local(self.word().array_type(count as u32).into(), 8)
    }

    pub fn call_function(
        &self,
        function: FunctionValue<'c>,
        args: &[Operand<'c>],
    ) -> CallSiteValue<'c> {
        let args: Vec<_> = args.iter().map(|&arg| arg.into()).collect();
        let call = built(self.builder.build_call(function, &args, ""));
        call.set_call_convention(function.get_call_conventions());
        call
    }

    /// Calls a function that the module has already.
    pub fn run(&self, name: &str, args: &[Operand<'c>]) -> CallSiteValue<'c> {
        self.call_function(
            self.module.get_function(name).expect("it is declared"),
            args,
        )
    }

    pub fn call(&self, name: &str, args: &[Operand<'c>]) -> Operand<'c> {
        self.run(name, args).try_as_basic_value().unwrap_basic()
    }

    /// Calls an intrinsic of LLVM's that is overloaded on its first operand.
    pub fn intrinsic(&self, name: &str, args: &[Operand<'c>]) -> Operand<'c> {
        self.overloaded(name, args[0].get_type(), args)
    }

    pub fn overloaded(&self, name: &str, ty: Type<'c>, args: &[Operand<'c>]) -> Operand<'c> {
        let function = Intrinsic::find(&format!("llvm.{name}"))
            .and_then(|intrinsic| intrinsic.get_declaration(&self.module, &[ty]))
            .expect("LLVM has this intrinsic");
        (self.call_function(function, args).try_as_basic_value()).unwrap_basic()
    }

    pub fn pack(&self, fields: &[Operand<'c>]) -> Operand<'c> {
        let types: Vec<_> = fields.iter().map(Operand::get_type).collect();
        let insert = |record, (position, &field): (usize, &Operand<'c>)| {
            built(
                self.builder
                    .build_insert_value(record, field, position as u32, ""),
            )
            .into_struct_value()
        };
        (fields
            .iter()
            .enumerate()
            .fold(self.record(&types).get_poison(), insert))
        .into()
    }

    /// The fields of a record, or else the value itself.
    pub fn unpack(&self, value: Operand<'c>) -> Vec<Operand<'c>> {
        let Operand::StructValue(record) = value else {
            return vec![value];
        };
        let positions = 0..record.get_type().count_fields();
        (positions.map(|position| built(self.builder.build_extract_value(record, position, ""))))
            .collect()
    }

    pub fn annotate(&self, instruction: InstructionValue<'c>, kind: &str, node: MetadataValue<'c>) {
        (instruction.set_metadata(node, self.context.get_kind_id(kind))).expect("it is a node");
    }

    /// The first node of the module's metadata with this name.
    pub fn metadata(&self, name: &str) -> MetadataValue<'c> {
        self.module.get_global_metadata(name)[0]
    }

    /// Says which line the instructions that follow stand for.
    pub fn locate(&self, location: Option<DILocation<'c>>) {
        match location {
            Some(location) => self.builder.set_current_debug_location(location),
            None => self.builder.unset_current_debug_location(),
        }
    }

    pub fn location(&self) -> Option<DILocation<'c>> {
        self.builder.get_current_debug_location()
    }

    pub fn here(&self) -> BasicBlock<'c> {
        self.builder
            .get_insert_block()
            .expect("the builder has a position")
    }

    /// A new block of the function that is being built.
    pub fn block(&self) -> BasicBlock<'c> {
        let function = self.here().get_parent().expect("a block is in a function");
        self.context.append_basic_block(function, "")
    }

    pub fn enter(&self, block: BasicBlock<'c>) {
        self.builder.position_at_end(block);
    }

    pub fn jump(&self, to: BasicBlock<'c>) -> InstructionValue<'c> {
        built(self.builder.build_unconditional_branch(to))
    }

    pub fn branch(
        &self,
        condition: Operand<'c>,
        [yes, no]: [BasicBlock<'c>; 2],
    ) -> InstructionValue<'c> {
        built(
            self.builder
                .build_conditional_branch(condition.into_int_value(), yes, no),
        )
    }

    /// Branches on a condition that hardly ever fails.
    pub fn expect(&self, condition: Operand<'c>, targets: [BasicBlock<'c>; 2]) {
        let branch = self.branch(condition, targets);
        self.annotate(branch, "prof", self.metadata("likely"));
        // The parts of an `or` need not be predictable, so LLVM must not branch on each.
        if (condition.as_instruction_value())
            .is_some_and(|it| it.get_opcode() == InstructionOpcode::Select)
        {
            self.annotate(branch, "unpredictable", self.context.metadata_node(&[]));
        }
    }

    pub fn finish(&self, result: Operand<'c>) {
        built(self.builder.build_return(Some(&result)));
    }

    pub fn finish_void(&self) {
        built(self.builder.build_return(None));
    }

    pub fn unreachable(&self) {
        built(self.builder.build_unreachable());
    }

    /// A new block that takes values.
    pub fn label(&self, types: &[Type<'c>]) -> Label<'c> {
        let (here, block) = (self.here(), self.block());
        self.enter(block);
        let phis = (types
            .iter()
            .map(|&ty| built(self.builder.build_phi(ty, ""))))
        .collect();
        self.enter(here);
        Label { block, phis }
    }

    /// Gives a label the values that it has when control comes from here.
    pub fn pass(&self, to: &Label<'c>, values: &[Operand<'c>]) -> BasicBlock<'c> {
        for (phi, value) in to.phis.iter().zip(values) {
            // An array that is never read has a null pointer, of no address space in particular.
            let zero =
                (*value == self.null()).then(|| phi.as_basic_value().get_type().const_zero());
            phi.add_incoming(&[(&zero.unwrap_or(*value), self.here())]);
        }
        to.block
    }

    pub fn pass_zeros(&self, to: &Label<'c>) -> BasicBlock<'c> {
        let zero = |phi: &PhiValue<'c>| phi.as_basic_value().get_type().const_zero();
        self.pass(to, &Vec::from_iter(to.phis.iter().map(zero)))
    }

    pub fn arrive(&self, at: &Label<'c>) -> Vec<Operand<'c>> {
        self.enter(at.block);
        at.phis.iter().map(|phi| phi.as_basic_value()).collect()
    }
}

#[derive(Clone)]
pub struct Label<'c> {
    block: BasicBlock<'c>,
    phis: Vec<PhiValue<'c>>,
}

/// The instruction that gives a value which cannot be a constant.
pub fn instruction(value: Operand<'_>) -> InstructionValue<'_> {
    value.as_instruction_value().expect("it is an instruction")
}
