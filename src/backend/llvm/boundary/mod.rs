//! The object that joins compiled code to the runtime: its tables, and the functions that callers
//! see, each of which hands its work on to the runtime.

mod c;
mod python;

use std::ffi::CString;

use cranelift_entity::PrimaryMap;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::llvm_sys::core::LLVMAddAlias2;
use inkwell::module::{Linkage, Module};
use inkwell::types::{AsTypeRef, BasicMetadataTypeEnum, FunctionType, PointerType};
use inkwell::values::{
    AsValueRef, BasicValueEnum, CallSiteValue, FunctionValue, GlobalValue, PointerValue,
};
use inkwell::{AddressSpace, GlobalVisibility, OptimizationLevel};

use super::target::{self, Format};
use crate::diagnostics::Diagnostic;
use crate::interface::{Block, BlockId, Extension, Image, Library, Word};
use crate::platform::{Cpu, HOST};

type Built<T> = Result<T, BuilderError>;

pub fn extension(extension: &Extension) -> Result<Vec<u8>, Diagnostic> {
    compile(Format::Object, |emitter| python::emit(emitter, extension))
}

pub fn library(library: &Library, format: Format) -> Result<Vec<u8>, Diagnostic> {
    compile(format, |emitter| c::emit(emitter, library))
}

/// This code runs before the CPU has been checked, so it is for the baseline.
fn compile(
    format: Format,
    emit: impl FnOnce(&mut Emitter) -> Built<()>,
) -> Result<Vec<u8>, Diagnostic> {
    let context = Context::create();
    let mut emitter = Emitter {
        context: &context,
        module: context.create_module("boundary"),
        builder: context.create_builder(),
        blocks: PrimaryMap::new(),
    };
    emit(&mut emitter).map_err(|error| Diagnostic::error(format!("LLVM failed: {error}")))?;
    let cpu = Cpu::new(HOST.baseline, []);
    let machine = target::machine(&cpu, OptimizationLevel::None)?;
    target::prepare(&emitter.module, &cpu, &machine);
    debug_assert_eq!(emitter.module.verify(), Ok(()));
    match format {
        Format::Object => target::object(&emitter.module, &machine),
        Format::Bitcode => Ok(target::bitcode(&emitter.module)),
    }
}

struct Emitter<'c> {
    context: &'c Context,
    module: Module<'c>,
    builder: Builder<'c>,
    blocks: PrimaryMap<BlockId, PointerValue<'c>>,
}

impl<'c> Emitter<'c> {
    fn pointer(&self) -> PointerType<'c> {
        self.context.ptr_type(AddressSpace::default())
    }

    /// Functions that the image names are entry points, unless they have been added already.
    fn image(&mut self, image: &Image) {
        for block in image.blocks() {
            let value: BasicValueEnum = match block {
                Block::Text(text) => self.context.const_string(text.as_bytes(), true).into(),
                Block::Words(words) => {
                    let words: Vec<_> = words.iter().map(|word| self.word(word)).collect();
                    self.context.const_struct(&words, false).into()
                }
                Block::Variable { slots, .. } => (self
                    .context
                    .i64_type()
                    .array_type(*slots as u32)
                    .const_zero())
                .into(),
            };
            let global = self.module.add_global(value.get_type(), None, ".table");
            global.set_initializer(&value);
            global.set_linkage(Linkage::Private);
            // The runtime keeps evaluated defaults in the tables.
            let is_text = matches!(block, Block::Text(_));
            global.set_constant(is_text);
            global.set_alignment(if is_text { 1 } else { 8 });
            self.blocks.push(global.as_pointer_value());
        }
        for (symbol, block) in &image.symbols {
            self.alias(symbol, self.blocks[*block]);
        }
    }

    fn alias(&self, symbol: &str, target: PointerValue<'c>) {
        let name = CString::new(symbol).expect("a symbol has no zero in it");
        let (module, ty) = (
            self.module.as_mut_ptr(),
            self.context.i8_type().as_type_ref(),
        );
        // SAFETY: the target is a global of this module, and the name outlives the call.
        let alias = unsafe {
            GlobalValue::new(LLVMAddAlias2(
                module,
                ty,
                0,
                target.as_value_ref(),
                name.as_ptr(),
            ))
        };
        alias.set_visibility(GlobalVisibility::Hidden);
    }

    fn word(&self, word: &Word) -> BasicValueEnum<'c> {
        match word {
            Word::Number(value) => (self.context.i64_type().const_int(*value as u64, false)).into(),
            Word::Block(block) => self.blocks[*block].into(),
            Word::Function(symbol) => {
                let function = self.hidden(symbol, self.context.void_type().fn_type(&[], false));
                function.as_global_value().as_pointer_value().into()
            }
        }
    }

    /// A function of the same library or extension.
    fn hidden(&self, symbol: &str, ty: FunctionType<'c>) -> FunctionValue<'c> {
        self.module.get_function(symbol).unwrap_or_else(|| {
            let function = self.module.add_function(symbol, ty, None);
            (function.as_global_value()).set_visibility(GlobalVisibility::Hidden);
            function
        })
    }

    fn begin(&self, function: FunctionValue<'c>) {
        (self.builder).position_at_end(self.context.append_basic_block(function, ""));
    }

    /// Starts a function that callers see.
    fn export(&self, symbol: &str, ty: FunctionType<'c>) -> FunctionValue<'c> {
        let function = self.module.add_function(symbol, ty, None);
        self.begin(function);
        function
    }

    /// Calls a function of the runtime. `returning` makes its type from its parameters'.
    fn call(
        &self,
        symbol: &str,
        arguments: &[BasicValueEnum<'c>],
        returning: impl FnOnce(&[BasicMetadataTypeEnum<'c>]) -> FunctionType<'c>,
    ) -> Built<CallSiteValue<'c>> {
        let types: Vec<_> = arguments.iter().map(|it| it.get_type().into()).collect();
        let arguments: Vec<_> = arguments.iter().map(|&it| it.into()).collect();
        (self.builder).build_call(self.hidden(symbol, returning(&types)), &arguments, "")
    }

    /// Returns what a function of the runtime returns, which is a pointer.
    fn forward(&self, symbol: &str, arguments: &[BasicValueEnum<'c>]) -> Built<()> {
        let call = self.call(symbol, arguments, |types| {
            self.pointer().fn_type(types, false)
        })?;
        let result = call.try_as_basic_value().unwrap_basic();
        self.builder.build_return(Some(&result)).map(drop)
    }

    /// Stack space for some words.
    fn words(&self, count: usize) -> Built<PointerValue<'c>> {
        (self.builder).build_alloca(self.context.i64_type().array_type(count as u32), "")
    }
}
