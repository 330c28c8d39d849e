"""Tiles and runs Huawei Ascend operators, through one long-lived `tilecalc` process.

A case is shorthand, such as `"Round x=8x1024:fp16"`, to which keywords add further words; or a dict, as in a case file.
`plugin` is the folder of your own operator, and `flags` are any further arguments of the command.
"""

from __future__ import annotations

import csv
import io
import json
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilecalc._server import Answer, Error, Server, program
from tilecalc._words import case_arguments, loaded, saved, text_of, value_of

if TYPE_CHECKING:  # the NumPy of old systems lacks it
    from numpy.typing import NDArray

__all__ = ["Error", "Finding", "Run", "check", "close", "program", "run", "sweep", "tile"]

_server = Server()


class Finding(AssertionError):
    """A run or a check has failed, which is the program's exit code 1."""


@dataclass(frozen=True)
class Run:
    passed: bool
    outputs: dict[str, Any]
    """An array for each output, or a list of arrays for a dynamic one."""
    result: dict[str, Any]


def tile(
    case: str | Mapping[str, Any],
    /,
    *,
    plugin: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
    **words: object,
) -> dict[str, Any]:
    """Returns the case's result. If the operator refuses the case, its `status` is `"rejected"`."""
    with tempfile.TemporaryDirectory() as folder:
        arguments, stdin = case_arguments(case, words, Path(folder))
        answer = _ask(["tile", *arguments, "--json"], plugin, flags, stdin)
    return _only_result(answer)


def run(
    case: str | Mapping[str, Any],
    /,
    *,
    golden: Mapping[str, NDArray[Any]] | None = None,
    must_pass: bool = True,
    plugin: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
    **words: object,
) -> Run:
    """Runs the case on the given arrays, or on generated values. A failure raises `Finding` if it `must_pass`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments, stdin = case_arguments(case, words, folder)
        arguments += [f"--golden={output}={saved(array, folder)}" for output, array in (golden or {}).items()]
        answer = _ask(["run", *arguments, "--json", f"--save={folder / 'saved'}"], plugin, flags, stdin)
        result = _only_result(answer)
        if must_pass and answer.exit_code != 0:
            reasons = result["run"].get("failures", []) if "run" in result else [f"rejected: {result['reason']}"]
            raise Finding("\n".join([*reasons, answer.stderr]).strip())
        return Run(answer.exit_code == 0, _outputs_of(result, folder / "saved"), result)


def sweep(
    case: str | Mapping[str, Any],
    /,
    vary: Mapping[str, object],
    *,
    columns: Sequence[str] = (),
    plugin: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
    **words: object,
) -> list[dict[str, Any]]:
    """Returns a flat row for each point: the axes, and then the `columns` or those of `--csv`."""
    with tempfile.TemporaryDirectory() as folder:
        arguments, stdin = case_arguments(case, words, Path(folder))
        arguments += [f"--vary={axis}={text_of(values)}" for axis, values in vary.items()]
        arguments += ["--get", ",".join([*(f"point.{axis}" for axis in vary), *columns])] if columns else []
        answer = _ask(["sweep", *arguments, "--csv"], plugin, flags, stdin)
    rows = csv.reader(io.StringIO(answer.stdout))
    names = [*vary, *next(rows)[len(vary) :]]
    return [{name: value_of(row[index]) for index, name in enumerate(names)} for row in rows]


def check(
    *cases: str | os.PathLike[str] | Mapping[str, Any],
    plugin: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
) -> str:
    """Checks files, folders or dicts against their `expect`. Returns the report, or raises `Finding` with it."""
    __tracebackhide__ = True
    paths = [os.path.join(os.curdir, case) for case in cases if not isinstance(case, Mapping)]
    stdin = "\n".join(json.dumps(case) for case in cases if isinstance(case, Mapping))
    answer = _ask(["check", *paths, *(["-"] if stdin else [])], plugin, flags, stdin)
    if answer.exit_code != 0:
        raise Finding(answer.stdout + answer.stderr)
    return answer.stdout


def close() -> None:
    """Ends the process. The next call starts a new one, which sees the environment as it is then."""
    _server.close()


def _ask(arguments: list[str], plugin: str | os.PathLike[str] | None, flags: Sequence[str], stdin: str) -> Answer:
    if isinstance(flags, str):
        raise TypeError("flags is a list of arguments, such as ['--run', '--seed', '3']")
    loading = [] if plugin is None else ["--plugin", os.fspath(plugin)]
    answer = _server.ask([*arguments, *loading, *map(str, flags)], stdin)
    if answer.exit_code > 1:
        raise Error(answer.stderr.strip())
    sys.stderr.write(answer.stderr)
    return answer


def _only_result(answer: Answer) -> dict[str, Any]:
    results: list[dict[str, Any]] = [json.loads(line) for line in answer.stdout.split("\n") if line]
    if len(results) != 1:
        raise Error(f"expected one case, and there are {len(results)}")
    return results[0]


def _outputs_of(result: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    outputs: dict[str, Any] = {}
    for name, described in result.get("outputs", {}).items():
        tensors = described if isinstance(described, list) else [described]
        paths = [folder / (f"{name}.{at}.npy" if len(tensors) > 1 else f"{name}.npy") for at in range(len(tensors))]
        arrays = [loaded(path, tensors[at]["dtype"]) for at, path in enumerate(paths) if path.exists()]
        if arrays:
            outputs[name] = arrays if isinstance(described, list) else arrays[0]
    return outputs
