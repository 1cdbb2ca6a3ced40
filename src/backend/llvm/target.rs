//! The machines that code is generated for.
//!
//! A module tests for its CPU's features when it is loaded, so the list must be complete. It is
//! complete by construction: LLVM is given the baseline CPU plus the listed features, and the
//! CPU's own name only guides instruction scheduling and costs.

use std::ffi::CStr;
use std::sync::OnceLock;

use inkwell::OptimizationLevel;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};

use crate::diagnostics::Diagnostic;
use crate::platform::{Cpu, HOST};

/// Generates position-independent code, and fuses a product with a sum only where the IR asks.
pub fn machine(cpu: &Cpu, level: OptimizationLevel) -> Result<TargetMachine, Diagnostic> {
    initialized()?;
    let triple = TargetTriple::create(HOST.triple);
    let machine = Target::from_triple(&triple)
        .map_err(failure)?
        .create_target_machine(
            &triple,
            HOST.baseline,
            &features(cpu),
            level,
            RelocMode::PIC,
            CodeModel::Default,
        );
    machine.ok_or_else(|| failure(format!("there is no target machine for {}", cpu.name)))
}

fn features(cpu: &Cpu) -> String {
    // On most x86 CPUs a gather is slower than loading its elements one by one.
    let tuning = cfg!(target_arch = "x86_64").then_some("+prefer-no-gather".to_owned());
    Vec::from_iter(
        cpu.features
            .iter()
            .map(|name| format!("+{name}"))
            .chain(tuning),
    )
    .join(",")
}

/// LLVM's list of targets has no lock, so all are registered before the first is used.
pub(super) fn initialized() -> Result<(), Diagnostic> {
    static INITIALIZED: OnceLock<Result<(), String>> = OnceLock::new();
    (INITIALIZED.get_or_init(initialize).clone()).map_err(failure)
}

fn initialize() -> Result<(), String> {
    super::Gpu::register_targets();
    Target::initialize_native(&InitializationConfig::default())?;
    if cfg!(target_arch = "x86_64") {
        // LLVM would turn `min` and `max` in loops back into branches, which data seldom lets a
        // CPU predict.
        set_options(&[c"-x86-cmov-converter=false"]);
    }
    Ok(())
}

/// They hold for the whole process. Call it while no other thread is in LLVM.
pub(super) fn set_options(options: &[&'static CStr]) {
    let words = Vec::from_iter([c"pycc"].iter().chain(options).map(|it| it.as_ptr()));
    // SAFETY: the count is that of the strings, and nothing is reading the options.
    unsafe { LLVMParseCommandLineOptions(words.len() as i32, words.as_ptr(), c"".as_ptr()) };
}

/// Fits a module to its machine. Call it once every function is there, before optimising.
pub fn prepare(module: &Module, cpu: &Cpu, machine: &TargetMachine) {
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let width = cpu.vector_bits.to_string();
    let attributes = [
        // The machine knows these two, but bitcode is compiled by another.
        ("target-cpu", HOST.baseline),
        ("target-features", &features(cpu)),
        ("tune-cpu", &cpu.name),
        ("prefer-vector-width", &width),
        ("min-legal-vector-width", &width),
    ];
    for (key, value) in attributes {
        let attribute = module.get_context().create_string_attribute(key, value);
        for function in module.get_functions() {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Format {
    Object,
    Bitcode,
}

pub fn bitcode(module: &Module) -> Vec<u8> {
    module.write_bitcode_to_memory().as_slice().to_vec()
}

pub fn object(module: &Module, machine: &TargetMachine) -> Result<Vec<u8>, Diagnostic> {
    let buffer = (machine.write_to_memory_buffer(module, FileType::Object)).map_err(failure)?;
    Ok(buffer.as_slice().to_vec())
}

/// The levels that a value of the `cpu` option stands for, lowest first.
pub fn levels(choice: &str) -> Result<Vec<Cpu>, Diagnostic> {
    match choice {
        "portable" => Ok(HOST.portable()),
        "native" => Ok(vec![native()]),
        name if HOST.cpus().any(|known| known == name) => Ok(vec![named(name)?]),
        name => Err(Diagnostic::error(format!("unknown CPU `{name}`"))
            .help(format!(
                "use `portable`, `native`, or LLVM's name for a CPU of {}",
                HOST.triple
            ))
            .suggest(name, HOST.cpus().chain(["portable", "native"]))),
    }
}

fn native() -> Cpu {
    let host = TargetMachine::get_host_cpu_features().to_string();
    let present: Vec<_> = (host.split(',').filter_map(|item| item.strip_prefix('+'))).collect();
    let name = TargetMachine::get_host_cpu_name().to_string();
    Cpu::new(&name, HOST.features().filter(|it| present.contains(it)))
}

/// LLVM's C API cannot list a CPU's features. But the inliner takes a function into a caller only
/// if the caller's CPU has every feature that the function asks for, so this writes one function
/// for each feature, calls them all, and sees which are gone after inlining.
fn named(name: &str) -> Result<Cpu, Diagnostic> {
    let mut text = format!("target triple = \"{}\"\n", HOST.triple);
    for feature in HOST.features() {
        text += &format!(
            r#"define internal void @"{feature}"() "target-features"="+{feature}" {{ ret void }}
            define void @"use {feature}"() "target-cpu"="{name}" {{
                call void @"{feature}"()
                ret void
            }}
            "#
        );
    }
    let context = Context::create();
    let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "features");
    let module = context.create_module_from_ir(buffer).map_err(failure)?;
    let machine = machine(&Cpu::new(HOST.baseline, []), OptimizationLevel::Default)?;
    let options = PassBuilderOptions::create();
    (module.run_passes("cgscc(inline),globaldce", &machine, options)).map_err(failure)?;
    let inlined = |feature: &&str| module.get_function(feature).is_none();
    Ok(Cpu::new(name, HOST.features().filter(inlined)))
}

pub(super) fn failure(cause: impl ToString) -> Diagnostic {
    Diagnostic::error(format!("LLVM failed: {}", cause.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portable_levels_have_the_features_that_llvm_gives_them() {
        for cpu in HOST.portable() {
            assert_eq!(named(&cpu.name), Ok(cpu));
        }
    }

    #[test]
    fn every_listed_cpu_has_one_level() {
        for name in HOST.cpus() {
            let levels = levels(name).unwrap();
            assert_eq!(Vec::from_iter(levels.iter().map(|cpu| &cpu.name)), [name]);
        }
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn features_follow_the_generations() {
        let has = |name, feature| named(name).unwrap().features.iter().any(|it| it == feature);
        assert!(has("nehalem", "sse4.2") && !has("nehalem", "avx"));
        assert!(has("sandybridge", "avx") && !has("sandybridge", "avx2"));
        assert!(has("znver3", "fma") && !has("znver3", "avx512f"));
        assert!(has("icelake-server", "avx512vbmi") && !has("skylake-avx512", "avx512vbmi"));
        let native = native().features.contains(&"avx2".to_owned());
        assert_eq!(native, is_x86_feature_detected!("avx2"));
    }

    #[test]
    fn a_misspelt_cpu_gets_a_suggestion() {
        let error = levels("nativ").unwrap_err();
        assert_eq!(error.help.as_deref(), Some("did you mean `native`?"));
    }
}
