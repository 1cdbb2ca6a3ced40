//! What LLVM makes of each instruction of a unit, for `pycc explain`.
//!
//! The unit is compiled as for a build, but with a line table in which every instruction has a line
//! of its own. So LLVM's remarks, its IR and the assembly all lead back to instructions.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Once};

use inkwell::context::Context;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMDisposeMessage, LLVMGetDiagInfoDescription,
};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::module::Module;
use inkwell::targets::FileType;
use inkwell::types::AnyTypeEnum;
use inkwell::values::InstructionOpcode::{FAdd, FDiv, FMul, FSub};
use inkwell::values::InstructionValue;
use rustc_hash::FxHashMap;

use super::target::{self, failure};
use super::unit::Translation;
use crate::diagnostics::Diagnostic;
use crate::ir::{Address, Definition, Location, Unit};

const FILE: &str = "instructions";

/// How the remarks on loops start. LLVM's C interface hands over those of every pass, unnamed.
const WANTED: [&str; 8] = [
    "vectorized loop",
    "loop not vectorized",
    "interleaved loop",
    "the cost-model indicates that vectorization",
    "completely unrolled",
    "Formed a call",
    "Transformed loop",
    "Loop deleted",
];

/// What is said of a loop that pycc itself has marked as not worth vectors.
const DISABLED: &str = "vectorization and interleaving are explicitly disabled";

/// Lines of text, each with the instruction that it is for.
pub type Annotated = Vec<(Option<Address>, String)>;

pub struct Probe {
    /// The name of the CPU level.
    pub cpu: String,
    /// In the order in which they were made. One about a whole loop is at that loop.
    pub remarks: Annotated,
    /// For float arithmetic, the most numbers that a copy of the instruction takes at once.
    pub lanes: FxHashMap<Address, u32>,
    pub llvm: Annotated,
    pub assembly: Annotated,
}

/// Makes the passes on loops say what they do, for the rest of the process. Call it before any
/// probe, while no other thread is in LLVM.
pub fn ask_for_remarks() {
    static ASKED: Once = Once::new();
    ASKED.call_once(|| {
        target::set_options(&[
            c"-pass-remarks=loop-vectorize|loop-unroll|loop-idiom|loop-delete",
            c"-pass-remarks-missed=loop-vectorize",
            c"-pass-remarks-analysis=loop-vectorize",
        ]);
    });
}

/// The instruction of each line, counted from 1.
struct Marks(Vec<Address>);

impl Translation<'_> {
    pub fn probe(&self) -> Result<Probe, Diagnostic> {
        let (unit, marks) = Marks::put_on(self.unit);
        let marked = Translation {
            unit: &unit,
            symbol: self.symbol.clone(),
            ..*self
        };
        let heard = RefCell::new(Vec::<String>::new());
        let context = Context::create();
        // SAFETY: `heard` outlives the context, and has the type that `hear` takes it for.
        unsafe {
            let heard = (&raw const heard).cast_mut().cast();
            LLVMContextSetDiagnosticHandler(context.raw(), Some(hear), heard);
        }
        marked.optimized(&context, true, |module, machine| {
            let (lanes, llvm) = (marks.lanes(module), marks.llvm(&module.to_string()));
            let text = machine.write_to_memory_buffer(module, FileType::Assembly);
            Ok(Probe {
                cpu: self.cpu.name.clone(),
                remarks: (heard.take().iter().filter_map(|it| marks.remark(it))).collect(),
                lanes,
                llvm,
                assembly: marks
                    .assembly(&String::from_utf8_lossy(text.map_err(failure)?.as_slice())),
            })
        })
    }
}

extern "C" fn hear(remark: LLVMDiagnosticInfoRef, heard: *mut c_void) {
    // SAFETY: `probe` passed that pointer, and the description is a C string that is ours to free.
    unsafe {
        let (heard, text) = (
            &*heard.cast::<RefCell<Vec<String>>>(),
            LLVMGetDiagInfoDescription(remark),
        );
        (heard.borrow_mut()).push(CStr::from_ptr(text).to_string_lossy().into_owned());
        LLVMDisposeMessage(text);
    }
}

