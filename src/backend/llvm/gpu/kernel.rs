//! A kernel's arguments, its memory, and the operations that only a GPU has.

use inkwell::module::Linkage;
use inkwell::types::BasicType;
use inkwell::values::ArrayValue;
use inkwell::{AddressSpace, basic_block::BasicBlock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Gpu;
use super::sidings::Siding;
use crate::backend::llvm::code::{Code, Label, Operand, Type};
use crate::backend::llvm::function::Emitter;
use crate::backend::llvm::unit::Translation;
use crate::ir::{Aliases, DeviceOp, Inst, Op, Ty, Value};
use crate::lower::{Convoy, Space, lasting_loads};
use crate::types::{Dtype, Kind};

/// What the emitter of a kernel keeps.
pub struct Kernel<'c> {
    pub(super) gpu: Gpu,
    aliases: Aliases,
    pub(super) exit: BasicBlock<'c>,
    /// The address of a flag: whether this work item has not failed.
    pub(super) is_alive: Operand<'c>,
    /// Where a failure goes, inside a stretch. See [`super::failure`].
    pub(super) escape: Option<Label<'c>>,
    pub(super) convoy: Convoy,
    pub volatile_loads: FxHashSet<Inst>,
    pub(super) sidings: FxHashMap<Inst, Siding<'c>>,
}

impl<'a, 'c> Emitter<'a, 'c> {
    pub(super) fn emit_kernel(translation: &'a Translation<'a>, code: &'a Code<'c>, gpu: Gpu) {
        let (f, function) = (
            translation.entry(),
            translation.function(code, translation.unit.entry),
        );
        let mut emitter = Self::start(translation, code, None, f, function);
        let (is_alive, exit) = (code.local(code.real(Dtype::Bool), 1), code.label(&[]));
        code.store(is_alive, code.boolean(true));
        let convoy = Convoy::new(f);
        if !convoy.votes.is_empty() {
            code.run("gpu.open_votes", &[]);
        }
        emitter.kernel = Some(Kernel {
            gpu,
            aliases: Aliases::new(f),
            exit: code.pass(&exit, &[]),
            is_alive,
            escape: convoy.steering.is_empty().then(|| exit.clone()),
            volatile_loads: match gpu.may_loop_over_groups() {
                true => lasting_loads(f, &convoy.forks),
                false => FxHashSet::default(),
            },
            convoy,
            sidings: FxHashMap::default(),
        });
        emitter.lay_sidings();
        emitter.read_arguments(&function.get_params()[1..]);
        emitter.region(f.body, None);
        code.arrive(&exit);
        code.finish_void();
    }

    pub(super) fn kernel(&self) -> &Kernel<'c> {
        self.kernel.as_ref().expect("this is a kernel")
    }

    pub(super) fn kernel_mut(&mut self) -> &mut Kernel<'c> {
        self.kernel.as_mut().expect("this is a kernel")
    }

    fn read_arguments(&mut self, mut arguments: &[Operand<'c>]) {
        let (f, code) = (self.f, self.code);
        for &param in f.params() {
            let own;
            (own, arguments) = arguments.split_at(f[param].ty.slots());
            if let Ty::Array(ty) = f[param].ty {
                let (shape, strides) = own[2..].split_at(ty.rank);
                let memory = [code.null(), code.offset(own[0], own[1])];
                self.define_array(param, memory, shape, strides);
            } else {
                self.bind(&[param], &[code.in_register(own[0], f.dtype(param))]);
            }
        }
    }

    fn space(&self, array: Value) -> Space {
        Space::of(self.f, &self.kernel().aliases, array).unwrap_or(Space::Global)
    }

    /// The types of the fields of these values. In a kernel, arrays are in address spaces.
    pub fn field_types(&self, values: &[Value]) -> Vec<Type<'c>> {
        let fields = |&value: &Value| {
            let mut fields = self.code.fields_of(&[self.f[value].ty]);
            if let (Some(kernel), true) = (&self.kernel, self.f[value].ty.is_array()) {
                fields[1] = kernel.gpu.pointer(self.code, self.space(value));
            }
            fields
        };
        values.iter().flat_map(fields).collect()
    }

    /// Emits an instruction that differs from the CPU's, and says whether it was one.
    pub fn on_device(&mut self, inst: Inst) -> bool {
        let (f, code, data) = (self.f, self.code, &self.f[inst]);
        match data.op {
            Op::Device(DeviceOp::Grid(question, axis)) => {
                let answer = code.call(&format!("gpu.{}", question.name()), &[code.int32(axis)]);
                self.bind(&data.results, &[answer]);
            }
            Op::Device(DeviceOp::Barrier) => drop(code.run("gpu.barrier", &[])),
            Op::Device(DeviceOp::Shared) => {
                let dtype = f.dtype(data.results[0]);
                let count: i128 = data.args.iter().filter_map(|&it| f.integer(it)).product();
                let ty =
                    (code.stored(dtype.part())).array_type((count as usize * dtype.parts()) as u32);
                self.define_variable(inst, Space::Shared, ty.get_undef());
            }
            Op::Table(ref contents) => {
                let bytes = code.context.const_string(contents, false);
                self.define_variable(inst, Space::Constant, bytes);
            }
            Op::Device(DeviceOp::AtomicAdd) => self.atomic_add(inst),
            _ => return self.narrow_arithmetic(inst),
        }
        true
    }

    fn define_variable(&mut self, inst: Inst, space: Space, contents: ArrayValue<'c>) {
        let (code, data) = (self.code, &self.f[inst]);
        let name = format!("{}.{}", self.translation.symbol, inst.as_u32());
        let place = AddressSpace::from(self.kernel().gpu.address_space(space));
        let global = (code.module).add_global(contents.get_type(), Some(place), &name);
        global.set_initializer(&contents);
        global.set_linkage(Linkage::Internal);
        global.set_constant(space == Space::Constant);
        global.set_alignment(16);
        let memory = [code.null(), global.as_pointer_value().into()];
        self.define_array(data.results[0], memory, &self.operands(&data.args), &[]);
    }

    fn atomic_add(&mut self, inst: Inst) {
        let data = &self.f[inst];
        let (place, number) = data.args.split_at(data.args.len() - 1);
        let ty = match self.f.dtype(place[0]) {
            Dtype::F32 => "float".to_owned(),
            dtype if dtype.kind() == Kind::Float => "double".to_owned(),
            dtype => format!("i{}", 8 * dtype.size()),
        };
        let space = self.kernel().gpu.address_space(self.space(place[0]));
        let operands = [self.addresses(place)[0], self.scalar(number[0])];
        let before = self.code.call(&format!("gpu.add.{ty}.{space}"), &operands);
        self.bind(&data.results, &[before]);
    }
}
