"""Measures the time and memory that loading data takes, and how soon bombs are refused.

`make bench-data` runs it. Every run has its address space capped at 1 GiB.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/data"))
import bombs  # noqa: E402

SAMPLE = ROOT / "datasets/fashion-sample"
AREA = 28 * 28


def measure(name: str, wanted_status: int, *command: object) -> None:
    """Prints the best of three runs."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        with subprocess.Popen(
                [str(word) for word in command], stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL, env=dict(os.environ, OPENBLAS_NUM_THREADS="1"),
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) != wanted_status:
            sys.exit(f"{name}: exit status {os.waitstatus_to_exitcode(status)}")
        runs.append((usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss))
    processor, wall, peak = min(runs)
    print(f"| {name} | {wall:.2f} | {processor:.2f} | {peak / 1024:.0f} |", flush=True)


def heading(title: str) -> None:
    print(f"\n| {title} | wall, s | processor, s | peak, MiB |\n| --- | --- | --- | --- |")


def write_repeated(path: Path, head: bytes, body: bytes, copies: int) -> None:
    packed = gzip.compress(body)
    with path.open("wb") as file:
        file.write(gzip.compress(head))
        for _ in range(copies):
            file.write(packed)


def measure_loading(dump: Path, work: Path) -> None:
    """The sample's first 1,000 pictures are repeated, to MNIST's size and to ten times that."""
    pixels = gzip.decompress((SAMPLE / "train-images-idx3-ubyte.gz").read_bytes())[16:]
    pixels = pixels[:1000 * AREA]
    labels = gzip.decompress((SAMPLE / "train-labels-idx1-ubyte.gz").read_bytes())[8:][:1000]
    rows = "".join(",".join(map(str, [label, *pixels[i * AREA:][:AREA]])) + "\n"
                   for i, label in enumerate(labels))
    heading("gzipped pictures of 28 × 28")
    for times in 1, 10:
        for part, thousands in ("train", 60 * times), ("t10k", 10 * times):
            write_repeated(work / f"{part}-images-idx3-ubyte.gz",
                           bombs.idx(1000 * thousands, 28, 28), pixels, thousands)
            write_repeated(work / f"{part}-labels-idx1-ubyte.gz",
                           bombs.idx(1000 * thousands), labels, thousands)
        measure(f"IDX, {70000 * times:,}", 0, dump, work)
    for thousands in 7, 70:
        write_repeated(work / "data.csv.gz", b"", rows.encode(), thousands)
        measure(f"CSV, {1000 * thousands:,}", 0, dump, work / "data.csv.gz")


def measure_bombs(build: Path, work: Path) -> None:
    heading("refused")
    for name, (path, _) in bombs.write_all(work).items():
        measure(name, 1, build / "tests/data/dump", path)
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    (work / "entities.xml").write_text(
        f'<!DOCTYPE design [<!ENTITY e0 "ha">{entities}]><design version="1" name="&e10;"/>')
    measure("XML entities", 1, build / "d2nnc", "check", work / "entities.xml")


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as work:
        measure_loading(build / "tests/data/dump", Path(work))
    with tempfile.TemporaryDirectory() as work:
        measure_bombs(build, Path(work))


if __name__ == "__main__":
    main()