impl Marks {
    fn put_on(unit: &Unit) -> (Unit, Self) {
        let (mut unit, mut marks) = (unit.clone(), Vec::new());
        for (&id, f) in &mut unit.functions {
            let function = Definition {
                name: id.to_string().into(),
                file: FILE.into(),
                line: 0,
                exit: None,
            };
            for inst in f.all_insts() {
                marks.push((id, inst));
                f[inst].location = Some(Arc::new(Location {
                    function: function.clone(),
                    line: marks.len() as u32,
                    span: None,
                    caller: None,
                }));
            }
        }
        (unit, Self(marks))
    }

    fn get(&self, line: usize) -> Option<Address> {
        self.0.get(line.checked_sub(1)?).copied()
    }

    /// The instruction of the line whose number starts a text.
    fn read(&self, text: &str) -> Option<Address> {
        let digits = text.split(|it: char| !it.is_ascii_digit()).next()?;
        self.get(digits.parse().ok()?)
    }

    /// A remark reads `FILE:LINE:COLUMN: TEXT`, and its text may end with another place.
    fn remark(&self, remark: &str) -> Option<(Option<Address>, String)> {
        let (place, text) = remark.split_once(": ").unwrap_or(("", remark));
        let text = text.split(" Memory location is").next().unwrap_or(text);
        let at = place.split(':').nth(1).and_then(|line| self.read(line));
        let is_wanted = WANTED.iter().any(|it| text.starts_with(it)) && !text.contains(DISABLED);
        is_wanted.then(|| (at, text.replace('\n', " ")))
    }

    fn lanes(&self, module: &Module) -> FxHashMap<Address, u32> {
        let width = |inst: InstructionValue| {
            matches!(inst.get_opcode(), FAdd | FSub | FMul | FDiv).then_some(())?;
            let lanes = match inst.get_type() {
                AnyTypeEnum::VectorType(vector) => vector.get_size(),
                _ => 1,
            };
            Some((
                self.get(inst.get_debug_location()?.get_line() as usize)?,
                lanes,
            ))
        };
        let blocks = module.get_functions().flat_map(|it| it.get_basic_blocks());
        let mut widest = FxHashMap::default();
        for (at, lanes) in blocks
            .flat_map(|it| it.get_instructions())
            .filter_map(width)
        {
            let most = widest.entry(at).or_insert(lanes);
            *most = lanes.max(*most);
        }
        widest
    }

    /// Leaves out the nodes of metadata, and the references to the line table.
    fn llvm(&self, text: &str) -> Annotated {
        let located = text.lines().filter_map(|line| {
            let (node, rest) = line.split_once(" = !DILocation(line: ")?;
            Some((node, self.read(rest)?))
        });
        let nodes = FxHashMap::from_iter(located);
        let annotate = |line: &str| match line.rsplit_once(" !dbg ") {
            Some((before, after)) => {
                let (node, rest) = after.split_at(after.find([',', ' ']).unwrap_or(after.len()));
                let code = before.trim_end_matches(',').to_owned() + rest;
                (nodes.get(node).copied(), code)
            }
            None => (None, line.to_owned()),
        };
        let code = text.trim_start().lines().filter(|it| !it.starts_with('!'));
        code.map(annotate).collect()
    }

    /// Leaves out all that is there for debuggers and unwinders.
    fn assembly(&self, text: &str) -> Annotated {
        const SKIPPED: [&str; 6] = [".file", ".cfi_", ".Ltmp", ".Lfunc_", ".size", ".p2align"];
        let (mut lines, mut at) = (Annotated::new(), None);
        for line in text.lines().take_while(|it| !it.contains("\t.debug_")) {
            let bare = line.trim_start();
            if let Some(place) = bare.strip_prefix(".loc\t") {
                at = place.split(' ').nth(1).and_then(|line| self.read(line));
            } else if !SKIPPED.iter().any(|start| bare.starts_with(start)) {
                let is_instruction = bare != line && !bare.starts_with('.');
                lines.push((at.filter(|_| is_instruction), line.to_owned()));
            }
        }
        lines
    }
}
