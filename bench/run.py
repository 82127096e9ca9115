"""Measures d2nnc's speed and memory, and prints Markdown tables. Run it on an idle machine.

`make bench` runs every part, and `make bench PARTS="pytorch fftw"` some of them. The parts that
need PyTorch take their interpreter from $PYTHON.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Iterable

from traffic import Stack

HERE = Path(__file__).resolve().parent
PYTHON = os.environ.get("PYTHON") or "python3"
MIB = 2**20
# Assumed, not measured: seconds for a message, and bytes a second.
NETWORKS = {"100 Gb/s with 2 µs latency": (2e-6, 12.5e9),
            "10 Gb/s with 50 µs latency": (50e-6, 1.25e9)}
COLLECTIVES = 20  # in a training step, rounded up


class Skipped(Exception):
    """This machine lacks something that a part needs."""


@dataclass(frozen=True)
class Job:
    """network.xml, with every length scaled to `pixels`, trained on `samples` images."""

    build: Path
    threads: int
    effort: float
    pixels: int = 200
    layers: int = 5
    ranks: int = 1
    chosen_batch: int = 0
    compute: str = "cpu"
    release: str = ""  # another d2nnc
    # For the parts on a card:
    card: str = "opencl"
    torch_device: str = ""
    sizes: tuple[int, ...] = ()

    @property
    def window(self) -> int:
        return 2 * round(0.21 * self.pixels)

    @property
    def batch(self) -> int:
        return self.chosen_batch or (32 if self.pixels <= 512 else 8)

    @property
    def samples(self) -> int:
        """Whole batches, and about the same work at any size."""
        wanted = self.effort * 3000 * (200 / self.pixels)**2 * 6 / (self.layers + 1)
        return self.batch * max(2, round(wanted / self.batch))

    def settings(self) -> list[str]:
        scale = self.pixels / 200
        images = min(self.samples, 1024)
        held_out = max(4, images // 16)
        settings = {
            "layers.pixels": self.pixels,
            "layers.count": self.layers,
            "layers.spacing": f"{40 * scale:g} lambda",
            "input.size": f"{0.53 * self.window:g} lambda",
            "detectors.span": f"{0.53 * self.window:g} lambda",
            "detectors.size": f"{6.36 * scale:g} lambda",
            "data.train-limit": images,
            "data.validation": held_out,
            "data.test-limit": held_out,
            "train.batch": self.batch,
            "train.epochs": self.samples / images,
        }
        return [f"{key}={value}" for key, value in settings.items()]

    def arguments(self) -> list[str]:
        changes = [word for setting in self.settings() for word in ("--set", setting)]
        return [str(HERE / "network.xml"), "-q", "-j", str(self.threads),
                "--compute", self.compute, *changes]


@dataclass(frozen=True)
class Measured:
    rate: float
    seconds: float
    peak: float


def compile_design(job: Job, *options: str, mpi_options: Iterable[str] = ()) -> Measured:
    launcher = ["mpirun", "-np", str(job.ranks), *mpi_options] if job.ranks > 1 else []
    with tempfile.TemporaryDirectory() as folder:
        command = [*launcher, str(job.build / "d2nnc"), *job.arguments(), "-o", folder, *options]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        report = json.loads(Path(folder, "report.json").read_text(encoding="utf-8"))
    if job.compute != "cpu" and any(each["kind"] == "cpu" for each in report["compute"]["devices"]):
        raise Skipped("the card left some of the work to the processor")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measured(report["stages"]["train"]["samples_per_second"], seconds, peak)


def training_rate(job: Job) -> float:
    """The median of three runs."""
    return statistics.median(compile_design(job, "--stop-after", "train").rate for _ in range(3))


def json_from(*command: object) -> Any:
    return json.loads(subprocess.check_output([str(word) for word in command]))


def run_pytorch(job: Job, batches: Iterable[int], *options: object) -> Any:
    if not shutil.which(PYTHON) or subprocess.call([PYTHON, "-c", "import torch"],
                                                   stderr=subprocess.DEVNULL):
        raise Skipped(f"{PYTHON} has no PyTorch; set PYTHON to an interpreter that has")
    return json_from(PYTHON, "-B", HERE / "baseline.py", "--pixels", job.pixels,
                     "--layers", job.layers, "--window", job.window, "--threads", job.threads,
                     "--seconds", 4 * job.effort, "--batches", *batches, *options)


def pytorch_rate(job: Job, batches: Iterable[int]) -> tuple[str, float]:
    """A description of PyTorch's best run, and its samples a second."""
    result = run_pytorch(job, batches)
    batch = max(result["rates"], key=result["rates"].get)
    return f"PyTorch {result['version']}, at its best batch ({batch})", result["rates"][batch]


