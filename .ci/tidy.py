"""Usage: tidy.py CLANG_TIDY BUILD_FOLDER SOURCE...

Runs clang-tidy on each source that has not yet passed on this machine in its present form. A pass is recorded under
a hash of all that decides it: the source, every header that it includes, its compile command, the .clang-tidy files
above it, and clang-tidy's version. The hash holds no path of the checkout, so a fresh clone finds the same records.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
RECORDS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tilecalc-lint"
KEPT_SECONDS = 30 * 24 * 3600


@functools.cache
def hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def included_files(command: list[str], folder: str) -> list[Path]:
    """The source and its headers, as the compiler finds them."""
    output = command.index("-o")
    listing = [*command[:output], *command[output + 2 :], "-M", "-MT", "all"]
    rule = subprocess.run(listing, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [Path(folder, name.replace("\\ ", " ")) for name in re.findall(r"(?:\\ |[^\s\\])+", rule)[1:]]


def record_of(source: Path, entry: dict[str, str], tool: str) -> Path:
    command = shlex.split(entry["command"])
    settings = [folder / ".clang-tidy" for folder in source.parents if (folder / ".clang-tidy").exists()]
    files = [*included_files(command, entry["directory"]), *settings]
    facts = "\n".join([tool, *command, *(f"{path} {hash_of(path)}" for path in files)])
    return RECORDS / hashlib.sha256(facts.replace(str(ROOT), "").encode()).hexdigest()


def main() -> int:
    clang_tidy, build, *names = sys.argv[1:]
    command = [clang_tidy, "-p", build, "--quiet", "--extra-arg=-fno-caret-diagnostics"]
    tool = subprocess.check_output([clang_tidy, "--version"], text=True) + shlex.join(command)
    entries = {Path(entry["file"]): entry for entry in json.loads(Path(build, "compile_commands.json").read_text())}
    if unbuilt := [name for name in names if ROOT / name not in entries]:
        sys.exit(f"no CMake target compiles {', '.join(unbuilt)}")
    RECORDS.mkdir(parents=True, exist_ok=True)

    def lint(name: str) -> str:
        record = record_of(ROOT / name, entries[ROOT / name], tool)
        outcome = "unchanged" if record.exists() else "passed"
        if outcome == "passed" and subprocess.run([*command, name], check=False).returncode != 0:
            return "failed"
        record.touch()
        return outcome

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lint, names))
    for record in RECORDS.iterdir():
        if time.time() - record.stat().st_mtime > KEPT_SECONDS:
            record.unlink(missing_ok=True)
    print("clang-tidy:", "; ".join(f"{kind} {outcomes.count(kind)}" for kind in ("unchanged", "passed", "failed")))
    return int("failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
