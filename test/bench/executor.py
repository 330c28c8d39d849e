"""`run` against PyTorch, against a copy, and against itself on fewer threads or elements."""

import json
import math
import sys
import time
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean, median

import peer
import torch
from measure import (
    Target,
    Timer,
    fastest_in_turn,
    milliseconds,
    print_header,
    print_row,
    process_timer,
    reported_timer,
    seconds_of,
)

REPEAT = 10
SMALL, SMALL_REPEAT = 1 << 20, 500  # elements; ten such calls end before a sleeping thread is awake
ELEMENT_BYTES = {"float32": 4, "float16": 2, "bfloat16": 2}
BEYOND_CACHE = 32 << 20  # bytes of x, with as many again in y


# The least speed-up that is wanted of any drawn workload of these kinds.
LEAST_SPEED_UPS = {
    "bn-inference-nhwc": 0.85,
    "conv-3x3": 0.85,
    "round-decimals": 0.85,
    "matmul-transposed-a": 0.85,
    "matmul-transposed-b": 0.85,
    "power-root": 0.8,
    "power-reciprocal": 0.8,
    "round-small": 0.8,
    "conv-7x7-image": 0.85,
    "conv-stride-16": 0.85,
}


def repeats_of(case: peer.Case) -> int:
    is_small = case["op"] in ("Round", "Power") and math.prod(case["inputs"]["x"]["shape"]) < SMALL
    return SMALL_REPEAT if is_small else REPEAT


def spread(values: list[float], form: str) -> str:
    return ", ".join(format(value, form) for value in values)


def is_generic_power(case: peer.Case) -> bool:
    return case["op"] == "Power" and case.get("attrs", {}).get("power", 1) not in (0, 1, 2, 3, 0.5, -0.5, -1)


def is_compute_bound(case: peer.Case) -> bool:
    return case["op"] in ("Matmul", "Conv2d", "DeformableConv2d") or is_generic_power(case)


def streamed_bytes(case: peer.Case) -> int:
    """0 unless the case should go at the speed of memory."""
    if case["op"] not in ("Round", "Power") or is_generic_power(case):
        return 0
    size: int = math.prod(case["inputs"]["x"]["shape"]) * ELEMENT_BYTES[case["inputs"]["x"]["dtype"]]
    return size if size >= BEYOND_CACHE else 0


