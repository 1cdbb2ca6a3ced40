//! What sets each kind of GPU code apart.

use std::sync::Mutex;

use inkwell::module::Module;
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetMachine, TargetTriple};
use inkwell::{AddressSpace, OptimizationLevel};

use crate::backend::llvm::code::{Code, Type};
use crate::backend::llvm::target::{failure, initialized};
use crate::diagnostics::Diagnostic;
use crate::interface::MARKER;
use crate::lower::Space;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gpu {
    Spirv,
    Ptx,
    /// With LLVM's name for the processor.
    Amd(&'static str),
}

/// inkwell has no feature for SPIR-V.
macro_rules! initialize {
    ($($function:ident)*) => {{
        unsafe extern "C" {
            $(safe fn $function();)*
        }
        $($function();)*
    }};
}

impl Gpu {
    pub(super) fn machine(self) -> Result<TargetMachine, Diagnostic> {
        initialized()?;
        let (triple, processor, features) = match self {
            Self::Spirv => ("spirv64v1.2-unknown-unknown", "", ""),
            Self::Ptx => ("nvptx64-nvidia-cuda", "sm_60", "+ptx63"),
            Self::Amd(processor) => ("amdgcn-amd-amdhsa", processor, ""),
        };
        let level = match self {
            // Any other would make intrinsics for overflow, which drivers cannot link.
            Self::Spirv => OptimizationLevel::None,
            Self::Ptx | Self::Amd(_) => OptimizationLevel::Default,
        };
        let triple = TargetTriple::create(triple);
        let (relocation, model) = (RelocMode::PIC, CodeModel::Default);
        (Target::from_triple(&triple).map_err(failure)?)
            .create_target_machine(&triple, processor, features, level, relocation, model)
            .ok_or_else(|| failure(format!("there is no target machine for {triple}")))
    }

    pub(in crate::backend::llvm) fn register_targets() {
        initialize! {
            LLVMInitializeSPIRVTargetInfo LLVMInitializeSPIRVTarget
            LLVMInitializeSPIRVTargetMC LLVMInitializeSPIRVAsmPrinter
            LLVMInitializeNVPTXTargetInfo LLVMInitializeNVPTXTarget
            LLVMInitializeNVPTXTargetMC LLVMInitializeNVPTXAsmPrinter
            LLVMInitializeAMDGPUTargetInfo LLVMInitializeAMDGPUTarget
            LLVMInitializeAMDGPUTargetMC LLVMInitializeAMDGPUAsmPrinter
        }
    }

    /// Whether its driver may be one for a CPU, which runs a group as a loop.
    pub(super) fn may_loop_over_groups(self) -> bool {
        self == Self::Spirv
    }

    pub(super) fn calling_convention(self) -> u32 {
        match self {
            Self::Spirv => 76,
            Self::Ptx => 71,
            Self::Amd(_) => 91,
        }
    }

    pub(super) fn address_space(self, space: Space) -> u16 {
        match (space, self) {
            (Space::Constant, Self::Spirv) => 2,
            (Space::Global | Space::Constant, _) => 1,
            (Space::Shared, _) => 3,
            (Space::Private, Self::Amd(_)) => 5,
            (Space::Private, _) => 0,
        }
    }

    pub(super) fn pointer<'c>(self, code: &Code<'c>, space: Space) -> Type<'c> {
        let space = AddressSpace::from(self.address_space(space));
        code.context.ptr_type(space).into()
    }

    pub(super) fn global_pointer<'c>(self, code: &Code<'c>) -> Type<'c> {
        self.pointer(code, Space::Global)
    }

    /// What a module starts from. It defines `gpu.barrier`, `gpu.QUESTION` for each question about
    /// the grid, `gpu.claim`, and `gpu.add.TYPE.SPACE`.
    pub(super) fn support(self, machine: &TargetMachine) -> String {
        let builtins = match self {
            Self::Spirv => include_str!("spirv.ll"),
            Self::Ptx => concat!(include_str!("ptx.ll"), include_str!("groups.ll")),
            Self::Amd(_) => concat!(include_str!("amd.ll"), include_str!("groups.ll")),
        };
        let layout = machine.get_target_data().get_data_layout();
        let mut text = format!(
            "target triple = {:?}\ntarget datalayout = {:?}\n{builtins}{}\
            !llvm.ident = !{{!9}}\n!9 = !{{!\"{MARKER}\"}}\n",
            machine.get_triple().as_str(),
            layout.as_str(),
            include_str!("common.ll"),
        );
        let ordering = self.ordering(Space::Global);
        text += &format!(
            "define internal i32 @gpu.claim(ptr addrspace(1) %word, i32 %site) alwaysinline {{
                %outcome = cmpxchg ptr addrspace(1) %word, i32 0, i32 %site {ordering} monotonic
                %before = extractvalue {{i32, i1}} %outcome, 0
                ret i32 %before
            }}\n"
        );
        for space in [Space::Global, Space::Shared] {
            for (ty, bits) in [("i32", 32), ("i64", 64), ("float", 32), ("double", 64)] {
                text += &self.atomic_add(ty, bits, space);
            }
        }
        text
    }

    /// An atomic operation is one step for all who can see that memory, and orders nothing else.
    fn ordering(self, space: Space) -> String {
        let scope = match (space, self) {
            (Space::Shared, Self::Ptx) => "block",
            (Space::Shared, _) => "workgroup",
            (_, Self::Amd(_)) => "agent",
            _ => "device",
        };
        format!("syncscope({scope:?}) monotonic")
    }

    fn atomic_add(self, ty: &str, bits: usize, space: Space) -> String {
        let (ordering, space) = (self.ordering(space), self.address_space(space));
        let at = format!("ptr addrspace({space}) %at");
        let body = match (ty.starts_with('i'), self) {
            (true, _) => format!("%old = atomicrmw add {at}, {ty} %x {ordering}"),
            (false, Self::Ptx | Self::Amd(_)) => {
                format!("%old = atomicrmw fadd {at}, {ty} %x {ordering}")
            }
            // SPIR-V has that only as an extension.
            (false, Self::Spirv) => format!(
                "%first = load volatile i{bits}, {at}
                br label %attempt
            attempt:
                %guess = phi i{bits} [%first, %entry], [%found, %attempt]
                %old = bitcast i{bits} %guess to {ty}
                %sum = fadd {ty} %old, %x
                %new = bitcast {ty} %sum to i{bits}
                %outcome = cmpxchg {at}, i{bits} %guess, i{bits} %new {ordering} monotonic
                %found = extractvalue {{i{bits}, i1}} %outcome, 0
                %is_stored = icmp eq i{bits} %found, %guess
                br i1 %is_stored, label %done, label %attempt
            done:"
            ),
        };
        format!(
            "define internal {ty} @gpu.add.{ty}.{space}({at}, {ty} %x) alwaysinline {{
            entry:
                {body}
                ret {ty} %old
            }}\n"
        )
    }

    /// With the marker of pycc's outputs, which an AMD object has from `llvm.ident`.
    pub(super) fn write(
        self,
        module: &Module,
        machine: &TargetMachine,
    ) -> Result<Vec<u8>, Diagnostic> {
        let kind = match self {
            Self::Ptx => FileType::Assembly,
            Self::Spirv | Self::Amd(_) => FileType::Object,
        };
        // LLVM keeps the tables of the SPIR-V module that it is writing in a static variable.
        static SPIRV: Mutex<()> = Mutex::new(());
        let _turn = (self == Self::Spirv).then(|| SPIRV.lock());
        let buffer = (machine.write_to_memory_buffer(module, kind)).map_err(failure)?;
        let code = buffer.as_slice();
        Ok(match self {
            Self::Spirv => marked_spirv(code),
            Self::Ptx => {
                let text = code.strip_suffix(&[0]).unwrap_or(code);
                [format!("// {MARKER}. Do not edit.\n").as_bytes(), text].concat()
            }
            Self::Amd(_) => code.to_vec(),
        })
    }
}

