"""What Affine must compute. tilecalc passes each input as a NumPy array, and each attribute, by its name."""

from typing import Any


def affine(x: Any, scale: float, shift: float) -> Any:
    return scale * x + shift
