"""The cost of one `tile` call, of a batch, and of a sweep."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from measure import Command, Target, fastest_in_turn, peak_kib, print_header, print_row, process_timer, seconds_of

CASES = 100_000
POINTS = 1_000_000
CALLS = 200

SWEEPS = {
    "Round": ["x=N,C:fp16", "decimals=2"],
    "Power": ["x=N,C:fp16", "power=2"],
    "BatchNormGrad": ["x=N,C,14,14:fp16:NCHW"],
}
PLUGINS = {"add_bias": ["AddBias", "x=N,C:fp16", "bias=C"], "row_sum": ["RowSum", "x=N,C:fp16"]}
EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"


def random_case(choose: random.Random, op: str) -> dict[str, Any]:
    dtype = choose.choice(["float32", "float16", "bfloat16"])
    batch, channels, side, filters = (choose.randint(1, most) for most in (64, 512, 112, 512))

    def tensor(*shape: int, **more: str) -> dict[str, Any]:
        return {"shape": shape, "dtype": dtype, **more}

    image, vector = tensor(batch, channels, side, side, format="NCHW"), tensor(channels, dtype="float32")
    window = {"kernel_size": [3, 3], "stride": [1] * 4, "padding": [1] * 4}
    inputs, attrs = {
        "Round": ({"x": image}, {"decimals": choose.randint(0, 3)}),
        "Power": ({"x": image}, {"power": choose.choice([1, 2, 3, 2.5, -0.5])}),
        "BatchNormGrad": (
            {"y_backprop": image, "x": image, "scale": vector, "reserve_space_1": vector, "reserve_space_2": vector},
            {},
        ),
        "Matmul": ({"a": tensor(batch * side, channels), "b": tensor(channels, filters)}, {}),
        "Conv2d": ({"x": image, "weight": tensor(filters, channels, 3, 3)}, {"padding": [1, 1]}),
        "DeformableConv2d": (
            {
                "x": tensor(batch, side, side, channels),
                "weight": tensor(filters, 3, 3, channels),
                "offset": tensor(batch, side, side, 27),
            },
            window,
        ),
    }[op]
    platform = "Ascend950PR_9599" if op in ("Power", "BatchNormGrad") else "Ascend910B1"
    return {"op": op, "platform": platform, "inputs": inputs, "attrs": attrs}


def write_batch(path: Path, count: int) -> None:
    """The six operators in equal shares."""
    choose = random.Random(0)
    operators = [*SWEEPS, "Matmul", "Conv2d", "DeformableConv2d"]
    with path.open("w") as file:
        for index in range(count):
            print(json.dumps(random_case(choose, operators[index % len(operators)])), file=file)


def call_seconds(command: Command) -> float:
    """The mean of many calls. They are spawned without a fork, whose cost would grow with this process."""
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def call_all() -> None:
        for _ in range(CALLS):
            if os.waitpid(os.posix_spawn(command[0], tuple(command), os.environ, file_actions=discard), 0)[1] != 0:
                raise RuntimeError(f"{command[0]} failed")

    return seconds_of(call_all) / CALLS


class Tiling:
    def __init__(self, build: Path, threads: int, rounds: int) -> None:
        self.build, self.threads, self.rounds = build, threads, rounds

    def command(self, *arguments: str | Path) -> Command:
        return [self.build / "tilecalc", *arguments, f"--threads={self.threads}"]

    def sweep(self, op: str, points: int) -> Command:
        return self.command("sweep", op, *SWEEPS[op], f"--vary=N=1..{points // 1000}", "--vary=C=1..1000")

    def plugin_sweep(self, name: str, folder: str) -> Command:
        plugin = Path(folder, f"{name}.so")
        subprocess.run(self.command("build", EXAMPLES / name, "-o", plugin), check=True, stdout=subprocess.DEVNULL)
        axes = [f"--vary=N=1..{POINTS // 1000}", "--vary=C=1..1000"]
        return self.command("sweep", *PLUGINS[name], *axes, "--plugin", plugin)

    def one_call(self) -> Target:
        tile = self.command("tile", "Round", "x=8x1024:fp16", "decimals=2", "-p", "910B3")
        own, empty = fastest_in_turn(
            [lambda: call_seconds(tile), lambda: call_seconds([self.build / "bench_empty"])], self.rounds
        )
        print_row(["one `tile` call, whole process", f"{own * 1e6:.0f}"])
        print_row(["an empty C++ program with `<iostream>`", f"{empty * 1e6:.0f}"])
        return Target("one `tile` call, over the empty program", own / empty, 2.5, at_least=False)

    def growth(self, noun: str, small: Command, large: Command) -> list[Target]:
        times = fastest_in_turn([process_timer(small), process_timer(large)], self.rounds)
        return [
            Target(f"time for ten times the {noun}", times[1] / times[0], 11, at_least=False),
            Target(f"peak memory for ten times the {noun}", peak_kib(large) / peak_kib(small), 1.1, at_least=False),
        ]

    def questions(self, sweeps: list[Command]) -> list[Target]:
        """What an assertion adds to a sweep, and a diff in which nearly every point differs."""
        asserted, compared = [], []
        for sweep in sweeps:
            commands: list[Command] = [
                sweep,
                [*sweep, "--assert=block_dim <= min(vector_cores, N * C)"],
                [sweep[0], "diff", *sweep[2:], "--to-set=vector_cores=40"],
            ]
            timers = [process_timer(command, most_code=1) for command in commands]
            plain, with_assertion, diff = fastest_in_turn(timers, self.rounds)
            asserted.append(with_assertion / plain)
            compared.append(diff / plain)
        return [
            Target("a sweep with an assertion, over one without, the worst", max(asserted), 1.33, at_least=False),
            Target("`diff` over one sweep, the worst", max(compared), 2.3, at_least=False),
        ]

    def two_threads(self) -> Target:
        ratios = []
        for op in SWEEPS:
            sides = [process_timer(Tiling(self.build, threads, 1).sweep(op, POINTS)) for threads in (1, 2)]
            one, two = fastest_in_turn(sides, 2 * self.rounds)
            ratios.append(one / two)
        return Target("speed-up of a sweep on two threads over one, the worst", min(ratios), 1.85)

    def compare(self) -> list[Target]:
        print_header("each of", "µs")
        targets = [self.one_call()]
        with tempfile.TemporaryDirectory() as folder:
            small, large = Path(folder, "small.jsonl"), Path(folder, "large.jsonl")
            write_batch(small, CASES // 10)
            write_batch(large, CASES)
            batch = self.command("tile", "--json", large)
            swept = [(op, self.sweep(op, POINTS), 0.1) for op in SWEEPS]
            swept += [(f"the plugin {PLUGINS[name][0]}", self.plugin_sweep(name, folder), 1) for name in PLUGINS]
            commands: list[Command] = [batch, ["jq", "-c", ".", large], *(command for _, command, _ in swept)]
            own, jq, *sweeps = fastest_in_turn([process_timer(command) for command in commands], self.rounds)
            print_row([f"{CASES:,} cases through `tile --json`", f"{own / CASES * 1e6:.1f}"])
            print_row(["the same through `jq -c .`", f"{jq / CASES * 1e6:.1f}"])
            targets.append(Target("speed-up of `tile --json` over `jq -c .`", jq / own, 1))
            for (op, _, most), seconds in zip(swept, sweeps, strict=True):
                print_row([f"{POINTS:,} points of a sweep of {op}", f"{seconds / POINTS * 1e6:.2f}"])
                targets.append(
                    Target(
                        f"a point of {op}, over a case of that batch",
                        seconds / POINTS / (own / CASES),
                        most,
                        at_least=False,
                    )
                )
            targets.append(self.two_threads())
            targets += self.questions([command for _, command, _ in swept])
            targets += self.growth("cases", self.command("tile", "--json", small), batch)
        return targets + self.growth("points", self.sweep("Round", POINTS), self.sweep("Round", 10 * POINTS))
