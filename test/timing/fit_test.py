"""Usage: fit_test.py REPLAY_TIMINGS. The fit must find the figures of a chip from timings that were made with them."""

import sys

import fit

TRUE = {**fit.start_of(0), "gm_efficiency": 0.6, "ub_load_rate": 90, "launch_us": 2}


def timed_row(model: fit.Model, cores: int, tile: int, elements: int) -> fit.Row:
    cells = {"family": "vector", "chip": "910B1", "source": "", "dtype": "fp16", "pipes": "", "buffers": "2"}
    row = fit.Row({**cells, "cores": str(cores), "tile": str(tile), "x": str(elements), "y": str(elements)})
    row.cells["microseconds"] = str(row.estimate(model.times(row, TRUE)))
    return row


def main() -> None:
    model = fit.Model(sys.argv[1])
    sizes = [(cores, tile, 1 << bits) for cores in (1, 48) for tile in (1024, 16384) for bits in (16, 28)]
    rows = [timed_row(model, *size) for size in sizes]
    unseen = [timed_row(model, *size) for size in ((4, 8192, 1 << 24), (32, 4096, 1 << 27))]

    def largest_error(figures: dict[str, float]) -> float:
        return max(abs(row.estimate(model.times(row, figures)) / float(row["microseconds"]) - 1) for row in unseen)

    assert largest_error(fit.start_of(0)) > 0.3
    assert largest_error(fit.fit(model, rows, 0)) < 0.05


if __name__ == "__main__":
    main()
