"""`pycc watch`, with real file events. Tests wait for its messages, never for a time."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading

import pytest
from harness import PYCC, Module, project

PATIENCE = 300
SHOW = [sys.executable, "-BSc", "import watched, json; print(json.dumps({'f': watched.f(0.0)}))"]


def source(number):
    return f"def f(x):\n    return x + {number}\n"


class Watch:
    def __init__(self, folder, command):
        self.folder, self.messages = folder, queue.Queue()
        self.process = subprocess.Popen(
            [PYCC, "watch", "--message-format", "json", "--", *command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for line in self.process.stdout:
            self.messages.put(json.loads(line))

    def until(self, key):
        """The messages up to the next that has this key."""
        found = [self.messages.get(timeout=PATIENCE)]
        while key not in found[-1]:
            found.append(self.messages.get(timeout=PATIENCE))
        return found

    def gives(self, number):
        """Wait for a good build, after which the command shows this number."""
        found = []
        while not found or found[-1]["f"] != number:
            found += self.until("f")
        return found + self.until("status")

    def fails(self, words):
        found = self.until("success")
        assert not found[-1]["success"]
        assert any(words in message.get("message", "") for message in found)

    def write(self, name, text):
        """Save as an editor does, by a rename."""
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / "swap~").write_text(text)
        (self.folder / "swap~").rename(self.folder / name)

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)


@pytest.fixture
def watch():
    started = []

    def start(text, command=SHOW):
        folder = project(text, {"f": "f8(f8)"}, name="watched")
        started.append(Watch(folder, command))
        return started[-1]

    yield start
    for each in started:
        each.stop(signal.SIGTERM)


def test_every_way_of_saving(watch):
    session = watch(source(1))
    path = session.folder / "source.py"
    session.gives(1)
    loaded = Module(session.folder).native
    path.write_text(source(2))
    session.gives(2)
    session.write("source.py", source(3))
    session.gives(3)
    path.rename(path.with_suffix(".bak"))
    path.write_text(source(4))
    session.gives(4)
    for number in range(5, 31):
        path.write_text(source(number))
    session.gives(30)
    assert loaded.f(0.0) == 1
    assert session.stop() == 0


def test_faults_are_reported_and_the_last_good_output_stays(watch):
    session = watch("def f(:\n")
    session.fails("")
    session.write("source.py", source(1))
    session.gives(1)
    output, manifest = session.folder / "watched.abi3.so", session.folder / "pycc.toml"
    good, text = output.read_bytes(), manifest.read_text()
    session.write("source.py", "def f(x):\n    return nope\n")
    session.fails("nope")
    (session.folder / "source.py").unlink()
    session.fails("there is no file")
    session.write("pycc.toml", "[[module")
    session.fails("invalid TOML")
    manifest.unlink()
    session.fails("cannot read")
    assert output.read_bytes() == good
    session.write("other.py", source(2))
    session.write("pycc.toml", text.replace("source.py", "other.py"))
    session.gives(2)


def test_imports_that_come_later(watch, tmp_path):
    session = watch(source(1))
    session.gives(1)
    session.write("source.py", "from deep.er.numbers import N\n" + source("N"))
    session.fails("deep.er.numbers")
    session.write("deep/er/numbers.py", "N = 2\n")
    session.gives(2)
    (session.folder / "deep").rename(session.folder / "gone")
    session.fails("deep.er.numbers")
    (session.folder / "deep/er").mkdir(parents=True)
    (session.folder / "deep/er/numbers.py").symlink_to(tmp_path / "linked.py")
    for number in [3, 4]:
        (tmp_path / "linked.py").write_text(f"N = {number}\n")
        session.gives(number)


def test_only_a_change_to_an_input_starts_a_build(watch):
    session = watch(source(1))
    session.gives(1)
    session.write("unrelated.py", "")
    session.write("source.py", source(1))
    manifest = session.folder / "pycc.toml"
    session.write("pycc.toml", manifest.read_text() + "# Changed.\n")
    found = session.gives(1)
    assert found[0] == {"reason": "changed", "path": str(manifest)}
    assert [message.get("reason") for message in found[1:]] == [
        "module",
        "finished",
        None,
        "command",
    ]


@pytest.mark.parametrize(("command", "key"), [(["false"], "status"), (["./absent"], "severity")])
def test_a_command_that_fails_does_not_end_it(watch, command, key):
    session = watch(source(1), command)
    session.until(key)
    session.write("source.py", source(2))
    session.until(key)
    assert session.stop() == 0


def test_a_command_that_lingers_is_ended(watch):
    """The first ignores the request, and the second does not."""
    script = 'test -e once || trap "" TERM; touch once; echo "{\\"pid\\": $$}"; exec sleep 600'
    session = watch(source(1), ["sh", "-c", script])
    pids = [session.until("pid")[-1]["pid"]]
    session.write("source.py", source(2))
    pids.append(session.until("pid")[-1]["pid"])
    assert session.stop() == 0
    assert not any(os.path.exists(f"/proc/{pid}") for pid in pids)


def test_ctrl_c_during_a_build_leaves_nothing_behind(watch):
    session = watch(source(1), [])
    session.until("success")
    before = {path.name for path in session.folder.iterdir()}
    many = "".join(f'g{i} = {{ function = "f", signature = "f8(f8)" }}\n' for i in range(200))
    session.write("pycc.toml", (session.folder / "pycc.toml").read_text() + many)
    session.until("path")
    assert session.stop() == 0
    assert {path.name for path in session.folder.iterdir()} == before
    assert Module(session.folder).native.f(0.0) == 1
