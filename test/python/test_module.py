import doctest
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas
import pytest

import tilecalc

ROOT = Path(__file__).parents[2]
ROUND = {"op": "Round", "inputs": {"x": {"shape": [100000], "dtype": "fp16"}}}


def children(parent):
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    return sorted(int(child) for path in lists for child in path.read_text().split())


def block_dim(size):
    return tilecalc.tile("Round", x=f"{size}:fp16")["block_dim"]


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "README.zh-CN.md"])
def test_the_examples_of_the_manual(page):
    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_every_form_of_a_case_gives_the_result_of_the_command():
    printed = subprocess.check_output([tilecalc.program(), "tile", "Round", "x=100000:fp16", "--json"])
    expected = json.loads(printed)
    assert tilecalc.tile("Round x=100000:fp16") == expected
    assert tilecalc.tile("Round", x=np.zeros(100000, np.float16)) == expected
    assert tilecalc.tile(ROUND) == expected


def test_keywords_become_words():
    result = tilecalc.tile("Conv2d", x=(1, 8, 9, 9), weight=[4, 8, 3, 3], stride=(2, 1), bias=None, name="a 'b' 中")
    assert result["name"] == "a 'b' 中" and result["outputs"]["y"]["shape"] == [1, 4, 4, 7]
    assert tilecalc.tile("Round x=99999", platform={"base": "910B1", "vector_cores": 8})["block_dim"] == 8
    assert tilecalc.tile("Matmul a=4x8 b=2x8", transpose_b=True)["status"] == "ok"


def test_a_rejection_is_a_result_and_bad_input_is_an_error():
    assert tilecalc.tile("Round x=8:int8")["status"] == "rejected"
    with pytest.raises(tilecalc.Error, match="the nearest is 'float16'"):
        tilecalc.tile("Round x=8:flaot16")
    with pytest.raises(tilecalc.Error, match="there are 3"):
        tilecalc.tile("examples/pinned_keys.jsonl")
    assert block_dim(100000) == 48


def test_arrays_go_in_and_out_in_any_layout():
    a = np.arange(24, dtype=np.float32).reshape(4, 6)
    assert np.array_equal(tilecalc.run("Matmul", a=a.T, b=a[:, ::2]).outputs["c"], a.T @ a[:, ::2])
    case = {"op": "Power", "inputs": {"x": {"shape": [4, 6], "dtype": "fp32"}}, "attrs": {"power": 2}}
    assert np.array_equal(tilecalc.run(case, x=a).outputs["y"], a * a)
    assert tilecalc.run("Power x=2:bf16:data=3,-2 power=3").outputs["y"].tolist() == [27, -8]


def test_a_failed_run_is_raised_unless_it_may_fail():
    x = np.ones(8, np.float32)
    with pytest.raises(tilecalc.Finding, match="y: 8 of 8 values differ"):
        tilecalc.run("Power power=2", x=x, golden={"y": x + 1})
    with pytest.raises(tilecalc.Finding, match="rejected: x is int8"):
        tilecalc.run("Round x=8:int8")
    run = tilecalc.run("Power power=2", x=x, golden={"y": x + 1}, must_pass=False)
    assert not run.passed and np.array_equal(run.outputs["y"], x)


def test_pandas_takes_the_rows_of_a_sweep():
    vary = {"N": range(10000, 100001, 30000), "T": ["fp16", "int8"]}
    frame = pandas.DataFrame(tilecalc.sweep("Round x=N:T", vary))
    assert list(frame.columns[:2]) == ["N", "T"] and list(frame.status) == ["ok", "rejected"] * 4
    assert list(frame.block_dim.dropna()) == [block_dim(size) for size in vary["N"]]
    assert tilecalc.sweep("Round x=N", {"N": "1..9"}, flags=["--where", "N > 9"]) == []
    assert tilecalc.sweep("Round x=8", {"decimals": [-1]}, columns=["outputs.y.shape"]) == [
        {"decimals": -1, "outputs.y.shape": [8]}
    ]


def test_check_raises_with_its_report():
    assert "4 passed" in tilecalc.check("examples/pinned_keys.jsonl", {**ROUND, "expect": {"block_dim": 48}})
    with pytest.raises(AssertionError, match="block_dim: expected 7, got 48"):
        tilecalc.check({**ROUND, "expect": {"block_dim": 7}})
    with pytest.raises(tilecalc.Error):
        tilecalc.check()


def test_one_process_serves_all_calls_and_keeps_a_plugin_loaded():
    tilecalc.close()
    plugin = "examples/plugins/affine"
    tilecalc.run("Affine x=8", plugin=plugin)
    (server,) = children(os.getpid())
    workers = children(server)
    tilecalc.tile("Round x=8")
    tilecalc.sweep("Affine x=N", {"N": "1..9"}, plugin=plugin)
    tilecalc.run("Affine x=9", plugin=plugin)
    assert children(os.getpid()) == [server] and children(server) == workers and len(workers) == 2
    with pytest.raises(tilecalc.Error, match="unknown operator"):
        tilecalc.tile("Affine x=8")


def test_edits_and_flags_reach_a_plugin_that_is_loaded():
    def problems(*flags):
        run = tilecalc.run("Centre x=2x24065", plugin="examples/plugins/centre", flags=flags, must_pass=False)
        return [problem["code"] for problem in run.result["run"]["problems"]] if "run" in run.result else "rejected"

    assert problems() == ["ub_overflow"]
    edit("examples/plugins/centre/op_kernel/centre.cpp", "sums, 4096", "sums, SUMS")
    assert problems("-D", "SUMS=4096") == ["ub_overflow"]
    assert problems("-D", "SUMS=3072") == []
    edit("examples/plugins/centre/op_kernel/centre.cpp", "sums, SUMS", "sums, SUMS + 1024")
    assert problems("-D", "SUMS=3072") == ["ub_overflow"]
    edit("examples/plugins/centre/op_host/centre.cpp", "> ubBytes", "> ubBytes - 4096")
    assert problems("-D", "SUMS=3072") == "rejected"


def test_threads_and_forked_processes_get_their_own_answers():
    sizes = range(1000, 200000, 5000)
    expected = [block_dim(size) for size in sizes]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(block_dim, sizes)) == expected
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map(block_dim, sizes) == expected
    assert block_dim(sizes[0]) == expected[0]


def test_the_call_after_an_interrupted_one_gets_its_own_answer():
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with pytest.raises(KeyboardInterrupt):
        tilecalc.sweep("Round x=N", {"N": "1..1000000000"}, flags=["--where", "block_dim > 99"])
    assert block_dim(100000) == 48


def test_the_module_works_with_a_numpy_that_has_no_typing():
    script = """
import sys, numpy
sys.modules["numpy.typing"] = None
import tilecalc
print(tilecalc.run("Power", x=numpy.float32([3]), power=2).outputs["y"][0])
"""
    assert subprocess.check_output([sys.executable, "-B", "-c", script], text=True) == "9.0\n"
