"""Workloads that are drawn from a seed, over the sizes of real networks, so that no one can tune to a list.

As a script, it prints those of the seed that it is given.
"""

import json
import random
import sys
from collections.abc import Callable
from typing import Any

Case = dict[str, Any]

DRAWS = 3
CUBE_CHIP, VECTOR_CHIP = "Ascend910B1", "Ascend950PR_9599"
FLOATS = ["float32", "float16", "bfloat16"]
HIDDEN_SIZES = [384, 512, 768, 1024, 1280, 2048, 4096]
# The side of an image and its usual channels, at each stage of a ResNet.
STAGES = [(56, 64), (28, 128), (14, 256), (7, 512)]


def tensor(shape: list[int], dtype: str = "float32", **more: object) -> Case:
    return {"shape": shape, "dtype": dtype, **more}


def case_of(op: str, platform: str, inputs: Case, **attrs: object) -> Case:
    return {"op": op, "platform": platform, "inputs": inputs, "attrs": attrs}


class Draw(random.Random):
    def activations(self, least: int = 1 << 20, most: int = 1 << 24) -> list[int]:
        """Tokens by features. The count of elements is even on a logarithmic scale."""
        hidden = self.choice(HIDDEN_SIZES)
        return [round(least * (most / least) ** self.random() / hidden), hidden]

    def stage(self, stages: list[tuple[int, int]]) -> tuple[int, int]:
        """Networks scale both the image and the channels."""
        side, channels = self.choice(stages)
        if side > 7:
            side = round(side * self.choice([1, 1, 8 / 7, 4 / 3]))
        return side, round(channels * self.choice([0.5, 0.75, 1, 1, 1.25, 1.5]))

    def rounding(self, shape: list[int], dtype: str, decimals: int = 0) -> Case:
        x = tensor(shape, dtype, range=[-100, 100])
        return case_of("Round", self.choice([CUBE_CHIP, VECTOR_CHIP]), {"x": x}, decimals=decimals)

    def power(self, dtype: str, power: float, *, is_affine: bool = False) -> Case:
        x = tensor(self.activations(), dtype, range=[0.1, 4])
        base = {"scale": self.choice([0.5, 2.0]), "shift": 1.0} if is_affine else {}
        return case_of("Power", VECTOR_CHIP, {"x": x}, power=power, **base)

    def batch_norm(self, layout: str, dtype: str, *, is_training: bool = True) -> Case:
        side, channels = self.stage(STAGES)
        channels *= self.choice([1, 1, 2, 4])
        batch = self.choice([8, 16, 24, 32])
        shape = [batch, channels, side, side] if layout == "NCHW" else [batch, side, side, channels]
        inputs = dict.fromkeys(["y_backprop", "x"], tensor(shape, dtype, format=layout))
        inputs |= dict.fromkeys(["scale", "reserve_space_1", "reserve_space_2"], tensor([channels]))
        mode: Case = {} if is_training else {"is_training": False, "output_mask": [True] * 3}
        return case_of("BatchNormGrad", VECTOR_CHIP, inputs, **mode)

    def product(self, *, transpose_a: bool = False, transpose_b: bool = False) -> Case:
        hidden = self.choice(HIDDEN_SIZES[:5])
        rows = self.randint(128, 1024)
        depth, columns = self.sample([hidden, hidden * self.choice([1, 3, 4])], 2)
        if transpose_a:  # the gradient of a weight, which sums over the tokens
            rows, depth = depth, rows
        inputs = {
            "a": tensor([depth, rows] if transpose_a else [rows, depth]),
            "b": tensor([columns, depth] if transpose_b else [depth, columns]),
        }
        if transpose_b:
            inputs["bias"] = tensor([columns])
        return case_of("Matmul", CUBE_CHIP, inputs, transpose_a=transpose_a, transpose_b=transpose_b)

    def convolution(self, side: int, weight: list[int], stride: int = 1, padding: int = 0, groups: int = 1) -> Case:
        x = tensor([self.choice([2, 4, 8, 16]), weight[1] * groups, side, side])
        window = {"stride": [stride] * 2, "padding": [padding] * 2, "groups": groups}
        return case_of("Conv2d", CUBE_CHIP, {"x": x, "weight": tensor(weight)}, **window)

    def residual(self, stages: list[tuple[int, int]], stride: int = 1) -> Case:
        side, channels = self.stage(stages)
        return self.convolution(side, [channels * stride, channels, 3, 3], stride, 1)

    def pointwise(self) -> Case:
        side, channels = self.stage(STAGES)
        return self.convolution(side, [*self.sample([channels, 4 * channels], 2), 1, 1])

    def depthwise(self) -> Case:
        side, channels = self.stage(STAGES[:3])
        taps = self.choice([3, 5, 7])
        return self.convolution(side, [channels, 1, taps, taps], padding=taps // 2, groups=channels)

    def deformable(self, groups: int) -> Case:
        batch, height, width = self.randint(1, 2), self.randint(25, 100), self.randint(40, 160)
        channels = self.choice([64, 96, 128])
        inputs = {
            "x": tensor([batch, height, width, channels]),
            "weight": tensor([channels, 3, 3, channels]),
            "offset": tensor([batch, height, width, 27 * groups]),
        }
        window = {"kernel_size": [3, 3], "stride": [1] * 4, "padding": [1] * 4}
        return case_of("DeformableConv2d", CUBE_CHIP, inputs, **window, deformable_groups=groups)


KINDS: dict[str, Callable[[Draw], Case]] = {
    "round": lambda draw: draw.rounding(draw.activations(), draw.choice(FLOATS)),
    "round-small": lambda draw: draw.rounding(draw.activations(80_000, 125_000), "float32"),
    "round-decimals": lambda draw: draw.rounding(draw.activations(), "float32", draw.randint(1, 4)),
    "round-decimals-16": lambda draw: draw.rounding(draw.activations(), draw.choice(FLOATS[1:]), draw.randint(1, 2)),
    "power-whole": lambda draw: draw.power(draw.choice(FLOATS), draw.choice([2, 3]), is_affine=True),
    "power-root": lambda draw: draw.power("float32", 0.5),
    "power-reciprocal": lambda draw: draw.power("float32", -1),
    "power-any": lambda draw: draw.power(draw.choice(FLOATS), draw.choice([-0.75, 1.5, 2.2]), is_affine=True),
    "bn-nchw": lambda draw: draw.batch_norm("NCHW", "float32"),
    "bn-nchw-16": lambda draw: draw.batch_norm("NCHW", draw.choice(FLOATS[1:])),
    "bn-nhwc": lambda draw: draw.batch_norm("NHWC", draw.choice(FLOATS)),
    "bn-inference-nchw": lambda draw: draw.batch_norm("NCHW", draw.choice(FLOATS), is_training=False),
    "bn-inference-nhwc": lambda draw: draw.batch_norm("NHWC", draw.choice(FLOATS), is_training=False),
    "matmul": lambda draw: draw.product(),
    "matmul-transposed-a": lambda draw: draw.product(transpose_a=True),
    "matmul-transposed-b": lambda draw: draw.product(transpose_b=True),
    "conv-3x3": lambda draw: draw.residual(STAGES[:3]),
    "conv-3x3-stride-2": lambda draw: draw.residual(STAGES[:3], 2),
    "conv-7x7-image": lambda draw: draw.residual(STAGES[3:]),
    "conv-1x1": lambda draw: draw.pointwise(),
    "conv-stride-16": lambda draw: draw.convolution(
        draw.choice([224, 256, 384]), [draw.choice(HIDDEN_SIZES[:4]), 3, 16, 16], 16
    ),
    "conv-depthwise": lambda draw: draw.depthwise(),
    "dcn": lambda draw: draw.deformable(1),
    "dcn-groups": lambda draw: draw.deformable(draw.choice([2, 4, 8])),
}


def workloads(seed: int) -> list[Case]:
    """A few of each kind. A kind has a stream of its own, so that a new kind leaves the others' cases as they are."""
    streams = {name: Draw(f"{seed} {name}") for name in KINDS}
    return [{"name": name, **kind(streams[name])} for name, kind in KINDS.items() for _ in range(DRAWS)]


if __name__ == "__main__":
    for workload in workloads(int(sys.argv[1])):
        print(json.dumps(workload))
