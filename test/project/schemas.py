"""Usage: schemas.py TILECALC. Holds the examples and real output to the schemas, and tries that those can fail."""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

# Debian 12's jsonschema has only the resolver that later versions deprecate.
warnings.simplefilter("ignore", DeprecationWarning)
from jsonschema import Draft202012Validator, RefResolver  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT / "test" / "vectors"


def closed(schema: Any) -> Any:
    """The result's schema is open to later keys. Closed, it shows that it names every key of today."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    is_described = schema.get("type") == "object" and "path" not in schema.get("properties", {"path": 0})
    return {"additionalProperties": False, **inner} if is_described else inner


def validator(name: str) -> Any:
    path = ROOT / "docs" / "schemas" / f"{name}.schema.json"
    schema = json.loads(path.read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(closed(schema) if name == "result" else schema, RefResolver(path.as_uri(), schema))


def documents(paths: Iterable[Path]) -> Iterator[Any]:
    for path in paths:
        text = re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda found: found[1] or "", path.read_text())
        yield from map(json.loads, filter(str.strip, text.splitlines()) if path.suffix == ".jsonl" else [text])


def printed(*arguments: str | Path, text: str = "") -> list[Any]:
    command = [sys.argv[1], *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=ROOT, check=False)
    if not done.stdout:
        sys.exit(f"{arguments} printed nothing: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def cases() -> Iterator[Any]:
    for folder in (ROOT / "examples", VECTORS):
        yield from documents([*folder.rglob("*.json"), *folder.rglob("*.jsonl")])
    yield from documents([ROOT / "test/plugin/operators/every_name/case.json"])
    yield from printed("import", "examples/import/op_summary.csv", "examples/import/plog.txt", "-p", "950")
    yield from printed("sweep", "Round", "x=N", "--vary=N=1..9", "--vary=ub_size=1K,2K", "--cases")
    yield from printed("sweep", "Power", "x=2*N", "--vary=N=1..2", "--vary=tiling.ubFormer=8,16", "--cases")


def platforms() -> Iterator[Any]:
    yield from documents([ROOT / "platforms/my_chip.json", ROOT / "examples/regression/chip.jsonc"])
    yield from printed("platforms", "--json")
    yield from printed("platforms", "910B1", "--time", "--json")


def results() -> Iterator[Any]:
    yield from printed("explain", VECTORS, "--json", "--shard=1/5")
    yield from printed("run", VECTORS / "numeric", "--json", "--shard=1/3")
    yield from printed("check", "examples", "--json", "--set=ub_size=64K")
    yield from printed("sweep", "Round", "x=N", "--vary=N=0..2", "--json", "--run")
    yield from printed("run", "-", "--json", text="Power x=9 power=nan\nRound x=9:int32 decimals=1\nRond\n")
    yield from printed("run", "Power", "x=9", "--tiling=ubFormer=0", "--assert=block_dim > 1", "--json")
    yield from printed("diff", "Round", "x=N", "--vary=N=1..9", "--to-platform=950", "--json")
    yield from printed("report", "examples/import/op_summary.csv", "examples/round.json", "--json")
    yield from printed("tune", "Matmul", "a=64x64", "b=64x64", "--vary=tiling.baseM=16,32", "--json")
    yield from printed("explain", "Round", "x=9", "--set=gm_efficiency=0.5", "--json")
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "own.so")
        printed(
            "build", "test/plugin/operators/ports.cpp", "test/plugin/operators/failures.cpp", "-o", plugin, "--json"
        )
        lines = "Lists xs=1 xs=2 scale=1\nFail x=1 how=abort\nFail x=1 how=bad_key\n"
        yield from printed("explain", "-", "--json", "--plugin", plugin, text=lines)


WRONG: dict[str, list[Any]] = {
    "case": [
        {"inputs": {}},
        {"op": "Round", "input": {}},
        {"op": "Round", "inputs": {"x": {"shape": [1] * 9}}},
        {"op": "Round", "attrs": {"decimals": None}},
        {"op": "Round", "platform": {"ub": 1}},
    ],
    "platform": [{"ub_size": 2**31}, {"vector_cores": -1}, {"block_size": 24}, {"cores": 1}],
    "result": [{"status": "ok"}, {"status": "rejected", "op": "Round", "platform": "", "warnings": []}],
}


def main() -> None:
    for name, values in (("case", cases()), ("platform", platforms()), ("result", results())):
        judge = validator(name)
        count = 0
        for value in values:
            judge.validate(value)
            count += 1
        print(f"{count} of {name}")
        for value in WRONG[name]:
            if judge.is_valid(value):
                sys.exit(f"the schema of a {name} takes {value}")


if __name__ == "__main__":
    main()