const HEADER_BYTES: usize = 20;
const OP_SOURCE: u16 = 3;
const OP_SOURCE_EXTENSION: u16 = 4;
const OP_CAPABILITY: u16 = 17;
const FLOAT64: u32 = 10;

/// Each instruction of a SPIR-V module, with its opcode.
fn instructions(module: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut rest = module.get(HEADER_BYTES..).unwrap_or_default();
    std::iter::from_fn(move || {
        let &[a, b, c, d] = rest.first_chunk()?;
        let words = usize::from(u16::from_le_bytes([c, d])).max(1);
        let own;
        (own, rest) = rest.split_at_checked(4 * words)?;
        Some((u16::from_le_bytes([a, b]), own))
    })
}

fn marked_spirv(module: &[u8]) -> Vec<u8> {
    let mut text = MARKER.as_bytes().to_vec();
    text.resize(MARKER.len() / 4 * 4 + 4, 0);
    let head = [OP_SOURCE_EXTENSION, 1 + text.len() as u16 / 4].map(u16::to_le_bytes);
    let mut marked = module[..HEADER_BYTES].to_vec();
    for (opcode, instruction) in instructions(module) {
        marked.extend(instruction);
        if opcode == OP_SOURCE {
            marked.extend(head.iter().flatten().chain(&text));
        }
    }
    marked
}

pub(super) fn needs_float64(spirv: &[u8]) -> bool {
    instructions(spirv).any(|(op, it)| op == OP_CAPABILITY && it[4..] == FLOAT64.to_le_bytes())
}
