"""Running the command that build/ holds, and what it then cost."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WIDEN = Path(os.environ.get("WIDEN", ROOT / "build/widen")).resolve()
JOBS = {"infer": ["infer"], "read": ["read", "--auto", "--to", "arrow"]}


@dataclass
class Cost:
    seconds: float
    megabytes: float
    code: int
    said: str


def run_widen(arguments: Sequence[str | Path], memory_cap: int = resource.RLIM_INFINITY) -> Cost:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (memory_cap, memory_cap))

    with tempfile.TemporaryFile() as said:
        start = time.perf_counter()
        child = subprocess.Popen([WIDEN, *arguments], stdout=subprocess.DEVNULL, stderr=said, preexec_fn=cap)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        said.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, child.returncode, said.read().decode())


def run_checked(*arguments: str | Path) -> Cost:
    cost = run_widen(arguments)
    if cost.code != 0:
        raise SystemExit(cost.said)
    return cost


def run_job(job: str, paths: Sequence[Path], threads: int, *more: str) -> Cost:
    return run_checked(*JOBS.get(job, [job]), *paths, "--threads", str(threads), "-o", "rowTag=row", *more)


def best_seconds(rounds: int, *runs: Callable[[], Cost]) -> list[float]:
    """The runs take turns, so that a busy minute hits them all."""
    times = [[run().seconds for run in runs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def generated(megabytes: float, misfits: float = 0) -> list[Path]:
    """The benchmark's own files, which stay in build-data/ for the next run."""
    folder = ROOT / f"build-data/{megabytes:g}-{misfits:g}"
    subprocess.run([ROOT / "tools/build", "widen", "widen_bench"], check=True, stdout=subprocess.DEVNULL)
    if not folder.exists():
        draft = f"{folder}-draft"
        subprocess.run(
            [ROOT / "build/widen_bench", f"--write={draft}", f"--mb={megabytes}", f"--misfits={misfits}"], check=True
        )
        Path(draft).rename(folder)
    return sorted(folder.iterdir(), key=lambda path: (path.suffix, path.name))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
