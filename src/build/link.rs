//! Linking compiled code, its tables and the runtime into one file.

use std::env;
use std::ffi::OsString;

pub use super::tools::prepare_during;
use super::tools::{self, Tool, Workspace};
use crate::backend::llvm::target::Format;
use crate::backend::llvm::{Joined, boundary};
use crate::diagnostics::Diagnostic;
use crate::interface::{CApi, Extension, Library, MARKER};
use crate::pipeline::Compiled;
use crate::platform::{Cpu, SYSTEM_LIBRARIES};

macro_rules! runtime {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".o"))
    };
}

static PYTHON_RUNTIME: &[u8] = runtime!("python");
static C_RUNTIME: &[u8] = runtime!("c");
static GPU: &[u8] = runtime!("gpu");
static NUMERICS: &[u8] = runtime!("numerics");

/// The variables that can change what a link makes.
pub const ENVIRONMENT: [&str; 7] = ["CC", "CFLAGS", "LDFLAGS", "AR", "OBJCOPY", "LLD", "PATH"];

/// `cpus` are the levels that the code was compiled for.
pub fn extension(compiled: &Compiled, cpus: &[Cpu]) -> Result<Vec<u8>, Diagnostic> {
    let extension = Extension::new(&compiled.interface, cpus);
    let parts = Parts::new(compiled, &boundary::extension(&extension)?, PYTHON_RUNTIME)?;
    // CPython's symbols stay undefined: the process that imports the module has them.
    parts.shared(&[&extension.init], &[])
}

/// A module's code behind its C interface.
pub struct CLibrary<'a> {
    pub compiled: &'a Compiled,
    pub api: CApi<'a>,
    pub cpus: &'a [Cpu],
}

impl CLibrary<'_> {
    fn boundary(&self, format: Format) -> Result<Vec<u8>, Diagnostic> {
        boundary::library(&Library::new(&self.api, self.cpus), format)
    }

    fn parts(&self) -> Result<Parts, Diagnostic> {
        Parts::new(self.compiled, &self.boundary(Format::Object)?, C_RUNTIME)
    }

    pub fn shared(&self, soname: &str) -> Result<Vec<u8>, Diagnostic> {
        let flags = ["-Wl,-z,defs", &format!("-Wl,-soname,{soname}")];
        (self.parts()?).shared(&Vec::from_iter(self.api.symbols()), &flags)
    }

    pub fn object(&self) -> Result<Vec<u8>, Diagnostic> {
        let visible = Vec::from_iter(self.api.symbols().map(|it| (it, it)));
        self.parts()?.relocatable(&visible)
    }

    /// Everything but the runtime.
    pub fn joined(&self) -> Result<Joined, Diagnostic> {
        let boundary = self.boundary(Format::Bitcode)?;
        let parts = [&boundary].into_iter().chain(&self.compiled.bitcode);
        Joined::new(&self.compiled.interface.name, parts.map(Vec::as_slice))
    }

    /// The object that `joined` lacks.
    pub fn runtime(&self, joined: &Joined) -> Result<Vec<u8>, Diagnostic> {
        let visible = Vec::from_iter(joined.imports.iter().map(|(old, new)| (&**old, &**new)));
        Parts::with_runtime(self.compiled, [], C_RUNTIME)?.relocatable(&visible)
    }
}

/// A static library with one member.
pub fn archive(member: &str, object: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let folder = Workspace::new()?;
    let (mut archiver, output) = (Tool::archiver()?, folder.path("output.a"));
    // `D` leaves out dates and owners.
    archiver.command.arg("crsD").arg(&output);
    archiver.command.arg(folder.write(member, object)?);
    archiver.run(&output)
}

/// Objects that have been written out, and a linker that has been told of them.
struct Parts {
    folder: Workspace,
    linker: Tool,
    keeps_symbols: bool,
}

impl Parts {
    fn new(compiled: &Compiled, boundary: &[u8], runtime: &[u8]) -> Result<Self, Diagnostic> {
        let code = compiled.objects.iter().map(Vec::as_slice).chain([boundary]);
        Self::with_runtime(compiled, code, runtime)
    }

    fn with_runtime<'a>(
        compiled: &Compiled,
        code: impl IntoIterator<Item = &'a [u8]>,
        runtime: &'a [u8],
    ) -> Result<Self, Diagnostic> {
        let (folder, mut linker) = (Workspace::new()?, Tool::compiler()?);
        let numerics = compiled.uses_numerics.then_some(NUMERICS);
        let gpu = compiled.interface.on_gpu().next().map(|_| GPU);
        let libraries = [runtime].into_iter().chain(numerics).chain(gpu);
        for (index, object) in code.into_iter().chain(libraries).enumerate() {
            (linker.command).arg(folder.write(&format!("{index}.o"), object)?);
        }
        linker.command.arg("-Wl,--gc-sections,-z,noexecstack");
        // Each has a copy of `std`, a few of whose symbols stay global.
        (linker.command).args(numerics.and(gpu).map(|_| "-Wl,-z,muldefs"));
        Ok(Self {
            folder,
            linker,
            keeps_symbols: compiled.is_debug,
        })
    }

    fn shared(mut self, visible: &[&str], flags: &[&str]) -> Result<Vec<u8>, Diagnostic> {
        let (command, output) = (&mut self.linker.command, self.folder.path("output.so"));
        command.arg("-shared").arg("-o").arg(&output);
        let names = String::from_iter(visible.iter().map(|name| format!("\"{name}\"; ")));
        let script = format!("{{ global: {names}local: *; }};");
        command.args(["-Xlinker", "--version-script", "-Xlinker"]);
        command.arg(self.folder.write("visible.map", script)?);
        command.args((!self.keeps_symbols).then_some("-s"));
        // The user's flags come after pycc's, which they may then overrule.
        command.args(flags).args(tools::words("LDFLAGS")?);
        command.arg("-Wl,--as-needed").args(SYSTEM_LIBRARIES);
        (self.linker.run(&output)).map_err(|error| match env::var_os("LDFLAGS") {
            Some(flags) => error.note(format!("LDFLAGS is `{}`", flags.display())),
            None => error,
        })
    }

    /// One object, in which every symbol is local but these, each by its old name and its new one.
    /// Any number of such objects can be in one program, each with a runtime of its own.
    fn relocatable(mut self, visible: &[(&str, &str)]) -> Result<Vec<u8>, Diagnostic> {
        let (folder, command) = (&self.folder, &mut self.linker.command);
        let (linked, output) = (folder.path("linked.o"), folder.path("output.o"));
        command.args(["-r", "-nostdlib", "-Wl,--build-id=none"]);
        command.args(visible.iter().map(|(old, _)| format!("-Wl,-u,{old}")));
        command.arg("-o").arg(&linked);
        self.linker.run(&linked)?;

        let mut objcopy = Tool::objcopy()?;
        let command = &mut objcopy.command;
        for &(old, new) in visible {
            // GNU's objcopy goes by the new name, and LLVM's by the old.
            command.args(["-G", old, "-G", new]);
            command.args((old != new).then(|| format!("--redefine-sym={old}={new}")));
        }
        // A later link would keep only one object's copy of a group, though its symbols are local.
        command.arg("--remove-section=.group");
        command.args((!self.keeps_symbols).then_some("--strip-unneeded"));
        // The runtime alone has no tables, which is where other outputs have the marker.
        let mut marker = OsString::from("--add-section=.comment.pycc=");
        marker.push(folder.write("marker", MARKER)?);
        command.arg(marker).arg(&linked).arg(&output);
        objcopy.run(&output)
    }
}
