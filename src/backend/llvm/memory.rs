//! Making, reading, writing and releasing the memory of arrays.

use inkwell::GlobalVisibility;
use inkwell::IntPredicate::{EQ, NE, ULT};
use inkwell::module::Linkage;
use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::{Add, Mul};
use inkwell::values::InstructionValue;

use super::code::{Code, Operand, Type, instruction};
use super::function::Emitter;
use super::support::block_sum_name;
use super::unit::variable_symbol;
use crate::ir::{Global, Inst, Op, Ty, Value};
use crate::types::Dtype;

/// The runtime puts the owner of an allocation this many bytes before its data.
const HEADER: i64 = 64;

/// The slots of a scratch record: its data, and one more than the bytes that it has room for.
const SCRATCH_DATA: usize = 0;
const SCRATCH_LIMIT: usize = 1;

impl<'c> Code<'c> {
    /// The type of a real number in memory.
    pub fn stored(&self, dtype: Dtype) -> Type<'c> {
        match dtype {
            Dtype::Bool => self.bytes(1),
            _ => self.real(dtype),
        }
    }

    /// Any byte but zero is true, as it is for NumPy.
    pub fn in_register(&self, stored: Operand<'c>, dtype: Dtype) -> Operand<'c> {
        match dtype {
            Dtype::Bool => self.compare_with(NE, stored, 0),
            _ => stored,
        }
    }

    pub fn in_memory(&self, number: Operand<'c>, dtype: Dtype) -> Operand<'c> {
        match dtype {
            Dtype::Bool => self.resize(number, self.bytes(1), false),
            _ => number,
        }
    }

    /// Each unit that uses a name defines it, and the linker keeps one.
    fn thread_local(&self, name: &str, size: u32) -> Operand<'c> {
        let (name, ty) = (format!("module.{name}"), self.bytes(1).array_type(size));
        let global = self.module.get_global(&name).unwrap_or_else(|| {
            let global = self.module.add_global(ty, None, &name);
            global.set_initializer(&ty.const_zero());
            global.set_linkage(Linkage::WeakODR);
            global.set_visibility(GlobalVisibility::Hidden);
            global.set_thread_local(true);
            global.set_alignment(16);
            global
        });
        self.intrinsic("threadlocal.address", &[global.as_pointer_value().into()])
    }

    /// Tells LLVM, through its "types", that accesses of different classes cannot overlap.
    pub fn classify(&self, access: InstructionValue<'c>, class: &str) {
        let (context, zero) = (self.context, self.int(0).into());
        let named = |name: &str| context.metadata_string(name).into();
        let root = context.metadata_node(&[named("memory")]);
        let ty = context
            .metadata_node(&[named(class), root.into(), zero])
            .into();
        self.annotate(access, "tbaa", context.metadata_node(&[ty, ty, zero]));
    }

    pub fn owner_of(&self, data: Operand<'c>) -> Operand<'c> {
        self.offset(data, self.int(-HEADER))
    }
}

impl<'c> Emitter<'_, 'c> {
    pub fn memory(&mut self, inst: Inst) {
        let (f, code, data) = (self.f, self.code, &self.f[inst]);
        let (args, results) = (&data.args[..], &data.results[..]);
        match &data.op {
            Op::Load => {
                let part = f.dtype(results[0]);
                let parts = self.addresses(args).into_iter().map(|address| {
                    let stored = code.load(code.stored(part), address);
                    self.describe_access(instruction(stored), args[0]);
                    if (self.kernel.as_ref()).is_some_and(|it| it.volatile_loads.contains(&inst)) {
                        instruction(stored)
                            .set_volatile(true)
                            .expect("it is a load");
                    }
                    code.in_register(stored, part)
                });
                self.bind(results, &parts.collect::<Vec<_>>());
            }
            Op::Store => {
                let (place, element) = args.split_at(1 + f.array_type(args[0]).rank);
                for (address, &part) in self.addresses(place).into_iter().zip(element) {
                    let stored = code.in_memory(self.scalar(part), f.dtype(part));
                    self.describe_access(code.store(address, stored), args[0]);
                }
            }
            Op::BlockSum => {
                let name = block_sum_name(f, inst);
                let sum = code.call(&name, &[self.array(args[0]).data, self.scalar(args[1])]);
                self.bind(results, &code.unpack(sum));
            }
            Op::Runtime(routine) => {
                let records = args.iter().map(|&array| {
                    let slots = self.slots(&[array]);
                    let record = code.local_slots(slots.len() - 1);
                    self.write_slots(record, &slots[1..]);
                    record
                });
                let records = Vec::from_iter(records);
                let status = if f[inst].op.needs_numerics() {
                    let operands = code.local_slots(4);
                    self.write_slots(operands, &records);
                    code.call(
                        "pycc_call_with_room",
                        &[code.function_address(routine), operands],
                    )
                } else {
                    code.call(routine, &records)
                };
                self.require(inst, code.compare_with(EQ, status, 0), &[]);
            }
            Op::Clock => self.bind(results, &[code.call("pycc_clock", &self.slots(args))]),
            Op::Entropy => {
                let bits = code.local_slots(1);
                code.store(bits, code.int(0));
                code.run("getentropy", &[bits, code.int(8)]);
                self.bind(results, &[code.load(code.word(), bits)]);
            }
            Op::Global(variable) => self.global(*variable, results[0]),
            Op::SetGlobal(variable) => {
                let fields = self.fields(args, &[self.translation.variables[*variable]]);
                if f[args[0]].ty.is_array() {
                    code.run("pycc_keep", &fields[..1]);
                }
                self.write_slots(self.variable(*variable), &fields);
            }
            Op::Scratch => {
                let record = code.local_slots(2);
                self.write_slots(record, &[code.null(), code.int(0)]);
                self.bind(results, &[record]);
            }
            Op::Retain if f[args[0]].ty == Ty::Object && self.shares_objects => {
                self.count("pycc_retain_object", self.scalar(args[0]));
            }
            op @ (Op::Retain | Op::Release)
                if f[args[0]].ty == Ty::Object && !self.shares_objects =>
            {
                code.count_object(self.scalar(args[0]), if *op == Op::Retain { 1 } else { -1 });
            }
            Op::Retain => self.count("pycc_retain", self.array(args[0]).owner),
            Op::Release => self.release(args[0]),
            _ => self.new_array(inst),
        }
    }

    /// The address of each part of an element. `place` is the array, then the index.
    pub fn addresses(&self, place: &[Value]) -> Vec<Operand<'c>> {
        let (code, array, dtype) = (self.code, self.array(place[0]), self.f.dtype(place[0]));
        let (part, mut address) = (code.stored(dtype.part()), array.data);
        for (&position, &stride) in place[1..].iter().zip(&array.strides) {
            let position = self.scalar(position);
            address = match stride == code.int(dtype.size() as i64) {
                true => code.step(
                    address,
                    part.array_type(dtype.parts() as u32).into(),
                    position,
                ),
                false => code.step(address, code.bytes(1), code.exact(Mul, position, stride)),
            };
        }
        let imaginary = (dtype.parts() == 2).then(|| code.step(address, part, code.int(1)));
        [address].into_iter().chain(imaginary).collect()
    }

    fn describe_access(&self, access: InstructionValue<'c>, array: Value) {
        let code = self.code;
        if let Some(class) = self.alias_classes.get(&array) {
            code.classify(access, &class.to_string());
        }
        if self.is_independent {
            code.annotate(access, "llvm.access.group", code.metadata("accesses"));
        }
    }

    fn variable(&self, variable: Global) -> Operand<'c> {
        (self.code).address_of(&variable_symbol(self.translation.name, variable))
    }

    fn global(&mut self, variable: Global, result: Value) {
        let (code, ty) = (self.code, self.f[result].ty);
        let types = code.fields_of(&[ty]).into_iter().enumerate();
        let mut fields: Vec<_> = (types
            .map(|(position, ty)| code.load(ty, code.slot(self.variable(variable), position))))
        .collect();
        // A table lasts as long as the module, so nothing counts references to it.
        if ty.is_array() {
            fields[0] = code.null();
        }
        self.bind(&[result], &fields);
    }

    fn count(&self, change: &str, owner: Operand<'c>) {
        if owner != self.code.null() {
            self.code.run(change, &[owner]);
        }
    }

    pub fn release(&self, value: Value) {
        let code = self.code;
        let owner = match self.f[value].ty {
            Ty::Object => return self.count("pycc_release_object", self.scalar(value)),
            Ty::Scratch => {
                let data = code.load(code.pointer(), code.slot(self.scalar(value), SCRATCH_DATA));
                code.select(
                    code.compare(EQ, data, code.null()),
                    data,
                    code.owner_of(data),
                )
            }
            _ => self.array(value).owner,
        };
        self.count("pycc_release", owner);
    }

    fn new_array(&mut self, inst: Inst) {
        let (code, data) = (self.code, &self.f[inst]);
        let (result, ty) = (data.results[0], self.f.array_type(data.results[0]));
        let (shape, bytes) = (
            self.operands(&data.args[..ty.rank]),
            self.size(ty.dtype, &data.args[..ty.rank]),
        );
        let size = || {
            let known = bytes.into_int_value().get_zero_extended_constant();
            known.expect("the shape is constant") as u32
        };
        let start = match &data.op {
            Op::Table(contents) => self.table(contents),
            Op::ThreadLocal(name) => code.thread_local(name, size()),
            Op::Stack { .. } => code.local(
                code.bytes(1).array_type(size()).into(),
                if size() < 256 { 16 } else { 64 },
            ),
            Op::Reuse { .. } => self.reuse(inst, data.args[ty.rank], bytes),
            op => {
                let start = self.allocate(inst, bytes, *op == Op::Alloc { zeroed: true });
                return self.define_array(result, [code.owner_of(start), start], &shape, &[]);
            }
        };
        if let Op::Stack { zeroed: true } | Op::Reuse { zeroed: true } = data.op {
            code.clear(start, bytes);
        }
        self.define_array(result, [code.null(), start], &shape, &[]);
    }

    /// In bytes, or -1 if that is too many to count.
    fn size(&self, dtype: Dtype, shape: &[Value]) -> Operand<'c> {
        let code = self.code;
        let (mut bytes, mut most) = (code.int(dtype.size() as i64), dtype.size() as i128);
        for &length in shape {
            most = most.saturating_mul(self.f[length].range.magnitude());
            bytes = if most <= i64::MAX.into() {
                code.binary(Mul, bytes, self.scalar(length))
            } else {
                let product = code
                    .unpack(code.intrinsic("umul.with.overflow", &[bytes, self.scalar(length)]));
                code.select(product[1], code.int(-1), product[0])
            };
        }
        bytes
    }

    fn allocate(&mut self, inst: Inst, bytes: Operand<'c>, zeroed: bool) -> Operand<'c> {
        let code = self.code;
        let start = code.call("pycc_allocate", &[bytes, code.int32(zeroed.into())]);
        self.require(inst, code.compare(NE, start, code.null()), &[]);
        start
    }

    fn reuse(&mut self, inst: Inst, scratch: Value, bytes: Operand<'c>) -> Operand<'c> {
        let (code, record) = (self.code, self.scalar(scratch));
        let [data, limit] = [SCRATCH_DATA, SCRATCH_LIMIT].map(|slot| code.slot(record, slot));
        let [ready, grow] = [code.block(), code.block()];
        code.expect(
            code.compare(ULT, bytes, code.load(code.word(), limit)),
            [ready, grow],
        );
        code.enter(grow);
        self.release(scratch);
        self.write_slots(record, &[code.null(), code.int(0)]);
        code.store(data, self.allocate(inst, bytes, false));
        code.store(limit, code.binary(Add, bytes, code.int(1)));
        code.jump(ready);
        code.enter(ready);
        code.load(code.pointer(), data)
    }

    fn table(&self, bytes: &[u8]) -> Operand<'c> {
        let contents = self.code.context.const_string(bytes, false);
        let global = self
            .code
            .module
            .add_global(contents.get_type(), None, ".table");
        global.set_initializer(&contents);
        global.set_linkage(Linkage::Private);
        global.set_constant(true);
        global.set_alignment(16);
        global.as_pointer_value().into()
    }
}
