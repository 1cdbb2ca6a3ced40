//! A whole C library as one module of LLVM's, for users who compile it themselves.

use std::iter;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::llvm_sys::core::{LLVMGetFirstGlobalAlias, LLVMGetNextGlobalAlias};
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::targets::FileType;
use inkwell::values::{AsValueRef, FunctionValue, GlobalValue};
use inkwell::{GlobalVisibility, OptimizationLevel};

use super::target::{self, failure};
use crate::diagnostics::Diagnostic;
use crate::interface::MARKER;
use crate::platform::{Cpu, HOST};

pub struct Joined {
    pub bitcode: Vec<u8>,
    /// Each symbol of the runtime that the module needs, and what the module calls it. A runtime
    /// holds the state of one library, so two in one program must not be taken for each other.
    pub imports: Vec<(String, String)>,
}

impl Joined {
    /// `parts` are bitcode. What they hide from other libraries becomes private to the module.
    pub fn new<'a>(name: &str, parts: impl Iterator<Item = &'a [u8]>) -> Result<Self, Diagnostic> {
        let context = Context::create();
        let module = context.create_module(name);
        for part in parts {
            (module.link_in_module(parse(&context, part)?)).map_err(failure)?;
        }
        let functions = module.get_functions().map(FunctionValue::as_global_value);
        let mut imports = Vec::new();
        for global in functions
            .chain(module.get_globals())
            .chain(aliases(&module))
        {
            match (global.get_visibility(), global.is_declaration()) {
                (GlobalVisibility::Hidden, true) => {
                    let symbol = global.get_name().to_string_lossy().into_owned();
                    let renamed = format!("{symbol}.{name}");
                    global.set_name(&renamed);
                    imports.push((symbol, renamed));
                }
                (GlobalVisibility::Hidden, false) => global.set_linkage(Linkage::Internal),
                _ => {}
            }
        }
        // The user may optimise it again, and alias classes hold within one function only.
        let apart = context.create_enum_attribute(Attribute::get_named_enum_kind_id("noinline"), 0);
        for function in module.get_functions() {
            if function.get_linkage() == Linkage::Internal {
                function.add_attribute(AttributeLoc::Function, apart);
            }
        }
        let marker = context.metadata_node(&[context.metadata_string(MARKER).into()]);
        (module.add_global_metadata("llvm.ident", &marker)).map_err(failure)?;
        debug_assert_eq!(module.verify(), Ok(()));
        let bitcode = target::bitcode(&module);
        Ok(Self { bitcode, imports })
    }

    pub fn text(&self) -> Result<Vec<u8>, Diagnostic> {
        let context = Context::create();
        let text = parse(&context, &self.bitcode)?.to_string();
        Ok(format!("; {MARKER}. Do not edit.\n{text}").into())
    }

    /// Each function says which features it may use.
    pub fn assembly(&self) -> Result<Vec<u8>, Diagnostic> {
        let context = Context::create();
        let machine = target::machine(&Cpu::new(HOST.baseline, []), OptimizationLevel::Default)?;
        let module = parse(&context, &self.bitcode)?;
        let text =
            (machine.write_to_memory_buffer(&module, FileType::Assembly)).map_err(failure)?;
        let text = String::from_utf8_lossy(text.as_slice());
        // GNU's assembler takes a file's folder apart from its name only under DWARF 5.
        let lines = text
            .lines()
            .map(|line| match line.starts_with("\t.file\t") {
                true => line.replacen(r#"" ""#, "/", 1) + "\n",
                false => format!("{line}\n"),
            });
        let heading = format!("/* {MARKER}. Do not edit. */\n");
        Ok(String::from_iter(iter::once(heading).chain(lines)).into())
    }
}

fn aliases<'c>(module: &Module<'c>) -> impl Iterator<Item = GlobalValue<'c>> {
    // SAFETY: each step gives an alias of the module, or null after the last.
    unsafe {
        let known = |alias: LLVMValueRef| (!alias.is_null()).then(|| GlobalValue::new(alias));
        let first = known(LLVMGetFirstGlobalAlias(module.as_mut_ptr()));
        iter::successors(first, move |it| {
            known(LLVMGetNextGlobalAlias(it.as_value_ref()))
        })
    }
}

fn parse<'c>(context: &'c Context, bitcode: &[u8]) -> Result<Module<'c>, Diagnostic> {
    let buffer = MemoryBuffer::create_from_memory_range(bitcode, "pycc");
    Module::parse_bitcode_from_buffer(&buffer, context).map_err(failure)
}
