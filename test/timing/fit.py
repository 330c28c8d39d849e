#!/usr/bin/env python3
"""Fits the time model's figures to a table of device timings, and prints its errors.

Usage: fit.py REPLAY_TIMINGS TABLE.tsv [--write] [--profiles FOLDER] [--rows]

The program outlines each row's kernel from the row's own cells, as a built-in operator is outlined. An example is all
the rows of one source, and the honest error is that of each example under a fit that has left it out.
"""

import argparse
import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]

FIGURES = Path(__file__).parents[2] / "platforms/time/figures.tsv"
PARTS = {"910B": "Ascend910B1", "910B1": "Ascend910B1", "910B4": "Ascend910B4", "950": "Ascend950PR_9589"}

# Where the fit starts, and where a figure stays if no row tells about it. A pair is what msKPP (065b75c) has measured
# on 910B and on the 950. The rest are round guesses. None is a result of the fit, which would leak into its errors.
STARTS: dict[str, float | tuple[float, float]] = {
    "gm_efficiency": 0.9,
    "l2_efficiency": 0.9,
    "turnaround_cost": 0.25,
    "short_copy_bytes": 500,
    "unaligned_cost": 0.5,
    "bypass_cost": 0.1,
    "crowding_cost": 0.25,
    "launch_us": 0.5,
    "launch_us_per_core": 0.02,
    "start_cycles": 500,
    "ub_load_rate": (45, 61),
    "ub_load_latency": (242, 216),
    "ub_row_cycles": 2,
    "ub_store_rate": (64, 47),
    "l1_load_rate": (157, 121),
    "l1_load_latency": (178, 139),
    "l1_row_cycles": 2,
    "store_latency": (155, 277),
    "copy_gap_cycles": 20,
    "vector_start_cycles": 20,
    "bank_clash_cost": 0.5,
    "fused_issue_width": 2,
    "mmad_start_cycles": 10,
    "mmad_latency": 50,
    "mte1_start_cycles": 20,
    "issue_cycles": 2,
    "access_cycles": 10,
    "matmul_start_cycles": 2000,
    "matmul_tile_cycles": 500,
    "matmul_norm_cycles": 300,
    "matmul_mdl_cycles": 300,
    "matmul_constant_share": 0.5,
    "matmul_message_cycles": 1000,
}

PEAKS = {"gm_efficiency": 1, "l2_efficiency": 1, "fused_issue_width": 2}  # as documented

PIPE_WEIGHT = 0.3  # of a pipe's busy time, beside a row's whole time
START_WEIGHT = 0.05
OUTLIER = 0.15  # a larger error counts for less and less
LONGEST_LAUNCH = 3  # a longer gap between the cores' mean and the whole time comes from uneven cores
TIE = 1.07  # one kernel differs by this much between two sources


def items_of(cell: str) -> dict[str, str]:
    return dict(item.split("=", 1) for item in cell.split(",") if "=" in item)


@dataclass
class Row:
    cells: dict[str, str]

    def __getitem__(self, key: str) -> str:
        return self.cells[key]

    @property
    def family(self) -> int:
        """Gives the position of the chip's family in a pair of figures."""
        return int(self["chip"] == "950")

    @property
    def example(self) -> str:
        path = Path(self["source"].split(":", 1)[1])
        return path.parent.name if path.name.startswith("README") else path.stem

    def question(self, figures: dict[str, float]) -> str:
        # In a profile of a network, a kernel follows the one that has made its inputs.
        warmth = {"warm_share": 1} if self["source"].endswith(".csv") else {}
        return json.dumps({"row": self.cells, "platform": {"base": PARTS[self["chip"]], **figures, **warmth}})

    def estimate(self, times: dict[str, float]) -> float:
        timed = self.cells.get("timed")
        return times["vec" if timed == "loop" else timed] if timed else times["launch"] + times["core_max"]

    def residuals(self, times: dict[str, float]) -> list[float]:
        whole = float(self["microseconds"])
        found = [np.log(self.estimate(times) / whole)]
        # The times of stores hold stalls, and so do the scalar pipe's in part, which the model does not count as busy.
        pipes = ["vec", "cube", "mte1", "mte2", "scalar", *(["mte3"] if self["cores"] == "1" else [])]
        for name, text in items_of(self["pipes"]).items():
            if name == "core" and whole - float(text) < LONGEST_LAUNCH:
                found.append(PIPE_WEIGHT * np.log(times["launch"] / (whole - float(text))))
            elif name in pipes and times[name] > 0:
                weight = PIPE_WEIGHT / (3 if name == "scalar" else 1)
                found.append(weight * np.log(times[name] / float(text)))
        return found


class Model:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def times(self, row: Row, figures: dict[str, float]) -> dict[str, float]:
        assert self.process.stdin and self.process.stdout
        print(row.question(figures), file=self.process.stdin, flush=True)
        return dict(json.loads(self.process.stdout.readline()) or {})


def start_of(family: int) -> dict[str, float]:
    return {name: start[family] if isinstance(start, tuple) else start for name, start in STARTS.items()}


