//! DWARF line tables, which tie machine code to the user's functions and lines.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::debug_info::{
    AsDIScope, DIFlags, DIFlagsConstants, DILocation, DISubprogram, DWARFEmissionKind,
    DWARFSourceLanguage, DebugInfoBuilder, debug_metadata_version,
};
use inkwell::llvm_sys::core::{
    LLVMGetNumOperands, LLVMGetOperand, LLVMMDNodeInContext2, LLVMMetadataAsValue,
    LLVMValueAsMetadata,
};
use inkwell::llvm_sys::debuginfo as raw;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{
    AsValueRef, FunctionValue, InstructionOpcode, InstructionValue, MetadataValue,
};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::unit::Translation;
use crate::ir::{Definition, Function, Location};

/// The last version that every gdb, perf, valgrind and assembler in use can read.
const DWARF_VERSION: u64 = 4;

/// Files are relative to the manifest, so that an output is the same wherever it is built.
const FOLDER: &str = ".";

/// The value of `uwtable` that lets a stack be unwound from any instruction.
const ASYNCHRONOUS: u64 = 2;

/// `DW_ATE_unsigned`.
const UNSIGNED: u32 = 7;

/// The debug information of one unit.
pub struct Debug<'c> {
    builder: DebugInfoBuilder<'c>,
    /// Whether profilers must be able to walk the stack.
    keeps_frames: bool,
    /// Whether LLVM's remarks must say which loop they are about.
    names_loops: bool,
}

/// The lines of one function.
pub struct Lines<'a, 'c> {
    debug: &'a Debug<'c>,
    code: &'a Code<'c>,
    own: &'a Definition,
    start: DILocation<'c>,
    inlined: FxHashMap<Definition, DISubprogram<'c>>,
}

/// The user's function that an IR function stands for. Those of the prelude have none.
fn definition(f: &Function) -> Option<&Definition> {
    let mut insts = f.all_insts().into_iter();
    insts.find_map(|inst| Some(f[inst].location.as_ref()?.outermost()))
}

impl<'c> Debug<'c> {
    pub fn new(module: &Module<'c>, translation: &Translation, names_loops: bool) -> Self {
        let versions = [
            ("Debug Info Version", debug_metadata_version().into()),
            ("Dwarf Version", DWARF_VERSION),
        ];
        for (key, version) in versions {
            let version = module.get_context().i32_type().const_int(version, false);
            module.add_basic_value_flag(key, FlagBehavior::Warning, version);
        }
        let first = translation.unit.functions.values().find_map(definition);
        let (builder, _) = module.create_debug_info_builder(
            true,
            DWARFSourceLanguage::Python,
            first.map_or("<module>", |function| &function.file),
            FOLDER,
            "pycc",
            true,
            "",
            0,
            "",
            DWARFEmissionKind::Full,
            0,
            false,
            false,
            "",
            "",
        );
        Self {
            builder,
            keeps_frames: translation.is_debug,
            names_loops,
        }
    }

