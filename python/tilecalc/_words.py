"""Writes Python's values as the program's arguments, and reads its tensor files."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:  # the NumPy of old systems lacks it
    from numpy.typing import NDArray


def text_of(value: object, separator: str = ",") -> str:
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, Mapping):
        return json.dumps(value)
    if isinstance(value, range) and len(value) > 1 and value.step > 0:
        return f"{value.start}..{value[-1]}:{value.step}"
    if isinstance(value, (list, tuple, range, np.ndarray)):
        return separator.join(text_of(item, "x") for item in value) or "[]"
    return str(value)


def saved(array: object, folder: Path) -> Path:
    path = folder / f"{len(list(folder.iterdir()))}.npy"
    np.save(path, array, allow_pickle=False)
    return path


def case_arguments(case: str | Mapping[str, Any], words: Mapping[str, object], folder: Path) -> tuple[list[str], str]:
    """Returns the arguments and the standard input that give the case. Arrays are saved in `folder`."""
    if isinstance(case, Mapping):
        if not all(isinstance(value, np.ndarray) for value in words.values()):
            raise TypeError("beside a case that is a dict, keywords can only give arrays for its inputs")
        return ["-", *(f"--input={name}={saved(array, folder)}" for name, array in words.items())], json.dumps(case)
    arguments = shlex.split(case)
    for name, value in words.items():
        items = value if isinstance(value, list) and value and isinstance(value[0], (np.ndarray, str)) else [value]
        for item in items:
            if isinstance(item, np.ndarray):
                arguments.append(f"{name}=@{saved(item, folder)}")
            elif item is not None:
                arguments.append(f"{name}={text_of(item)}")
    return arguments, ""


def loaded(path: Path, dtype: str) -> NDArray[Any]:
    array = np.load(path)
    # NumPy has no bfloat16, whose values are the upper halves of float32's.
    return (array.view(np.uint16).astype(np.uint32) << np.uint32(16)).view(np.float32) if dtype == "bfloat16" else array


def value_of(cell: str) -> object:
    try:
        return json.loads(cell or "null")
    except ValueError:
        return cell