class Executor:
    def __init__(self, build: Path, threads: int, rounds: int) -> None:
        self.build, self.threads, self.rounds = build, threads, rounds
        torch.set_num_threads(threads)

    def own_timer(self, case: peer.Case, threads: int) -> Timer:
        flags = ["--no-verify", f"--repeat={repeats_of(case)}", f"--threads={threads}", "--get=run.seconds"]
        return reported_timer([self.build / "tilecalc", "run", "-", *flags], json.dumps(case))

    @staticmethod
    def peer_timer(case: peer.Case) -> Timer:
        call = peer.call_for(case)

        def timer() -> float:
            call()
            fastest = min(seconds_of(call) for _ in range(repeats_of(case)))
            time.sleep(0.25)  # its threads spin for a while, on the cores that the next side needs
            return fastest

        return timer

    def time_kernels(self, case: peer.Case) -> dict[str, float]:
        timers = {"own": self.own_timer(case, self.threads), "peer": self.peer_timer(case)}
        if size := streamed_bytes(case):
            timers["copy"] = reported_timer([self.build / "bench_copy", str(size), str(self.threads), str(REPEAT)])
        if is_compute_bound(case):
            timers["one"] = self.own_timer(case, 1)
            timers["two"] = self.own_timer(case, 2)
        return dict(zip(timers, fastest_in_turn(list(timers.values()), self.rounds), strict=True))

    def whole_timer(self, case: peer.Case) -> Timer:
        return process_timer([self.build / "tilecalc", "run", "-", f"--threads={self.threads}"], json.dumps(case))

    def time_whole(self, case: peer.Case) -> list[float]:
        script = process_timer([sys.executable, peer.__file__, str(self.threads)], json.dumps(case))
        return fastest_in_turn([self.whole_timer(case), script], 2)

    def compare_kinds(self, cases: list[peer.Case]) -> list[Target]:
        """A row for each name, with a figure for each of its cases."""
        print_header("kind", "`run.seconds`, ms", "speed-up over PyTorch", "whole `run` / `run.seconds`")
        speed_ups: dict[str, list[float]] = {}
        waits = []
        for kind, drawn in groupby(cases, lambda case: str(case["name"])):
            times = [
                fastest_in_turn(
                    [self.own_timer(case, self.threads), self.peer_timer(case), self.whole_timer(case)], self.rounds
                )
                for case in drawn
            ]
            speed_ups[kind] = [theirs / own for own, theirs, _ in times]
            waits += [whole / own for own, _, whole in times if own > 1e-3]
            print_row(
                [
                    kind,
                    ", ".join(milliseconds(own) for own, _, _ in times),
                    spread(speed_ups[kind], ".2f"),
                    spread([whole / own for own, _, whole in times], ".0f"),
                ]
            )
        every = [ratio for ratios in speed_ups.values() for ratio in ratios]
        targets = [Target("drawn workloads: speed-up over PyTorch, geometric mean", geometric_mean(every), 1.7)]
        if rest := [ratio for kind, ratios in speed_ups.items() if not kind.startswith("dcn") for ratio in ratios]:
            targets.append(Target("the same, without DeformableConv2d", geometric_mean(rest), 1.4))
        for kind in (kind for kind in LEAST_SPEED_UPS if kind in speed_ups):
            targets.append(Target(f"the worst of {kind}", min(speed_ups[kind]), LEAST_SPEED_UPS[kind]))
        targets.append(Target("the worst of all", min(every), 0.85))
        if waits:
            targets.append(
                Target("a whole `run` over a `run.seconds` above 1 ms, the median", median(waits), 12, at_least=False)
            )
            targets.append(Target("the same, the worst", max(waits), 12, at_least=False))
        return targets

    def compare(self, cases: list[peer.Case]) -> list[Target]:
        print_header(
            "workload",
            "`run.seconds`, ms",
            "PyTorch, ms",
            "speed-up",
            "time / `memcpy`",
            "two threads / one",
            "whole `run`, ms",
            "golden script, ms",
        )
        by_operator = defaultdict(list)
        to_copy, by_threads, by_script = [], [], []
        for case in cases:
            times = self.time_kernels(case)
            whole, script = self.time_whole(case)
            by_operator[case["op"]].append(times["peer"] / times["own"])
            by_script.append(script / whole)
            cells = [
                case["name"],
                milliseconds(times["own"]),
                milliseconds(times["peer"]),
                f"{by_operator[case['op']][-1]:.2f}",
                "",
                "",
            ]
            if "copy" in times:
                to_copy.append(times["own"] / times["copy"])
                cells[4] = f"{to_copy[-1]:.2f}"
            if "one" in times:
                by_threads.append(times["one"] / times["two"])
                cells[5] = f"{by_threads[-1]:.2f}"
            print_row([*cells, milliseconds(whole), milliseconds(script)])

        speed_ups = [ratio for ratios in by_operator.values() for ratio in ratios]
        targets = [Target("fixed workloads: speed-up over PyTorch, geometric mean", geometric_mean(speed_ups), 1.5)]
        for op, ratios in by_operator.items():
            targets.append(Target(f"the same, {op}", geometric_mean(ratios), 0.8 if op in ("Matmul", "Conv2d") else 1))
        targets.append(Target("the same, the worst workload", min(speed_ups), 0.5))
        if to_copy:
            targets.append(Target("time over a threaded `memcpy`, the worst", max(to_copy), 1.3, at_least=False))
        if by_threads:
            targets.append(Target("speed-up of two threads over one, the worst", min(by_threads), 1.7))
        return [*targets, Target("speed-up of a whole `run` over the golden script, the worst", min(by_script), 1)]

    def many_cores(self, cases: list[peer.Case]) -> Target:
        ratios = []
        for case in cases:
            shared = {**case, "attrs": {**case.get("attrs", {}), "multi_core": True}}
            one, many = fastest_in_turn([self.own_timer(each, self.threads) for each in (case, shared)], self.rounds)
            ratios.append(many / one)
        return Target("Matmul with `multi_core`, over one core, the worst", max(ratios), 1, at_least=False)

    def growth(self) -> Target:
        """Both sizes are beyond the cache, or the smaller would be measured at another memory's speed."""
        cases = [
            {"op": "Round", "inputs": {"x": {"shape": [count], "dtype": "float32"}}}
            for count in (30_000_000, 300_000_000)
        ]
        small, large = fastest_in_turn([self.own_timer(case, self.threads) for case in cases], self.rounds)
        return Target("`run.seconds` for ten times the elements", large / small, 11, at_least=False)
