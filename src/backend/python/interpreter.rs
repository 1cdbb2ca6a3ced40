//! Running pycc's own Python packages in the user's CPython.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fmt, fs, io};

use rust_embed::Embed;
use tempfile::TempDir;

use super::Program;
use crate::diagnostics::Diagnostic;

#[derive(Embed)]
#[folder = "src/backend/python"]
#[include = "*.py"]
struct Bytecode;

#[derive(Embed)]
#[folder = "python"]
#[include = "*.py"]
struct Package;

pub struct Interpreter {
    path: PathBuf,
    /// Holds the packages, and the files that they read and write.
    folder: TempDir,
}

impl Interpreter {
    /// Without a choice, that of the active virtual environment, of pycc's own, or on `PATH`.
    pub fn new(chosen: Option<&Path>) -> Result<Self, Diagnostic> {
        let active = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
        let own = (env::current_exe().ok()).and_then(|it| Some(it.parent()?.parent()?.to_owned()));
        let mut environments = active.into_iter().chain(own);
        let usual = (environments.find(|folder| folder.join("pyvenv.cfg").is_file()))
            .map_or("python3".into(), |folder| folder.join("bin/python"));
        let interpreter = Self {
            path: chosen.map_or(usual, Path::to_owned),
            folder: tempfile::tempdir().map_err(no_workspace)?,
        };
        interpreter.install::<Bytecode>()?;
        interpreter.install::<Package>()?;
        Ok(interpreter)
    }

    pub fn install<Packages: Embed>(&self) -> Result<(), Diagnostic> {
        let mut files = Packages::iter().filter_map(|name| Some((Packages::get(&name)?, name)));
        files.try_for_each(|(file, name)| self.write(&name, &file.data).map(drop))
    }

    /// Writes a temporary file, and gives its path.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Diagnostic> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(no_workspace)?;
        fs::write(&path, contents).map_err(no_workspace)?;
        Ok(path)
    }

    /// The command that runs an installed package's `main`.
    pub fn command(&self, module: &str) -> Command {
        let mut command = Command::new(&self.path);
        command.arg("-B").arg(self.folder.path().join("launch.py"));
        command.arg(module);
        command
    }

    /// The contents of a `.pyc` file.
    pub fn assemble(&self, program: &Program) -> Result<Vec<u8>, Diagnostic> {
        let description = serde_json::to_vec(program).expect("it has only texts and numbers");
        let input = self.write("program.json", &description)?;
        let output = input.with_extension("pyc");
        let mut command = self.command("pycc_bytecode.assembler");
        let done = (command.args([&input, &output]).output()).map_err(|it| self.missing(it))?;
        let written = fs::read(&output).ok().filter(|_| done.status.success());
        written.ok_or_else(|| self.failure(done.status, &done.stderr))
    }

    pub fn missing(&self, error: io::Error) -> Diagnostic {
        Diagnostic::error(format!("cannot run {self}: {error}")).help(CHOOSE)
    }

    pub fn failure(&self, status: ExitStatus, said: &[u8]) -> Diagnostic {
        let error = Diagnostic::error(format!("{self} failed"));
        let said = format!("{status}\n{}", String::from_utf8_lossy(said));
        error.note(said.trim()).help(CHOOSE)
    }
}

impl fmt::Display for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.path.display())
    }
}

const CHOOSE: &str = "name the CPython to use with `--python PATH`";

fn no_workspace(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write temporary files for Python: {error}"))
        .help("set TMPDIR to a folder with room")
}
