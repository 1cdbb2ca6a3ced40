//! Compiles each library of runtime/ to one object file, which the compiler embeds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-env-changed=PYCC_NUMERICS_OBJECT");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    // OUT_DIR is target/PROFILE/build/PACKAGE/out. Every profile, and clippy, shares this folder.
    let shared = out.ancestors().nth(4).unwrap_or(&out).join("runtime");
    let runtime = Runtime { target, shared };
    for library in ["c", "gpu", "python"] {
        let object = runtime.object(library);
        runtime.compile(library, "release", &object);
        fs::copy(object, out.join(format!("{library}.o")))?;
    }
    fs::copy(runtime.numerics()?, out.join("numerics.o")).map(drop)
}

struct Runtime {
    target: String,
    shared: PathBuf,
}

impl Runtime {
    fn object(&self, name: &str) -> PathBuf {
        self.shared.join(format!("{name}-{}.o", self.target))
    }

    /// It takes minutes, and cargo would compile it again for a new clone's file dates. So the
    /// object is named after the contents of its sources.
    fn numerics(&self) -> io::Result<PathBuf> {
        if let Some(ready) = env::var_os("PYCC_NUMERICS_OBJECT") {
            return Ok(ready.into());
        }
        let mut hasher = DefaultHasher::new();
        for source in ["Cargo.lock", "Cargo.toml", "numerics"] {
            hash_contents(&Path::new("runtime").join(source), &mut hasher)?;
        }
        let object = self.object(&format!("numerics-{:016x}", hasher.finish()));
        if !object.exists() {
            self.compile("numerics", "numerics", &object);
        }
        Ok(object)
    }

    fn compile(&self, library: &str, profile: &str, object: &Path) {
        let status = Command::new(env::var_os("CARGO").expect("cargo sets CARGO"))
            .args(["rustc", "--locked", "--crate-type=staticlib"])
            .arg(format!("--manifest-path=runtime/{library}/Cargo.toml"))
            .args(["--target", &self.target, "--profile", profile])
            .arg("--target-dir")
            .arg(&self.shared)
            .arg("--")
            .arg(format!("--emit=obj={}", object.display()))
            // Flags for pycc itself, such as target-cpu, must not reach the machines of its users.
            .env("CARGO_ENCODED_RUSTFLAGS", "-Crelocation-model=pic")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()
            .expect("cargo can be run");
        assert!(status.success(), "runtime/{library} did not compile");
    }
}

fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|contents| contents.hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|it| hash_contents(it, hasher))
}
