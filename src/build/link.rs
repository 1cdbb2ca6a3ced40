//! Linking compiled code, its tables and the runtime into one shared object.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, io, thread};

use crate::backend::llvm::boundary;
use crate::diagnostics::Diagnostic;
use crate::interface::{CApi, Extension, Library};
use crate::pipeline::Compiled;
use crate::platform::{Cpu, HOST};

macro_rules! runtime {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".o"))
    };
}

static PYTHON_RUNTIME: &[u8] = runtime!("python");
static C_RUNTIME: &[u8] = runtime!("c");
static NUMERICS: &[u8] = runtime!("numerics");

/// The variables that can change what a link makes.
pub const ENVIRONMENT: [&str; 3] = ["CC", "CFLAGS", "PATH"];

/// The C compiler, which knows where the linker and the system's libraries are.
static DRIVER: LazyLock<Result<cc::Tool, cc::Error>> = LazyLock::new(|| {
    cc::Build::new()
        .target(HOST.triple)
        .host(HOST.triple)
        .opt_level(0)
        .cargo_metadata(false)
        .cargo_warnings(false)
        .no_default_flags(true)
        .warnings(false)
        .try_get_compiler()
});

/// Does some work while the C compiler is being found, which takes a few milliseconds.
pub fn prepare_during<T>(work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        // If there is no thread to be had, the first link does the search.
        let _ = thread::Builder::new().spawn_scoped(scope, || LazyLock::force(&DRIVER));
        work()
    })
}

/// `cpus` are the levels that the code was compiled for.
pub fn extension(compiled: &Compiled, cpus: &[Cpu]) -> Result<Vec<u8>, Diagnostic> {
    let extension = Extension::new(&compiled.interface, cpus);
    let objects = [&boundary::extension(&extension)?, PYTHON_RUNTIME];
    // CPython's symbols stay undefined: the process that imports the module has them.
    link(compiled, objects, &[&extension.init], &[])
}

pub fn library(
    compiled: &Compiled,
    api: &CApi,
    cpus: &[Cpu],
    file_name: &str,
) -> Result<Vec<u8>, Diagnostic> {
    let objects = [&boundary::library(&Library::new(api, cpus))?, C_RUNTIME];
    let flags = ["-Wl,-z,defs", &format!("-Wl,-soname,{file_name}")];
    link(compiled, objects, &Vec::from_iter(api.symbols()), &flags)
}

fn link(
    compiled: &Compiled,
    boundary: [&[u8]; 2],
    visible: &[&str],
    flags: &[&str],
) -> Result<Vec<u8>, Diagnostic> {
    let folder = tempfile::tempdir().map_err(no_workspace)?;
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(no_workspace).map(|()| path)
    };
    let output = folder.path().join("output.so");
    let driver = DRIVER
        .as_ref()
        .map_err(|error| missing("cc", &error.to_string()))?;
    let mut command = driver.to_command();
    command.arg("-shared").arg("-o").arg(&output);
    let objects = compiled.objects.iter().map(Vec::as_slice).chain(boundary);
    let numerics = compiled.uses_numerics.then_some(NUMERICS);
    for (index, object) in objects.chain(numerics).enumerate() {
        command.arg(write(&format!("{index}.o"), object)?);
    }
    let names = String::from_iter(visible.iter().map(|name| format!("\"{name}\"; ")));
    let script = format!("{{ global: {names}local: *; }};");
    command.args(["-Xlinker", "--version-script", "-Xlinker"]);
    command.arg(write("visible.map", script.as_bytes())?);
    command.args(["-s", "-Wl,--gc-sections,--as-needed,-z,noexecstack"]);
    run(command.args(flags).args(["-lm", "-lpthread", "-ldl"]))?;
    fs::read(&output).map_err(|error| failure(&command, &format!("it wrote nothing: {error}")))
}

fn run(command: &mut Command) -> Result<(), Diagnostic> {
    let program = command.get_program().display().to_string();
    let output = (command.output()).map_err(|error| missing(&program, &error.to_string()))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(failure(
        command,
        format!("{}\n{said}", output.status).trim(),
    ))
}

fn missing(program: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "cannot run the C compiler `{program}`, which links the output"
    ))
    .note(cause)
    .help("install gcc or clang (`apt install gcc libc6-dev`), or name yours in CC")
}

fn failure(command: &Command, cause: &str) -> Diagnostic {
    let program = Path::new(command.get_program()).display();
    Diagnostic::error(format!("linking with the C compiler `{program}` failed"))
        .note(cause)
        .help("it needs a linker and the C library's files (`apt install gcc libc6-dev`)")
}

fn no_workspace(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write temporary files for linking: {error}"))
        .help("set TMPDIR to a folder with room")
}
