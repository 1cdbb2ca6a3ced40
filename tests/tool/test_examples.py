"""The programs in examples/, built and run as their users would."""

import os
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest
from harness import PYCC, REPOSITORY, pycc

OUTPUTS = shutil.ignore_patterns("build", "*.so", "*.pyi")


def copy_of(example, folder):
    return shutil.copytree(REPOSITORY / "examples" / example, folder / example, ignore=OUTPUTS)


def test_the_tour_is_the_one_that_cpython_finds(tmp_path):
    folder = copy_of("tour", tmp_path)
    done = pycc("build", cwd=folder)
    assert done.returncode == 0, done.stderr
    printed = subprocess.check_output([sys.executable, "main.py"], cwd=folder, text=True)
    assert "for the same trip" in printed
    assert "times as fast" in printed


# Every process of the cluster starts with this. It lists each address, and refuses all but loopback.
WATCH_SOCKETS = """
import os, sys

def watch(event, args):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        with open(os.environ["ADDRESSES"], "a") as log:
            print(args[1][0], file=log)
        if args[1][0] not in ("127.0.0.1", "::1"):
            raise PermissionError(args[1])

sys.addaudithook(watch)
"""


def test_a_dask_cluster_on_loopback_finds_the_tremor(tmp_path):
    folder, addresses = copy_of("tremors", tmp_path), tmp_path / "addresses"
    done = pycc("build", "--cpu", "native", cwd=folder)
    assert done.returncode == 0, done.stderr
    (tmp_path / "sitecustomize.py").write_text(WATCH_SOCKETS)
    env = os.environ | {"PYTHONPATH": str(tmp_path), "ADDRESSES": str(addresses)}
    printed = subprocess.check_output([sys.executable, "scan.py"], cwd=folder, env=env, text=True)
    assert printed.splitlines() == [
        "8 chunks on 2 workers",
        "1024 of 1024 stations felt a tremor",
        "It reached the one at (11, 20) first",
    ]
    assert {"127.0.0.1"} <= set(addresses.read_text().split()) <= {"127.0.0.1", "::1"}


@pytest.fixture(scope="module")
def dtmf(tmp_path_factory):
    folder = copy_of("dtmf", tmp_path_factory.mktemp("examples"))
    subprocess.run(["make", f"PYCC={PYCC}"], cwd=folder, check=True)
    return folder / "build/dtmf"


def test_dialled_tones_are_those_of_cpython(dtmf):
    synthesize = runpy.run_path(REPOSITORY / "examples/dtmf/tones.py")["synthesize"]
    sound = subprocess.check_output([dtmf, "dial", "123A-456B-789C-*0#D"])
    assert sound == synthesize(np.arange(16, dtype="u1"), 8000).tobytes()


@pytest.mark.parametrize("number", ["123A456B789C*0#D", "5550000", ""])
def test_a_number_is_heard_through_noise(dtmf, number):
    sound = np.frombuffer(subprocess.check_output([dtmf, "dial", number]), "i2")
    noisy = sound + np.random.default_rng(0).integers(-4000, 4000, len(sound), "i2")
    assert subprocess.check_output([dtmf, "hear"], input=noisy.tobytes()).decode() == number + "\n"


def test_an_exception_reaches_c_with_its_place(dtmf):
    done = subprocess.run([dtmf, "dial", "55x"], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "there is no key at position 2" in done.stderr
    assert "tones.py" in done.stderr
