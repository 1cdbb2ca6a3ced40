# Installs what the other scripts need. They source it, and then run in the repository's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs those of the named Debian packages that are missing. Does nothing on other systems.
debian_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing ${missing[*]}"
    "${apt[@]}" update || true # One unreachable source need not hide the others.
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

need() {
    command -v "$1" >/dev/null || fail "install $2"
}

has_llvm() {
    local config
    for config in "${LLVM_SYS_221_PREFIX:-/usr}/bin/llvm-config" llvm-config-22 llvm-config; do
        [[ $("$config" --version 2>/dev/null) == 22.* ]] && return
    done
    return 1
}

# Everything that building pycc takes. Cargo itself refuses a Rust that is too old.
toolchain() {
    debian_packages build-essential llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev python3-venv ||
        fail "could not install those packages; if your release has no LLVM 22, see apt.llvm.org"
    # Debian 12 has a recent Rust under these names.
    command -v cargo >/dev/null || debian_packages cargo-web rustfmt-web rust-web-clippy || true
    need cargo "Rust 1.95 or later: see rustup.rs"
    need cc "a C compiler, such as gcc"
    has_llvm || fail "install LLVM 22 with its static libraries, and the development files of zlib," \
        "zstd and libffi; if its llvm-config is not on PATH, set LLVM_SYS_221_PREFIX"
}

# Activates the virtual environment in folder $1, with the dependency group $2 of pyproject.toml.
python_environment() {
    if [[ ! -x $1/bin/pip ]]; then
        python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' && python3 -m venv "$1" ||
            fail "install Python 3.11 or later as python3, with its venv module"
    fi
    source "$1/bin/activate"
    python -m pip install --quiet 'pip>=25.1'
    python -m pip install --quiet --group "$2"
}
