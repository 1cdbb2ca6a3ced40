//! Compiles each library of runtime/ to one object file, which the compiler embeds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // OUT_DIR is target/PROFILE/build/PACKAGE/out. Every profile, and clippy, shares this folder.
    let shared = out.ancestors().nth(4).unwrap_or(&out).join("runtime");
    // faer takes minutes to compile, so further checkouts can use the first one's object.
    println!("cargo::rerun-if-env-changed=PYCC_NUMERICS_OBJECT");
    for library in ["c", "python", "numerics"] {
        let object = match env::var_os("PYCC_NUMERICS_OBJECT") {
            Some(ready) if library == "numerics" => ready.into(),
            _ => compile(library, &shared),
        };
        fs::copy(object, out.join(format!("{library}.o"))).expect("the object can be copied");
    }
}

fn compile(library: &str, shared: &Path) -> PathBuf {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let object = shared.join(format!("{library}-{target}.o"));
    let status = Command::new(env::var_os("CARGO").expect("cargo sets CARGO"))
        .args(["rustc", "--locked", "--crate-type=staticlib"])
        .args(["--manifest-path", "runtime/Cargo.toml", "--target", &target])
        .args([
            "--profile",
            if library == "numerics" {
                library
            } else {
                "release"
            },
        ])
        .arg(format!("--package=pycc-{library}"))
        .arg("--target-dir")
        .arg(shared)
        .arg("--")
        .arg(format!("--emit=obj={}", object.display()))
        // Flags for pycc itself, such as target-cpu, must not reach the machines of its users.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Crelocation-model=pic")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo can be run");
    assert!(status.success(), "runtime/{library} did not compile");
    object
}
