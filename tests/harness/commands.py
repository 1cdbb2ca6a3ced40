"""Running the C toolchain, and the programs that it makes."""

import os
import subprocess


def run(*command, cwd=None, env=None):
    """Fail unless the command succeeds without a warning, and return its output."""
    __tracebackhide__ = True
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout
