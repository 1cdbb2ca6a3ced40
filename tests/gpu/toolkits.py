"""Where the tests find PoCL, and NVIDIA's assembler and header.

Run it to install PoCL. It prints the value for OCL_ICD_VENDORS.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

# Debian 12's PoCL does not take SPIR-V. conda-forge's comes with spirv-val and OpenCL's headers.
POCL = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pycc-tests/pocl"
VENDORS = POCL / "etc/OpenCL/vendors"
NVIDIA = Path(sysconfig.get_path("purelib")) / "nvidia"


def install() -> None:
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if not conda:
        sys.exit("error: install micromamba, mamba or conda, to get PoCL from conda-forge")
    create = [conda, "create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge"]
    packages = ["pocl-cpu=7.1", "opencl-headers", "spirv-tools"]
    subprocess.run([*create, "--prefix", POCL, *packages], stdout=sys.stderr, check=True)


if __name__ == "__main__":
    if not VENDORS.exists():
        install()
    print(VENDORS)
