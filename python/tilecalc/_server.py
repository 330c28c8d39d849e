"""The one `tilecalc serve` process behind every call."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple


class Error(Exception):
    """The usage was wrong or the input unreadable, which is the program's exit code 2."""


class Answer(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def program() -> Path:
    """Returns the path of the program: `$TILECALC`, or the one that was installed with this module."""
    if os.environ.get("TILECALC"):
        return Path(os.environ["TILECALC"])
    for prefix in Path(__file__).absolute().parents:
        if (prefix / "libexec/tilecalc").is_dir():
            return prefix / "bin/tilecalc"
    raise Error("the program was not installed with this module; name it in $TILECALC")


class Server:
    _process: subprocess.Popen[str] | None

    def __init__(self) -> None:
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self.close)

    def ask(self, arguments: list[str], stdin: str = "") -> Answer:
        request = json.dumps({"arguments": arguments, "stdin": stdin, "folder": os.getcwd()})
        with self._lock:
            process = self._running()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(request + "\n")
                process.stdin.flush()
                line = process.stdout.readline()
            except BaseException:  # after Ctrl-C, the next call would get this call's answer
                self.close()
                raise
            if not line.endswith("\n"):
                raise Error(f"tilecalc has ended with the status {process.wait()}")
        return Answer(**json.loads(line))

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process:
                # A forked child may hold the pipe open, so closing it would not be enough.
                process.terminate()
                with contextlib.suppress(BrokenPipeError):
                    process.__exit__(None, None, None)

    def _forget(self) -> None:
        self._lock = threading.RLock()
        self._process = None

    def _running(self) -> subprocess.Popen[str]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [program(), "serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                env={"PYTHON": sys.executable, **os.environ},
                start_new_session=True,  # so that Ctrl-C at Python's prompt leaves it alone
            )
        return self._process