def row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def part_pytorch(job: Job) -> None:
    name, theirs = pytorch_rate(job, (1, 2, 4, 8, 16, 32))
    heading(f"5 × 200 × 200 on {job.threads} threads", "", "samples/s", "ratio")
    row(name, f"{theirs:.1f}", 1)
    ours = training_rate(job)
    row("d2nnc", f"{ours:.1f}", f"{ours / theirs:.2f}")


def on_processor(program: str) -> list[str]:
    """A d2nnc that cannot use a card has no option to refuse one."""
    chooses = "--compute" in subprocess.check_output([program, "--help"], text=True)
    return [program, "--compute", "cpu"] if chooses else [program]


def processor_seconds(programs: Iterable[str], design: str, images: int,
                      epochs: int) -> list[float]:
    """What each program takes to train on one thread. They run at once, to meet the same load."""
    settings = [f"data.train-limit={images}", "data.validation=16", "data.test-limit=16",
                "train.batch=32", f"train.epochs={epochs}"]
    words = [str(HERE / design), "-q", "-j", "1", "--stop-after", "train",
             *(word for setting in settings for word in ("--set", setting))]
    with tempfile.TemporaryDirectory() as folder:
        processes = [subprocess.Popen([*on_processor(program), *words, "-o", f"{folder}/{index}"],
                                      stdout=subprocess.DEVNULL)
                     for index, program in enumerate(programs)]
        ends = [os.wait4(process.pid, 0) for process in processes]
    for process, (_, status, _) in zip(processes, ends):
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ends]


def sample_seconds(job: Job, design: str) -> list[float]:
    """The release's and ours: a long run less a run of one step, which leaves out the set-up."""
    programs = job.release, str(job.build / "d2nnc")
    epochs = max(1, round(3 * job.effort))
    long = processor_seconds(programs, design, 1024, epochs)
    short = processor_seconds(programs, design, 32, 1)
    return [(more - less) / (1024 * epochs - 32) for more, less in zip(long, short)]


def part_release(job: Job) -> None:
    if not shutil.which(job.release):
        raise Skipped("give the path of another d2nnc with --release")
    heading("Processor time for a training sample of 5 × 200 × 200, in three runs", "",
            "the other d2nnc, ms", "this one, ms", "ratio", "its range")
    for name, design in (("0.53 λ neurons", "network.xml"), ("paraxial", "paraxial.xml")):
        runs = [sample_seconds(job, design) for _ in range(3)]
        least, middle, most = sorted(theirs / ours for theirs, ours in runs)
        row(name, *(f"{1e3 * statistics.median(times):.2f}" for times in zip(*runs)),
            f"{middle:.2f}", f"{least:.2f} to {most:.2f}")


