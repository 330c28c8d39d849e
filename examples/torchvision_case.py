#!/usr/bin/env python3
"""Turns the arguments of torchvision.ops.deform_conv2d into a DeformableConv2d case with a golden output.

Import `write_case`, or run this file: on a dict of those arguments that `torch.save` wrote, or else on a small
random layer.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torchvision.ops import deform_conv2d

if TYPE_CHECKING:  # Python 3.8 cannot evaluate this
    Pair = int | tuple[int, int]


def pair(value: Pair) -> list[int]:
    return [value, value] if isinstance(value, int) else list(value)


def save_tensor(folder: Path, name: str, tensor: torch.Tensor) -> dict[str, str]:
    tensor = tensor.detach().cpu().contiguous()
    # NumPy has no bfloat16, and tilecalc reads two-byte voids as that.
    array = tensor.view(torch.int16).numpy().view("V2") if tensor.dtype == torch.bfloat16 else tensor.numpy()
    np.save(folder / f"{name}.npy", array)
    return {"file": f"{name}.npy"}


def write_case(
    folder: Path,
    input: torch.Tensor,
    offset: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    stride: Pair = 1,
    padding: Pair = 0,
    dilation: Pair = 1,
    mask: torch.Tensor | None = None,
) -> Path:
    """Writes case.json and its .npy files into `folder`. The other parameters are torchvision's."""
    if mask is None:
        mask = torch.ones_like(offset[:, 0::2])
    # In float64, since torchvision would compute the coordinates of a 16-bit input in 16 bits.
    golden = deform_conv2d(
        input.double(),
        offset.double(),
        weight.double(),
        None if bias is None else bias.double(),
        stride=pair(stride),
        padding=pair(padding),
        dilation=pair(dilation),
        mask=mask.double(),
    ).to(input.dtype)

    # torchvision alternates a row shift and a column shift. CANN has all the column shifts, then the rows', then masks.
    planes = torch.cat([offset[:, 1::2], offset[:, 0::2], mask], dim=1)
    tensors = {
        name: tensor.permute(0, 2, 3, 1) for name, tensor in [("x", input), ("weight", weight), ("offset", planes)]
    }
    if bias is not None:
        tensors["bias"] = bias

    folder.mkdir(parents=True, exist_ok=True)
    pad_height, pad_width = pair(padding)
    case = {
        "op": "DeformableConv2d",
        "inputs": {name: save_tensor(folder, name, tensor) for name, tensor in tensors.items()},
        "attrs": {
            "kernel_size": list(weight.shape[2:]),
            "stride": [1, 1, *pair(stride)],
            "padding": [pad_height, pad_height, pad_width, pad_width],
            "dilation": [1, 1, *pair(dilation)],
            "groups": input.shape[1] // weight.shape[1],
            "deformable_groups": mask.shape[1] // (weight.shape[2] * weight.shape[3]),
        },
        "outputs": {"out": save_tensor(folder, "out", golden.permute(0, 2, 1, 3))},
    }
    path = folder / "case.json"
    path.write_text(json.dumps(case, indent=2) + "\n")
    return path


def random_layer(dtype: torch.dtype) -> dict[str, Any]:
    """Two groups, three deformable groups, and a height unlike the width in every figure."""
    torch.manual_seed(0)
    points = 3 * 3 * 2
    return {
        "input": torch.randn(2, 12, 15, 10).to(dtype),
        "offset": (2 * torch.randn(2, 2 * points, 8, 12)).to(dtype),
        "mask": torch.rand(2, points, 8, 12).to(dtype),
        "weight": torch.randn(8, 6, 3, 2).to(dtype),
        "bias": torch.randn(8).to(dtype),
        "stride": (2, 1),
        "padding": (1, 2),
        "dilation": (1, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the case goes")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--arguments", type=Path, metavar="FILE.pt", help="keyword arguments of deform_conv2d")
    source.add_argument(
        "--dtype", choices=["float32", "float16", "bfloat16"], default="float32", help="of the random layer"
    )
    options = parser.parse_args()
    if options.arguments:
        arguments = torch.load(options.arguments, map_location="cpu", weights_only=True)
    else:
        arguments = random_layer(getattr(torch, options.dtype))
    print(write_case(options.folder, **arguments))


if __name__ == "__main__":
    main()