    /// Starts on a function, which profilers can then walk by its tables or by its frame pointer.
    pub fn lines<'a>(
        &'a self,
        code: &'a Code<'c>,
        f: &'a Function,
        function: FunctionValue<'c>,
    ) -> Option<Lines<'a, 'c>> {
        let tables = Attribute::get_named_enum_kind_id("uwtable");
        let attributes = [
            code.context.create_enum_attribute(tables, ASYNCHRONOUS),
            code.context.create_string_attribute("frame-pointer", "all"),
        ];
        for attribute in attributes.into_iter().filter(|_| self.keeps_frames) {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
        code.locate(None);
        let own = definition(f)?;
        let subprogram = self.subprogram(own);
        function.set_subprogram(subprogram);
        let scope = subprogram.as_debug_info_scope();
        let start = (self.builder).create_debug_location(code.context, own.line, 0, scope, None);
        code.locate(Some(start));
        Some(Lines {
            debug: self,
            code,
            own,
            start,
            inlined: FxHashMap::default(),
        })
    }

    /// It has no linkage name, which gdb would show in place of Python's.
    fn subprogram(&self, function: &Definition) -> DISubprogram<'c> {
        let Definition {
            name, file, line, ..
        } = function;
        let (builder, flags) = (&self.builder, DIFlags::ZERO);
        let file = builder.create_file(file, FOLDER);
        let ty = builder.create_subroutine_type(file, None, &[], flags);
        let scope = file.as_debug_info_scope();
        let (is_local, is_definition, is_optimized) = (true, true, true);
        builder.create_function(
            scope,
            name,
            Some(""),
            file,
            *line,
            ty,
            is_local,
            is_definition,
            *line,
            flags,
            is_optimized,
        )
    }

    /// Call it once every function is there, before optimising.
    pub fn finish(&self) {
        self.builder.finalize();
    }

    /// Lets a breakpoint reach every copy of a line. Call it after optimising.
    ///
    /// A line of a loop is compiled several times: with checks and without, for vectors and for
    /// the remainder. gdb breaks on only the first copy in each scope, which may never run. So
    /// every stretch of code that branches only for checks becomes a scope of its own.
    pub fn separate_copies(&self, code: &Code<'c>) {
        for function in code.module.get_functions() {
            let mut stretches = FxHashMap::default();
            let mut scopes = FxHashMap::default();
            for block in function.get_basic_blocks() {
                let before = check_before(code, block).and_then(|it| stretches.get(&it).copied());
                let stretch = before.unwrap_or(block);
                stretches.insert(block, stretch);
                let insts = block.get_instructions();
                for inst in insts.filter(|it| it.get_opcode() != InstructionOpcode::Phi) {
                    self.move_into(scopes.entry(stretch).or_default(), code, inst);
                }
            }
        }
    }

    /// `scopes` are those of one stretch, by the scope and the call that each is nested in.
    fn move_into(
        &self,
        scopes: &mut FxHashMap<[LLVMMetadataRef; 2], LLVMMetadataRef>,
        code: &Code<'c>,
        inst: InstructionValue<'c>,
    ) {
        const NAME: &str = "stretch";
        let Some(old) = inst.get_debug_location() else {
            return;
        };
        let (builder, line, inst) = (
            self.builder.as_mut_ptr(),
            old.get_line(),
            inst.as_value_ref(),
        );
        // SAFETY: every node is of this module, and of the kind that its getter returns. Only
        // `call` may be null, which is allowed.
        unsafe {
            let outer = old.get_scope().as_mut_ptr();
            let call = raw::LLVMDILocationGetInlinedAt(old.as_mut_ptr());
            let within = |scope| {
                raw::LLVMDIBuilderCreateDebugLocation(code.context.raw(), line, 0, scope, call)
            };
            let scope = *scopes.entry([outer, call]).or_insert_with(|| {
                let file = raw::LLVMDIScopeGetFile(outer);
                let scope = raw::LLVMDIBuilderCreateLexicalBlock(builder, outer, file, line, 0);
                // LLVM and gdb both drop a scope that has no variable.
                let (name, length, flags) = (NAME.as_ptr().cast(), NAME.len(), DIFlags::ARTIFICIAL);
                let ty = raw::LLVMDIBuilderCreateBasicType(builder, name, length, 32, UNSIGNED, 0);
                let variable = raw::LLVMDIBuilderCreateAutoVariable(
                    builder, scope, name, length, file, line, ty, 0, flags, 0,
                );
                let value = code.int32(line as usize).as_value_ref();
                let (as_it_is, place) = (self.builder.create_expression(Vec::new()), within(scope));
                raw::LLVMDIBuilderInsertDbgValueRecordBefore(
                    builder,
                    value,
                    variable,
                    as_it_is.as_mut_ptr(),
                    place,
                    inst,
                );
                scope
            });
            raw::LLVMInstructionSetDebugLoc(inst, within(scope));
        }
    }
}

/// The block that ends with a check, if this one can be reached only from there.
fn check_before<'c>(code: &Code<'c>, block: BasicBlock<'c>) -> Option<BasicBlock<'c>> {
    let only = (block.get_first_use()).filter(|first| first.get_next_use().is_none())?;
    let branch = InstructionValue::try_from(only.get_user()).ok()?;
    // No other branch has weights.
    branch.get_metadata(code.context.get_kind_id("prof"))?;
    branch.get_parent()
}

impl<'c> Lines<'_, 'c> {
    pub fn move_to_start(&self) {
        self.code.locate(Some(self.start));
    }

    /// Gives a location to the code that is built from now on.
    pub fn move_to(&mut self, location: &Location) {
        self.code.locate(Some(self.translate(location)));
    }

    /// `return total` has no instruction, so it gets the code that leaves the function.
    pub fn move_to_exit(&mut self) {
        if let Some(line) = self.own.exit {
            let (function, caller) = (self.own.clone(), None);
            self.move_to(&Location {
                function,
                line,
                span: None,
                caller,
            });
        }
    }

    /// The metadata of the loop at the current location, given what all loops of its kind share.
    pub fn of_loop(&self, shared: MetadataValue<'c>) -> MetadataValue<'c> {
        let Some(here) = self.code.location().filter(|_| self.debug.names_loops) else {
            return shared;
        };
        let (context, shared) = (self.code.context.raw(), shared.as_value_ref());
        // SAFETY: `shared` is a node whose operands are nodes, and the
        // placeholder is not used once it has been replaced.
        unsafe {
            // A loop's node starts with itself, and its location is where remarks are put.
            let itself = raw::LLVMTemporaryMDNode(context, std::ptr::null_mut(), 0);
            let hints = (1..LLVMGetNumOperands(shared) as u32)
                .map(|position| LLVMValueAsMetadata(LLVMGetOperand(shared, position)));
            let mut operands = Vec::from_iter([itself, here.as_mut_ptr()].into_iter().chain(hints));
            let node = LLVMMDNodeInContext2(context, operands.as_mut_ptr(), operands.len());
            raw::LLVMMetadataReplaceAllUsesWith(itself, node);
            MetadataValue::new(LLVMMetadataAsValue(context, node))
        }
    }

    fn translate(&mut self, location: &Location) -> DILocation<'c> {
        let Location { function, line, .. } = location;
        let call = match &location.caller {
            Some(caller) => Some(self.translate(caller)),
            None => (function != self.own).then_some(self.start),
        };
        let scope = match call {
            Some(_) => (self.inlined.entry(function.clone()))
                .or_insert_with(|| self.debug.subprogram(function))
                .as_debug_info_scope(),
            None => self.start.get_scope(),
        };
        (self.debug.builder).create_debug_location(self.code.context, *line, 0, scope, call)
    }
}