def fftw_hop(job: Job, before: int, after: int) -> float:
    """A pruned hop transforms the rows that come in, every column twice, and those that go out."""
    least = before + after - 1
    sizes = [size for size in range(least, least + least // 8) if 30**20 % size == 0]
    return min((before + 2 * size + after) * json_from(job.build / "bench/fftw_rows", size)
               for size in sizes)


def part_fftw(job: Job) -> None:
    # The first hop needs no adjoint; the last has its size, and does.
    bound = (3 * fftw_hop(job, job.window, job.pixels) +
             2 * (job.layers - 1) * fftw_hop(job, job.pixels, job.pixels))
    ours = 1 / training_rate(replace(job, threads=1, effort=job.effort / 2))
    heading("One training sample of 5 × 200 × 200 on one thread", "", "ms", "share of d2nnc's time")
    row("FFTW alone: pruned rows, all in cache", f"{1e3 * bound:.2f}", f"{bound / ours:.0%}")
    row("d2nnc: the whole step", f"{1e3 * ours:.2f}", "100%")


def part_threads(job: Job) -> None:
    job = replace(job, threads=1, effort=job.effort / 2)
    heading("5 × 200 × 200 on one core and on two", "", "samples/s", "speed-up")
    one = training_rate(job)
    row("1 thread", f"{one:.1f}", 1)
    two = training_rate(replace(job, threads=2))
    row("2 threads", f"{two:.1f}", f"{two / one:.2f}")


def bytes_a_step(job: Job) -> float:
    """What two ranks send each other, by Open MPI's own count: a longer run less a shorter."""
    totals = []
    for steps in (20, 40):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"enable": "1", "enable_output": "3", "filename": f"{folder}/sent"}
            words = [word for key, value in settings.items()
                     for word in ("--mca", f"pml_monitoring_{key}", value)]
            compile_design(job, "--stop-after", "train", "--set", "data.train-limit=64",
                           "--set", f"train.epochs={steps * job.batch / 64}", mpi_options=words)
            lines = [line.split() for file in Path(folder).iterdir()
                     for line in file.read_text(encoding="utf-8").splitlines()]
        totals.append(sum(int(line[3]) for line in lines if line[:1] == ["E"]))
    if totals[1] <= totals[0]:
        raise Skipped("the projection, since this Open MPI does not count its messages")
    return (totals[1] - totals[0]) / 20


@dataclass(frozen=True)
class Scaling:
    """The model of a training step in docs/scale.md, in seconds and bytes."""

    fixed: float
    sample: float
    traffic: float
    latency: float
    bandwidth: float

    def step(self, batch: int, ranks: int) -> float:
        messages = COLLECTIVES * self.latency + self.traffic / self.bandwidth
        return (self.fixed + math.ceil(batch / ranks) * self.sample +
                math.ceil(math.log2(ranks)) * messages)

    def speed_up(self, batch: int, ranks: int) -> float:
        return self.step(batch, 1) / self.step(batch, ranks)

    def least_batch(self, ranks: int) -> int:
        """Below this many samples for each rank, they work at less than half their speed."""
        batch = ranks
        while self.speed_up(batch, ranks) < ranks / 2:
            batch += ranks
        return batch


def print_projection(network: str, scaling: Scaling) -> None:
    batches = (32, 128, 512, 2048)
    heading(f"A projection, not a measurement: speed-up over {network}", "ranks",
            *(f"batch {batch}" for batch in batches), "least batch that pays")
    for ranks in (2, 4, 8, 16, 32, 64):
        row(ranks, *(f"{scaling.speed_up(batch, ranks):.1f}" for batch in batches),
            scaling.least_batch(ranks))


def part_ranks(job: Job) -> None:
    built_with_mpi = "#define HAVE_MPI 1" in (job.build / "config.h").read_text(encoding="utf-8")
    if not built_with_mpi or not shutil.which("mpirun"):
        raise Skipped("this build has no MPI")
    job = replace(job, threads=1, effort=job.effort / 2)
    heading("5 × 200 × 200 on one rank and on two, each of one thread", "", "samples/s", "speed-up")
    one = training_rate(job)
    row("1 rank", f"{one:.1f}", 1)
    two = training_rate(replace(job, ranks=2))
    row("2 ranks", f"{two:.1f}", f"{two / one:.2f}")
    lone = 1 / training_rate(replace(job, chosen_batch=1, effort=job.effort / 4))
    sample = (job.batch / one - lone) / (job.batch - 1)
    fixed = max(lone - sample, 0)
    traffic = bytes_a_step(replace(job, ranks=2, chosen_batch=2))
    heading("Measured for the projection", "a sample, ms", "the rest of a step, ms",
            "sent in a step, MB")
    row(f"{1e3 * sample:.2f}", f"{1e3 * fixed:.2f}", f"{traffic / 1e6:.2f}")
    for network, (latency, bandwidth) in NETWORKS.items():
        print_projection(network, Scaling(fixed, sample, traffic, latency, bandwidth))


def scale_table(title: str, jobs: Iterable[Job]) -> None:
    heading(title, "network", "samples", "ms a sample", "compile, s", "estimate, s", "peak, MiB",
            "estimate, MiB")
    for job in jobs:
        estimate = json_from(job.build / "d2nnc", "check", *job.arguments(), "--json")["estimate"]
        run = compile_design(job)
        row(f"{job.layers} × {job.pixels} × {job.pixels}", job.samples, f"{1e3 / run.rate:.3g}",
            f"{run.seconds:.1f}", f"{estimate['seconds']:.1f}", f"{run.peak / MIB:.0f}",
            f"{estimate['bytes'] / MIB:.0f}")


def part_pixels(job: Job) -> None:
    scale_table("By the size of a layer",
                (replace(job, pixels=pixels) for pixels in (64, 128, 200, 320, 512, 1024)))


def part_layers(job: Job) -> None:
    scale_table("By the number of layers",
                (replace(job, layers=layers) for layers in (1, 2, 5, 10, 20)))


def part_largest(job: Job) -> None:
    scale_table("The largest, through emit and verify", [replace(job, pixels=2048)])


def part_megapixel(job: Job) -> None:
    job = replace(job, pixels=1024, chosen_batch=32)
    heading(f"Megapixel layers on {job.threads} threads", "", "ms a sample", "ratio")
    ours = training_rate(job)
    row("d2nnc, 5 × 1024 × 1024", f"{1e3 / ours:.1f}", 1)
    small = training_rate(replace(job, pixels=320))
    row("d2nnc, 5 × 320 × 320", f"{1e3 / small:.1f}", f"1 / {small / ours:.1f}")
    name, theirs = pytorch_rate(job, (1, 2, 4))
    row(f"{name}, 5 × 1024 × 1024", f"{1e3 / theirs:.1f}", f"{ours / theirs:.2f}")


def find_card(job: Job) -> Any:
    cards = json_from(job.build / "d2nnc", "--compute", "list", "--json")["devices"][1:]
    named = [card for card in cards if job.card in ("opencl", card["compute"])]
    if not named:
        raise Skipped(f"there is no device {job.card}")
    return max(named, key=lambda card: (card["gpu"], card["bytes"]))


def compare_on_card(job: Job, card: Any) -> None:
    batches = (8, 32, 128) if job.pixels <= 512 else (2, 8, 16)
    device = job.torch_device or ("cuda" if card["gpu"] else "cpu")
    pytorch = run_pytorch(job, batches, "--device", device)
    heading(f"Samples a second of 5 × {job.pixels} × {job.pixels}", "batch",
            f"PyTorch {pytorch['version']} on {pytorch['device']}", f"d2nnc on {card['name']}",
            "ratio")
    # A card gets through the processor's samples before it is warm.
    job = replace(job, compute=card["compute"], effort=job.effort * (20 if card["gpu"] else 1))
    rates = []
    for batch in batches:
        theirs, ours = pytorch["rates"][str(batch)], training_rate(replace(job, chosen_batch=batch))
        row(batch, f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}")
        rates.append((theirs, ours))
    theirs, ours = max(pair[0] for pair in rates), max(pair[1] for pair in rates)
    row("the best of each", f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}")


def part_gpu(job: Job) -> None:
    for pixels in job.sizes:
        compare_on_card(replace(job, pixels=pixels), find_card(job))


def count_traffic(job: Job, card: Any) -> None:
    step = json_from(job.build / "bench/gpu_counts", card["compute"], HERE / "network.xml",
                     *job.settings())
    batch = step["batch"]
    stack = Stack(step["hops"], batch)
    least = stack.least_by_rows_and_columns()

    def add(name: str, moved: float, launches: float = 0) -> None:
        row(name, f"{moved / 1e6:.1f}", f"{moved / least:.2f}",
            *((launches, f"{launches / batch:.2f}") if launches else ("", "")))

    heading(f"A training step of 5 × {job.pixels} × {job.pixels}, with a batch of {batch}", "",
            "MB a sample", "of the least", "launches a step", "a sample")
    add("the least for any method", stack.least_for_any_method())
    add("the least by rows and columns", least, stack.least_launches())
    add("d2nnc, counted", (step["own"] + step["shared"]) / batch, step["launches"])
    add("d2nnc, if each sample reads anew what they share", step["own"] / batch + step["shared"])
    add("padded transforms alone, derived", stack.padded_transforms())
    try:
        pytorch = run_pytorch(job, [batch], "--count")
        add(f"PyTorch {pytorch['version']}, counted", pytorch["bytes"] / batch, pytorch["launches"])
    except Skipped as reason:
        print(f"\nPyTorch was not counted: {reason}.")
    print(f"\n{step['bus'] / batch:.0f} bytes a sample cross the bus.")


def part_traffic(job: Job) -> None:
    for pixels in job.sizes:
        count_traffic(replace(job, pixels=pixels), find_card(job))


PARTS = {"pytorch": part_pytorch, "fftw": part_fftw, "threads": part_threads, "ranks": part_ranks,
         "pixels": part_pixels, "layers": part_layers, "megapixel": part_megapixel,
         "largest": part_largest, "gpu": part_gpu, "traffic": part_traffic,
         "release": part_release}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--effort", type=float, default=1, help="scales the length of each run")
    parser.add_argument("--release", default="", help="the path of another d2nnc, for release")
    parser.add_argument("--card", default="opencl", help="opencl:N, for gpu and traffic")
    parser.add_argument("--torch-device", default="", help="the same card: cuda:N, xpu or mps")
    parser.add_argument("--sizes", default="200,1024", help="pixels, for gpu and traffic")
    options = parser.parse_args()
    job = Job(options.build.resolve(), options.threads, options.effort, card=options.card,
              release=options.release, torch_device=options.torch_device,
              sizes=tuple(map(int, options.sizes.split(","))))
    for name in set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'; there are {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        try:
            PARTS[name](job)
        except Skipped as reason:
            print(f"\nSkipped in {name}: {reason}.", flush=True)


if __name__ == "__main__":
    main()
