//! The programs of the user's C toolchain, and a folder for them to work in.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, io, thread};

use tempfile::TempDir;

use crate::diagnostics::Diagnostic;
use crate::platform::HOST;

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

/// A program that is about to run.
pub struct Tool {
    pub command: Command,
    role: Role,
}

#[derive(Clone, Copy)]
struct Role {
    title: &'static str,
    /// The environment variable that names another program for it.
    variable: &'static str,
    /// Debian's packages for it.
    packages: &'static str,
}

impl Tool {
    pub fn compiler() -> Result<Self, Diagnostic> {
        let role = Role {
            title: "the C compiler",
            variable: "CC",
            packages: "gcc libc6-dev",
        };
        let driver = DRIVER.as_ref();
        let driver = driver.map_err(|error| role.fault("cannot find the C compiler".into(), error));
        let command = driver?.to_command();
        Ok(Self { command, role })
    }

    pub fn archiver() -> Result<Self, Diagnostic> {
        Self::named("the archiver", "AR", "ar", "binutils")
    }

    pub fn objcopy() -> Result<Self, Diagnostic> {
        Self::named("the object copier", "OBJCOPY", "objcopy", "binutils")
    }

    pub fn lld() -> Result<Self, Diagnostic> {
        Self::named("the linker for AMD GPUs", "LLD", "ld.lld", "lld")
    }

    fn named(
        title: &'static str,
        variable: &'static str,
        usual: &str,
        packages: &'static str,
    ) -> Result<Self, Diagnostic> {
        let mut words = words(variable)?.into_iter();
        let mut command = Command::new(words.next().unwrap_or(usual.into()));
        command.args(words);
        let role = Role {
            title,
            variable,
            packages,
        };
        Ok(Self { command, role })
    }

    /// Runs it, and gives the contents of the file that it has been told to write.
    pub fn run(mut self, output: &Path) -> Result<Vec<u8>, Diagnostic> {
        let Self { command, role } = &mut self;
        let name = format!("{} `{}`", role.title, command.get_program().display());
        let done = command.output();
        let done = done.map_err(|error| role.fault(format!("cannot run {name}"), error))?;
        let failure = |cause: String| {
            let error = Diagnostic::error(format!("{name} failed")).note(cause.trim());
            error.help(format!(
                "see that TMPDIR has room and the toolchain is whole (`apt install {}`), or name another in {}",
                role.packages, role.variable
            ))
        };
        if !done.status.success() {
            let said = String::from_utf8_lossy(&done.stderr);
            return Err(failure(format!("{}\n{said}", done.status)));
        }
        fs::read(output).map_err(|error| failure(format!("it wrote nothing: {error}")))
    }
}

impl Role {
    fn fault(self, message: String, cause: impl ToString) -> Diagnostic {
        let (packages, variable) = (self.packages, self.variable);
        Diagnostic::error(message)
            .note(cause.to_string())
            .help(format!(
                "see that it is installed (`apt install {packages}`), or name another in {variable}"
            ))
    }
}

/// The words of an environment variable, split as a shell would, but with nothing expanded.
pub fn words(variable: &str) -> Result<Vec<OsString>, Diagnostic> {
    let text = env::var_os(variable).unwrap_or_default();
    let words = shlex::bytes::split(text.as_encoded_bytes()).ok_or_else(|| {
        Diagnostic::error(format!("{variable} ends inside a quotation or an escape"))
            .note(format!("it is {}", text.display()))
    })?;
    Ok(words.into_iter().map(OsString::from_vec).collect())
}

/// A temporary folder.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Result<Self, Diagnostic> {
        tempfile::tempdir().map(Self).map_err(no_workspace)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, Diagnostic> {
        let path = self.path(name);
        fs::write(&path, contents).map_err(no_workspace)?;
        Ok(path)
    }
}

fn no_workspace(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write temporary files for linking: {error}"))
        .help("set TMPDIR to a folder with room")
}
