//! Options, as they are handed down from `[build]` to a module, and from there to an export.

use super::kernels::AMD_GPUS;
use super::model::{CAbi, Device, Emit, Options, Stated};
use super::table::{Entry, Table};
use crate::diagnostics::{Diagnostic, Diagnostics, Span};
use crate::types::Arithmetic;

/// The options that cannot differ between the exports of one module.
const MODULE_OPTIONS: [&str; 6] = ["emit", "cpu", "c-prefix", "version", "globals", "amd-gpu"];

#[derive(Clone)]
pub struct Settings {
    pub emit: Vec<Emit>,
    pub cpu: Option<(String, Span)>,
    pub c_prefix: Option<String>,
    pub imports_globals: bool,
    pub version: Option<String>,
    pub amd_gpu: &'static str,
    pub c_abi: CAbi,
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            emit: vec![Emit::Extension],
            cpu: None,
            c_prefix: None,
            imports_globals: false,
            version: None,
            amd_gpu: AMD_GPUS[0],
            c_abi: CAbi::Status,
            options: Options {
                bounds_check: true,
                fast_math: false,
                debug: false,
                parallel: false,
                nogil: false,
                arithmetic: None,
                stated: Stated::default(),
                device: Device::Cpu,
            },
        }
    }
}

impl Settings {
    /// These settings, with the options of a module or of `[build]` taken from `table`.
    pub fn for_module(&self, table: &mut Table, diagnostics: &mut Diagnostics) -> Self {
        let mut reader = Reader { table, diagnostics };
        let cpu = |entry: Entry| Ok((entry.read()?, entry.span));
        let globals = |entry: Entry| entry.choice(&[("static", false), ("import", true)]);
        let amd_gpu = |entry: Entry| entry.choice(&AMD_GPUS.map(|it| (it, it)));
        Self {
            amd_gpu: reader.take("amd-gpu", amd_gpu).unwrap_or(self.amd_gpu),
            emit: reader.take("emit", emit).unwrap_or(self.emit.clone()),
            cpu: reader.take("cpu", cpu).or(self.cpu.clone()),
            c_prefix: reader.take("c-prefix", c_prefix).or(self.c_prefix.clone()),
            imports_globals: (reader.take("globals", globals)).unwrap_or(self.imports_globals),
            version: reader.take("version", version).or(self.version.clone()),
            ..self.with_export_options(reader)
        }
    }

    /// These settings, with the options of an export taken from `table`.
    pub fn for_export(&self, table: &mut Table, diagnostics: &mut Diagnostics) -> Self {
        let is_misplaced = |entry: &mut Entry| MODULE_OPTIONS.contains(&entry.key.as_str());
        for Entry { key, key_span, .. } in table.entries.extract_if(.., is_misplaced) {
            let error = Diagnostic::error(format!("`{key}` cannot be set for one export"));
            diagnostics.push(error.at(key_span).help("set it on the module"));
        }
        self.with_export_options(Reader { table, diagnostics })
    }

    fn with_export_options(&self, mut reader: Reader) -> Self {
        let (outer, has) = (self.options.stated, |key| {
            reader.table.span_of(key).is_some()
        });
        let stated = Stated {
            bounds_check: outer.bounds_check || has("bounds-check"),
            fast_math: outer.fast_math || has("fast-math"),
            parallel: outer.parallel || has("parallel"),
            nogil: outer.nogil || has("nogil"),
        };
        let rules = [("python", Arithmetic::Python), ("numba", Arithmetic::Numba)];
        let arithmetic = reader.take("arithmetic", |entry| entry.choice(&rules));
        let abis = [("status", CAbi::Status), ("plain", CAbi::Plain)];
        let c_abi = reader.take("c-abi", |entry| entry.choice(&abis));
        let mut flag = |key, inherited| reader.take(key, |it| it.read()).unwrap_or(inherited);
        Self {
            c_abi: c_abi.unwrap_or(self.c_abi),
            options: Options {
                bounds_check: flag("bounds-check", self.options.bounds_check),
                fast_math: flag("fast-math", self.options.fast_math),
                debug: flag("debug", self.options.debug),
                parallel: flag("parallel", self.options.parallel),
                nogil: flag("nogil", self.options.nogil),
                arithmetic: arithmetic.or(self.options.arithmetic),
                stated,
                device: Device::Cpu,
            },
            ..self.clone()
        }
    }
}

struct Reader<'a, 'text> {
    table: &'a mut Table<'text>,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_, '_> {
    /// The value of an option, if it is there and valid.
    fn take<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Entry) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.diagnostics.keep(read(self.table.take(key)?))
    }
}

fn emit(entry: Entry) -> Result<Vec<Emit>, Diagnostic> {
    let outputs = [
        ("extension", Emit::Extension),
        ("shared", Emit::Shared),
        ("static", Emit::Static),
        ("object", Emit::Object),
        ("bitcode", Emit::Bitcode),
        ("llvm-ir", Emit::LlvmIr),
        ("asm", Emit::Asm),
        ("bytecode", Emit::Bytecode),
        ("spirv", Emit::Spirv),
        ("ptx", Emit::Ptx),
        ("hsaco", Emit::Hsaco),
    ];
    let output = |item: &Entry| item.choice(&outputs);
    entry.items()?.iter().map(output).collect()
}

fn c_prefix(entry: Entry) -> Result<String, Diagnostic> {
    let prefix: String = entry.read()?;
    let is_word = prefix
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || prefix.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(entry.invalid("a C name cannot start with this"));
    }
    Ok(prefix)
}

/// The form that pkg-config and CMake both compare rightly.
fn version(entry: Entry) -> Result<String, Diagnostic> {
    let version: String = entry.read()?;
    let is_number = |part: &str| !part.starts_with('+') && part.parse::<u32>().is_ok();
    if !version.splitn(4, '.').all(is_number) {
        return Err(entry.invalid("expected up to four numbers, as in `1.4.2`"));
    }
    Ok(version)
}
