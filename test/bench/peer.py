"""PyTorch's side of the benchmark. As a script, it computes the golden data of the case on standard input."""

import json
import sys
from collections.abc import Callable
from typing import Any

import torch

Case = dict[str, Any]
Call = Callable[[], object]
Tensors = dict[str, torch.Tensor]


def inputs_of(case: Case) -> Tensors:
    tensors = {}
    for name, given in case["inputs"].items():
        low, high = given.get("range", (0.5, 2) if name == "reserve_space_2" else (-1, 1))
        tensors[name] = torch.empty(given["shape"]).uniform_(low, high).to(getattr(torch, given["dtype"]))
    return tensors


def round_call(tensors: Tensors, attrs: Case, _case: Case) -> Call:
    x, y = tensors["x"], torch.empty_like(tensors["x"])
    places = {"decimals": attrs["decimals"]} if attrs.get("decimals") else {}
    return lambda: torch.round(x, out=y, **places)


def power_call(tensors: Tensors, attrs: Case, _case: Case) -> Call:
    x, y = tensors["x"], torch.empty_like(tensors["x"])
    power, scale, shift = attrs.get("power", 1), attrs.get("scale", 1), attrs.get("shift", 0)
    if (scale, shift) == (1, 0):
        return lambda: torch.pow(x, power, out=y)
    addend = torch.tensor(shift, dtype=x.dtype)
    return lambda: torch.add(addend, x, alpha=scale, out=y).pow_(power)


def batch_norm_grad_call(tensors: Tensors, attrs: Case, case: Case) -> Call:
    dy, x = tensors["y_backprop"], tensors["x"]
    if case["inputs"]["x"].get("format", attrs.get("data_format", "NHWC")).endswith("C"):
        dy, x = dy.movedim(-1, 1), x.movedim(-1, 1)
    training = attrs.get("is_training", True)
    moments = (tensors["reserve_space_1"], tensors["reserve_space_2"])
    statistics = (None, None, *moments) if training else (*moments, None, None)
    backward = torch.ops.aten.native_batch_norm_backward
    return lambda: backward(dy, x, tensors["scale"], *statistics, training, 1e-4, [True] * 3)


def matmul_call(tensors: Tensors, attrs: Case, _case: Case) -> Call:
    a = tensors["a"].T if attrs.get("transpose_a") else tensors["a"]
    b = tensors["b"].T if attrs.get("transpose_b") else tensors["b"]
    if "bias" in tensors:
        return lambda: torch.addmm(tensors["bias"], a, b)
    return lambda: torch.matmul(a, b)


def deformable_conv2d_call(tensors: Tensors, attrs: Case, _case: Case) -> Call:
    from torchvision.ops import deform_conv2d  # slow to import, and the other golden scripts would not

    x, weight, planes = (tensors[name].permute(0, 3, 1, 2).contiguous() for name in ("x", "weight", "offset"))
    top, bottom, left, right = attrs["padding"]
    x = torch.nn.functional.pad(x, (left, right, top, bottom))
    across, down, mask = planes.chunk(3, dim=1)
    offset, mask = torch.stack((down, across), dim=2).flatten(1, 2), mask.contiguous()
    stride, dilation = attrs["stride"][2:], attrs.get("dilation", [1] * 4)[2:]
    return lambda: deform_conv2d(x, offset, weight, tensors.get("bias"), stride, 0, dilation, mask)


def conv2d_call(tensors: Tensors, attrs: Case, _case: Case) -> Call:
    return lambda: torch.nn.functional.conv2d(tensors["x"], tensors["weight"], tensors.get("bias"), **attrs)


CALLS = {
    "Round": round_call,
    "Power": power_call,
    "BatchNormGrad": batch_norm_grad_call,
    "Matmul": matmul_call,
    "DeformableConv2d": deformable_conv2d_call,
    "Conv2d": conv2d_call,
}


def call_for(case: Case) -> Call:
    """The operator alone, on tensors that are already in PyTorch's own layout."""
    return CALLS[case["op"]](inputs_of(case), case.get("attrs", {}), case)


if __name__ == "__main__":
    torch.set_num_threads(int(sys.argv[1]))
    call_for(json.load(sys.stdin))()
