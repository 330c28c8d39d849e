"""The cost of a user's kernel: compiling it, editing it, running it with every check, and sweeping it dry."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import (
    Command,
    Target,
    fastest_in_turn,
    milliseconds,
    print_header,
    print_row,
    process_timer,
    reported_timer,
    seconds_of,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
AFFINE = EXAMPLES / "plugins" / "affine"
SIDE = 1024
ELEMENTS = 1 << 24
POINTS = 2000
LONGEST_DRY = 100_000
UNVERIFIED = ["--no-verify", "--threads", "1"]
TIMED = ["--repeat", "3", "--get", "run.seconds"]


def compile_seconds(tilecalc: Path) -> float:
    """A second type costs one more compilation, and nothing else that a cache holds."""
    with tempfile.TemporaryDirectory() as cache:

        def run(dtype: str) -> None:
            command = [str(tilecalc), "run", "Affine", f"x=8:{dtype}", "--plugin", str(AFFINE)]
            subprocess.run(command, env={**os.environ, "XDG_CACHE_HOME": cache}, stdout=subprocess.DEVNULL, check=True)

        run("fp32")
        return seconds_of(lambda: run("fp16"))


def edit_seconds(tilecalc: Path, source: str, command: str, rounds: int) -> float:
    """From saving a source to the next answer. Each edit is new, so that no cache has seen it."""
    with tempfile.TemporaryDirectory() as folder:
        operator = shutil.copytree(AFFINE, Path(folder, "affine"))
        answer = process_timer(
            ["env", f"XDG_CACHE_HOME={folder}", tilecalc, command, "Affine", "x=4096", "--plugin", operator]
        )

        def edit_and_answer() -> float:
            with (operator / source).open("a") as file:
                print(f"int edit_{file.tell()};", file=file)
            return answer()

        answer()
        return fastest_in_turn([edit_and_answer], rounds)[0]


def memory_kib(tilecalc: Path, elements: int) -> int:
    """The peak of tilecalc and its workers together, sampled. A page that they share counts once."""
    command = [str(tilecalc), "run", "Affine", f"x={elements}", "--plugin", str(AFFINE), "--repeat", "20"]

    def of_tree(process: str) -> int:
        try:
            lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
            children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        except OSError:
            return 0
        return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) + sum(map(of_tree, children))

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            peak = max(peak, of_tree(str(process.pid)))
    return peak


def launch_seconds(tilecalc: Path) -> float:
    command = [str(tilecalc), "launch", str(EXAMPLES / "programs" / "product.asc"), "--json", "--", str(SIDE)]
    report = subprocess.run(command, capture_output=True, check=True).stdout
    return float(json.loads(report)["launches"][0]["seconds"])


def compare_kernels(build: Path, rounds: int) -> list[Target]:
    """Affine is set beside the built-in Power with the exponent 1, which computes the same. Each has one thread."""
    tilecalc = build / "tilecalc"
    targets = [Target("seconds to compile a kernel", compile_seconds(tilecalc), 2, at_least=False)]
    for side, command in (("host", "tile"), ("kernel", "run")):
        seconds = edit_seconds(tilecalc, f"op_{side}/affine.cpp", command, rounds)
        targets.append(
            Target(f"seconds from an edit of the {side} to `{command}`'s answer", seconds, 2, at_least=False)
        )
    print_header("kernel", "user's, ms", "built-in, ms", "user's whole `run`, ms", "built-in's whole `run`, ms")
    for dtype in ("float32", "float16"):
        tensor = f"x={ELEMENTS}:{dtype}"
        runs: list[Command] = [
            [tilecalc, "run", "Affine", tensor, "--plugin", AFFINE, *UNVERIFIED],
            [tilecalc, "run", "Power", tensor, "power=1", "scale=2", "shift=1", *UNVERIFIED],
        ]
        times = fastest_in_turn([*(reported_timer([*run, *TIMED]) for run in runs), *map(process_timer, runs)], rounds)
        print_row([dtype, *map(milliseconds, times)])
        targets.append(Target(f"a user's {dtype} kernel / the built-in", times[0] / times[1], 4, at_least=False))

    square = f"{SIDE}x{SIDE}:float32"
    own, built_in = fastest_in_turn(
        [
            lambda: launch_seconds(tilecalc),
            reported_timer([tilecalc, "run", "Matmul", f"a={square}", f"b={square}", *UNVERIFIED, *TIMED]),
        ],
        rounds,
    )
    print_row(["product", milliseconds(own), milliseconds(built_in), "", ""])
    targets.append(Target("a product by the Matmul object / the built-in", own / built_in, 3, at_least=False))

    axis = f"N=1..{LONGEST_DRY}:{LONGEST_DRY // POINTS}"
    sweep = process_timer([tilecalc, "sweep", "Affine", "x=N", "--vary", axis, "--plugin", AFFINE, "--run", "--dry"])
    targets.append(Target("points a second of a dry sweep", POINTS / fastest_in_turn([sweep], rounds)[0], 1000))
    growth = memory_kib(tilecalc, ELEMENTS) - memory_kib(tilecalc, 1)
    targets.append(Target("memory of a kernel's run / its tensors'", growth * 1024 / (8 * ELEMENTS), 3, at_least=False))
    return targets
