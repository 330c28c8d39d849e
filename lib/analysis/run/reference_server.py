"""Calls a user's reference function for tilecalc, which embeds this file.

A request and an answer are each a line of JSON, and then the values of the arrays that the line lists.
"""

from __future__ import annotations

import json
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any, BinaryIO

modules: dict[str, dict[str, Any]] = {}


class Refusal(Exception):
    """The function cannot be called, or has not returned what it must."""


def read_arguments(request: dict[str, Any], source: BinaryIO) -> dict[str, Any]:
    blocks = [bytearray(source.read(tensor["bytes"])) for tensor in request["inputs"]]
    numpy = __import__("numpy")
    arguments = dict(request["others"])
    for tensor, block in zip(request["inputs"], blocks):
        array = numpy.frombuffer(block, tensor["dtype"]).reshape(tensor["shape"])
        if tensor["is_list"]:
            arguments[tensor["name"]].append(array)
        else:
            arguments[tensor["name"]] = array
    return arguments


def find_function(path: str, name: str) -> Any:
    if path not in modules:
        sys.path.insert(0, str(Path(path).resolve().parent))
        modules[path] = runpy.run_path(path, run_name="reference")
    if not callable(modules[path].get(name)):
        raise Refusal(f"there is no function {name}; to name another, add :FUNCTION")
    return modules[path][name]


def by_name(result: Any, names: list[str]) -> dict[str, Any]:
    if isinstance(result, dict):
        unknown = [str(name) for name in result if name not in names]
        if unknown or not result:
            raise Refusal(
                f"the function returns {', '.join(unknown) or 'nothing'}, and the outputs are {', '.join(names)}"
            )
        return result
    if result is None:
        raise Refusal("the function returns nothing")
    values = result if isinstance(result, tuple) else (result,)
    if len(values) != len(names):
        raise Refusal(
            f"the function returns {len(values)} of the outputs {', '.join(names)}; a dict may leave some out"
        )
    return dict(zip(names, values))


def answers_for(request: dict[str, Any], arguments: dict[str, Any]) -> list[Any]:
    numpy = __import__("numpy")
    result = find_function(request["file"], request["function"])(**arguments)
    given = by_name(result, list(dict.fromkeys(output["name"] for output in request["outputs"])))
    answers: list[Any] = []
    for output in request["outputs"]:
        value = given.get(output["name"])
        if value is not None and output["position"] is not None:
            value = value[output["position"]]
        if value is None:
            answers.append(None)
            continue
        array = numpy.asarray(value)
        if [extent for extent in array.shape if extent != 1] != [extent for extent in output["shape"] if extent != 1]:
            raise Refusal(
                f"the function gives {output['name']} the shape {list(array.shape)}, and it has {output['shape']}"
            )
        answers.append(numpy.ascontiguousarray(array, output["dtype"]))
    return answers


def cause_of(error: BaseException, path: str) -> str:
    if isinstance(error, Refusal):
        return str(error)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return (f"line {lines[-1]}: " if lines else "") + f"{type(error).__name__}: {error}"


def serve(source: BinaryIO, target: BinaryIO) -> None:
    for line in source:
        request = json.loads(line)
        answers: list[Any] = []
        try:
            answers = answers_for(request, read_arguments(request, source))
            reply: dict[str, Any] = {"given": [answer is not None for answer in answers]}
        except (Exception, SystemExit) as error:
            reply = {"error": cause_of(error, request["file"])}
        target.write(json.dumps(reply).encode() + b"\n")
        for answer in answers:
            if answer is not None:
                target.write(answer.tobytes())
        target.flush()


if __name__ == "__main__":
    sys.stdout = sys.stderr
    with open(3, "rb", closefd=False) as requests, open(3, "wb", closefd=False) as replies:
        serve(requests, replies)
