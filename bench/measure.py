"""Running the command that build/ holds, and what it then cost."""

import os
import resource
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WIDEN = Path(os.environ.get("WIDEN", ROOT / "build/widen")).resolve()
JOBS = {"infer": ["infer"], "read": ["read", "--to", "arrow"], "lines": ["read"]}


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


def generated(megabytes: float, misfits: float = 0, variants: bool = False) -> list[Path]:
    """The benchmark's own files, which stay in build-data/ for the next run. Those with a hyphen are variants."""
    generator = zlib.crc32((ROOT / "bench/datasets.cpp").read_bytes())
    folder = ROOT / f"build-data/{generator:08x}/{megabytes:g}-{misfits:g}"
    subprocess.run([ROOT / "tools/build", "widen", "widen_bench"], check=True, stdout=subprocess.DEVNULL)
    if not folder.exists():
        draft = f"{folder}-draft"
        subprocess.run(
            [ROOT / "build/widen_bench", f"--write={draft}", f"--mb={megabytes}", f"--misfits={misfits}"], check=True
        )
        Path(draft).rename(folder)
    files = (path for path in folder.iterdir() if variants or "-" not in path.name)
    return sorted(files, key=lambda path: (path.suffix, path.name))


def repeated(path: Path, folder: Path, times: int) -> Path:
    """The file's rows so many times over, in one file. In XML the first line and the last tag must be the root's."""
    text = path.read_bytes()
    head = 0 if path.suffix == ".jsonl" else text.index(b"\n") + 1
    end = text.rindex(b"</") if path.suffix == ".xml" else len(text)
    rows = text[head:end] if text[:end].endswith(b"\n") else text[head:end] + b"\n"
    with (folder / path.name).open("wb") as large:
        large.writelines([text[:head], *[rows] * times, text[end:]])
    return folder / path.name


def grown(path: Path, folder: Path, megabytes: float) -> Path:
    """The file's rows repeated up to this size, or the file itself if they fit only once."""
    times = int(megabytes * 1e6 / path.stat().st_size)
    return repeated(path, folder, times) if times > 1 else path


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
