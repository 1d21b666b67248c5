"""Builds widen_bench of a git revision, with the compiler and the libraries of the build/ folder."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build-revisions"


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def unpack(revision: str, source: Path) -> None:
    WORK.mkdir(exist_ok=True)
    output_of("git", "-C", ROOT, "archive", "--output", f"{source}.tar", revision)
    shutil.unpack_archive(f"{source}.tar", source)
    Path(f"{source}.tar").unlink()


def build_from(source: Path, folder: Path) -> Path:
    subprocess.run([ROOT / "tools/build", "widen_compiled"], check=True, stdout=sys.stderr)
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (ROOT / "build/CMakeCache.txt").read_text(), re.MULTILINE))
    keys = (
        "CMAKE_CXX_COMPILER",
        "CMAKE_CXX_COMPILER_LAUNCHER",
        "CMAKE_PREFIX_PATH",
        "CMAKE_MAKE_PROGRAM",
        "WIDEN_PYARROW",
    )
    shared = [f"-D{key}={cache.get(key, '')}" for key in keys]
    cmake = cache["CMAKE_COMMAND"]
    output_of(cmake, "-S", source, "-B", folder, "-G", "Ninja", "-DWIDEN_BUILD_TESTS=OFF", *shared)
    subprocess.run([cmake, "--build", folder, "--target", "widen_bench"], check=True, stdout=sys.stderr)
    return folder / "widen_bench"


def build(revision: str) -> Path:
    """A revision of `.` is the working tree."""
    print(f"building {revision}", file=sys.stderr)
    if revision == ".":
        return build_from(ROOT, WORK / "working-tree")
    commit = output_of("git", "-C", ROOT, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    if not (WORK / commit).exists():
        unpack(commit, WORK / commit)
    return build_from(WORK / commit, WORK / commit / "build")