def fit(model: Model, rows: list[Row], family: int) -> dict[str, float]:
    """Takes damped Gauss-Newton steps on the logarithms of the figures."""
    start = np.log(list(start_of(family).values()))

    def figures_at(point: Vector) -> dict[str, float]:
        figures = dict(zip(STARTS, np.exp(np.clip(point, start - 3, start + 3)).tolist(), strict=True))
        return {name: min(value, PEAKS.get(name, value)) for name, value in figures.items()}

    def residuals(point: Vector) -> Vector:
        figures = figures_at(point)
        errors = np.array([each for row in rows for each in row.residuals(model.times(row, figures))])
        softened = np.sign(errors) * OUTLIER * np.sqrt(np.log1p((errors / OUTLIER) ** 2))
        return np.array([*softened, *START_WEIGHT * (point - start)])

    point, errors, damping = start, residuals(start), 0.1
    for _ in range(20):
        slopes = np.array([residuals(point + 0.05 * unit) - errors for unit in np.eye(len(point))]).T / 0.05
        for _ in range(6):
            step = np.linalg.solve(slopes.T @ slopes + damping * np.eye(len(point)), -slopes.T @ errors)
            trial = residuals(point + step)
            if trial @ trial < errors @ errors:
                break
            damping *= 4
        else:
            break
        gain = 1 - (trial @ trial) / (errors @ errors)
        point, errors, damping = point + step, trial, damping / 4
        if gain < 0.001:
            break
    return {name: float(f"{value:.3g}") for name, value in figures_at(point).items()}


def sources_of(model: Model, rows: list[Row], figures: dict[str, float], name: str) -> str:
    """Names the kinds of row whose times follow this figure."""
    changed = {**figures, name: 2 * figures[name]}

    def follows(row: Row) -> bool:
        shift = np.subtract(row.residuals(model.times(row, changed)), row.residuals(model.times(row, figures)))
        return bool(np.abs(shift).max() > 0.02)

    return " ".join(sorted({row["id"].split("-")[0] for row in rows if follows(row)})) or "none, so it is a guess"


def write_figures(model: Model, rows: list[list[Row]], fitted: list[dict[str, float]]) -> None:
    lines = [line.split("\t") for line in FIGURES.read_text().splitlines()]
    for cells in lines:
        if cells[0] in STARTS:
            cells[1:3] = [f"{figures[cells[0]]:g}" for figures in fitted]
            sources = [sources_of(model, own, figures, cells[0]) for own, figures in zip(rows, fitted, strict=True)]
            cells[6] = f"rows for 910B: {sources[0]}; for the 950: {sources[1]}"
    FIGURES.write_text("".join("\t".join(cells) + "\n" for cells in lines))


def summary(rows: list[Row], estimates: dict[str, float]) -> str:
    measured = {row["id"]: float(row["microseconds"]) for row in rows}
    errors = np.array([abs(estimates[name] / time - 1) for name, time in measured.items()])
    pairs = [(row["id"], row["pair_of"]) for row in rows if row["pair_of"] in measured]
    pairs = [(one, other) for one, other in pairs if not 1 / TIE < measured[one] / measured[other] < TIE]
    right = sum((estimates[one] - estimates[other]) * (measured[one] - measured[other]) > 0 for one, other in pairs)
    return (
        f"{len(rows)} rows, median error {np.median(errors):.1%}, {np.mean(errors <= 0.25):.0%} within 25%,"
        f" {right} of {len(pairs)} pairs in order"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the build's replay_timings")
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true", help=f"put the figures into {FIGURES.name}")
    parser.add_argument("--profiles", type=Path, help="write a platform profile for each example that is left out")
    parser.add_argument("--rows", action="store_true", help="print each row's time and its two estimates")
    arguments = parser.parse_args()

    model = Model(arguments.program)
    with arguments.table.open(encoding="utf-8", newline="") as file:
        table = csv.DictReader(file, delimiter="\t")
        rows = [Row({**items_of(cells["shapes"]), **items_of(cells["tiling"]), **cells}) for cells in table]
    rows = [row for row in rows if row["chip"] in PARTS and model.times(row, {})]
    families = [[row for row in rows if row.family == family] for family in (0, 1)]
    fitted = [fit(model, own, family) for family, own in enumerate(families)]
    if arguments.write:
        write_figures(model, families, fitted)

    within = {row["id"]: row.estimate(model.times(row, fitted[row.family])) for row in rows}
    without: dict[str, float] = {}
    for family, own in enumerate(families):
        for example in sorted({row.example for row in own}):
            figures = fit(model, [row for row in own if row.example != example], family)
            left_out = [row for row in own if row.example == example]
            without |= {row["id"]: row.estimate(model.times(row, figures)) for row in left_out}
            if arguments.profiles:
                part = PARTS[left_out[0]["chip"]]
                (arguments.profiles / f"{example}.{part}.json").write_text(json.dumps({"base": part, **figures}))
    for row in rows if arguments.rows else []:
        print(f"{row['id']}\t{row['microseconds']}\t{within[row['id']]:.5g}\t{without[row['id']]:.5g}")
    print("fitted:  ", summary(rows, within))
    print("left out:", summary(rows, without))


if __name__ == "__main__":
    main()
