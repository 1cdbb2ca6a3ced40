//! Commands and flags. The doc comments are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;

use super::passes;
use crate::backend::llvm::target;
use crate::manifest::Emit;
use crate::pipeline::Listing;
use crate::verify::Effort;

#[derive(Parser)]
#[command(version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// The manifest [default: the nearest pycc.toml, or pyproject.toml with a tool.pycc table]
    #[arg(long, global = true, value_name = "PATH")]
    pub manifest: Option<PathBuf>,

    /// Put every output under this folder
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,

    /// Compile every module for this: portable, native, or an LLVM CPU name
    #[arg(long, global = true, value_parser = cpu)]
    pub cpu: Option<String>,

    /// Write these outputs for every module, separated by commas
    #[arg(long, global = true, value_name = "OUTPUTS", value_delimiter = ',')]
    pub emit: Vec<Emit>,

    /// The CPython that runs `verify`, `init --from` and `globals = "import"`, and assembles bytecode [default: the virtual environment's, or python3]
    #[arg(long, global = true, value_name = "PATH")]
    pub python: Option<PathBuf>,

    /// Leave out these optimisations, separated by commas
    #[arg(long, global = true, value_name = "PASS", value_delimiter = ',', value_parser = passes::optional())]
    pub skip_pass: Vec<String>,

    /// How to write diagnostics and results
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Print only errors and warnings
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,

    /// Also print what was compiled, the CPU levels and the time of each stage
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a first manifest, with signatures from annotations
    Init {
        /// The file whose functions to export [default: those of the project, or a new example]
        #[arg(value_name = "FILE.py")]
        source: Option<PathBuf>,

        /// Run a script that uses `CC` of pycc or numba.pycc, and export what it does
        #[arg(long, value_name = "SCRIPT.py", conflicts_with = "source")]
        from: Option<PathBuf>,
    },
    /// Compile what has changed in the modules of the manifest
    Build {
        /// The import names of the modules [default: all]
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,
    },
    /// Build now, and again whenever the manifest or a source changes
    Watch {
        /// The import names of the modules [default: all]
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,

        /// A program and its arguments, to run after each good build
        #[arg(last = true, value_name = "COMMAND")]
        command: Vec<OsString>,
    },
    /// Report errors without generating code
    Check {
        /// The import names of the modules [default: all]
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,

        /// Write the compiler's intermediate code to standard output; with a pass, before and after it
        #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "final", value_parser = passes::listing())]
        print_ir: Option<Listing>,
    },
    /// Show what becomes of each line: types, memory, checks, vectors and threads
    Explain {
        /// The exports, as `symbol` or `module.symbol` [default: all]
        #[arg(value_name = "SYMBOL")]
        symbols: Vec<String>,

        /// Write one self-contained page instead, which also has the IR and the assembly
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        html: Option<PathBuf>,
    },
    /// Run compiled code and its source on the same inputs, and report any difference
    Verify {
        /// The exports, as `symbol` or `module.symbol` [default: all]
        #[arg(value_name = "SYMBOL")]
        symbols: Vec<String>,

        #[command(flatten)]
        effort: Effort,
    },
    /// Remove the outputs and the cache
    Clean,
    /// Print a script that completes pycc's commands and flags in a shell
    Completions { shell: Shell },
    /// Print the JSON schema of the manifest, for editors
    Schema,
    /// Build a module for the `pycc.CC` that is on standard input and output
    #[command(hide = true)]
    ForScript,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    /// Source lines, underlined
    Human,
    /// One JSON object on each line: diagnostics on stderr, and results on stdout
    Json,
}

fn cpu(choice: &str) -> Result<String, String> {
    match target::levels(choice) {
        Ok(_) => Ok(choice.to_owned()),
        Err(error) => Err(error.help.unwrap_or(error.message)),
    }
}
