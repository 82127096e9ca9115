"""Measures what electronic heads cost, and that ResNet-50 can learn a small batch through optics.

Costs are processor time on one thread: the difference between a long compile and a short one.
"""

import argparse
import gzip
import resource
import tempfile
from pathlib import Path
from typing import Any

from run import HERE, heading, json_from, row

SAMPLE = HERE.parent / "datasets/fashion-sample"
EPOCH = 55000
BATCH = 8
STEPS = 40


def train(build: Path, design: str, settings: dict[str, object]) -> tuple[Any, float]:
    """The training stage of the report, and the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    changes = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "design.xml").write_text(design, encoding="utf-8")
        report = json_from(build / "d2nnc", Path(folder, "design.xml"), "-o", Path(folder, "out"),
                           "-q", "-j", 1, "--json", "--stop-after", "train", *changes)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return report["stages"]["train"], seconds


def network(head: str = "", cells: int = 10) -> str:
    """network.xml, with a sensor and a head in place of its detectors if one is named."""
    lines = (HERE / "network.xml").read_text(encoding="utf-8").splitlines()
    hybrid = f'<sensor pixels="{cells}" size="53.3 lambda"/><head type="{head}" stages="1"/>'
    return "\n".join(hybrid if head and "<detectors" in line else line for line in lines)


def cost(build: Path, design: str, samples: int, batch: int) -> float:
    """Seconds for each training sample."""
    settings = {"train.batch": batch, "data.train-limit": samples // 4, "data.validation": 2,
                "data.test-limit": 2}
    short, long = (train(build, design, {**settings, "train.epochs": epochs})[1]
                   for epochs in (1, 5))
    return (long - short) / samples


def part_cost(build: Path) -> None:
    heading("Training 5 × 200 × 200 with each head, on one thread", "head", "sensor",
            "ms a sample", "share of the all-optical rate", f"minutes an epoch of {EPOCH:,}")
    optical = 0.0
    for head, cells in (("", 0), ("fc", 10), ("2c2f-1", 10), ("lenet", 10), ("2c2f-64", 10),
                        ("2c2f-64", 50), ("resnet-50", 50)):
        samples, batch = (4 * BATCH, BATCH) if head == "resnet-50" else (1024, 32)
        seconds = cost(build, network(head, cells), samples, batch)
        optical = optical or seconds
        row(head or "none", f"{cells} × {cells}" if head else "detectors", f"{1e3 * seconds:.3g}",
            f"{optical / seconds:.0%}", f"{seconds * EPOCH / 60:.3g}")


def write_one_batch(folder: Path) -> None:
    """IDX files in which the training, validation and test sets are all the same batch."""
    for kind, header, size in (("images-idx3", 16, 28 * 28), ("labels-idx1", 8, 1)):
        whole = gzip.decompress((SAMPLE / f"train-{kind}-ubyte.gz").read_bytes())
        for part, copies in (("train", 2), ("t10k", 1)):
            count = (copies * BATCH).to_bytes(4, "big")
            start = whole[:4] + count + whole[8:header]
            items = whole[header:header + BATCH * size] * copies
            (folder / f"{part}-{kind}-ubyte").write_bytes(start + items)


def part_overfit(build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_one_batch(Path(folder))
        design = network("resnet-50", 50).replace('dataset="fashion-sample"', f'path="{folder}"')
        stage, seconds = train(build, design, {"layers.count": 2, "layers.pixels": 104,
                                               "data.validation": BATCH, "train.batch": BATCH,
                                               "train.epochs": STEPS})
    heading(f"ResNet-50 behind 2 × 104 × 104, on one batch of {BATCH}", "steps", "mean loss",
            "share of the batch correct")
    for point in stage["curve"]:
        loss = "" if point["loss"] is None else f"{point['loss']:.3g}"
        row(point["samples"] // BATCH, loss, f"{point['validation']:.0%}")
    hours = seconds / (STEPS * BATCH) * EPOCH / 3600
    print(f"\n{seconds:.0f} s of processor time in all: {hours:.1f} hours an epoch of {EPOCH:,}.")
    if stage["accuracy"] < 1:
        raise SystemExit("ResNet-50 did not learn the batch")


def main() -> None:
    parts = {"cost": part_cost, "overfit": part_overfit}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](options.build.resolve())


if __name__ == "__main__":
    main()
