"""Trains the network of network.xml in PyTorch, and prints its samples a second as JSON.

It has every advantage that plain PyTorch offers: complex64, kernels transformed once, each mask
made once a batch, fused Adam, data already in memory, and no memory handed back to the system.
"""

import argparse
import ctypes
import json
import math
import time

import torch

PITCH = 0.53  # lengths are in wavelengths
CLASSES = 10


def keep_freed_memory() -> None:
    """Otherwise glibc unmaps each large tensor, and page faults take much of the time."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    if hasattr(libc, "mallopt"):
        libc.mallopt(trim_threshold, -1)
        libc.mallopt(mmap_max, 0)


def smooth_size(least: int) -> int:
    """The first size from `least` with no prime factor above 5."""
    return next(size for size in range(least, 2 * least + 1) if 30**20 % size == 0)


class Hop:
    """An exact linear convolution with the Rayleigh-Sommerfeld kernel, between centred windows."""

    def __init__(self, before: int, after: int, distance: float) -> None:
        self.after = after
        self.size = smooth_size(before + after - 1)
        index = torch.arange(self.size, dtype=torch.float64)
        offset = (torch.where(index < after, index, index - self.size) + (before - after) / 2)
        r = (((PITCH * offset[:, None])**2 + (PITCH * offset)**2) + distance**2).sqrt()
        response = distance / r**2 * (1 / (2 * math.pi * r) - 1j) * torch.exp(2j * math.pi * r)
        # The inverse transform's scale is folded in here, which saves it a pass.
        self.gain = torch.fft.fft2(response * PITCH**2, norm="forward").to(torch.complex64)

    def __call__(self, field: torch.Tensor) -> torch.Tensor:
        spectrum = torch.fft.fft2(field, s=(self.size, self.size)) * self.gain
        return torch.fft.ifft2(spectrum, norm="forward")[..., :self.after, :self.after]


class Network(torch.nn.Module):
    """`window` is the side of the object, and of the part of the output plane that is computed."""

    def __init__(self, pixels: int, layers: int, window: int) -> None:
        super().__init__()
        distance = 40 * pixels / 200
        self.window = window
        self.first = Hop(window, pixels, distance)
        self.hops = [Hop(pixels, pixels, distance)] * (layers - 1) + [Hop(pixels, window, distance)]
        self.phases = torch.nn.ParameterList(torch.zeros(pixels, pixels) for _ in range(layers))
        side = max(1, round(12 * pixels / 200))
        detectors = torch.zeros(CLASSES, window, window)
        for index in range(CLASSES):
            row, column = (window // 2 + (2 * k - 3) * side for k in divmod(index, 4))
            detectors[index, row - side // 2:, column - side // 2:][:side, :side] = 1
        self.detectors = detectors.flatten(1).T.contiguous()

    def forward(self, field: torch.Tensor) -> torch.Tensor:
        field = self.first(field)
        for phase, hop in zip(self.phases, self.hops):
            field = hop(field * torch.complex(phase.cos(), phase.sin()))
        signals = (field.real**2 + field.imag**2).flatten(1) @ self.detectors
        return 10 * signals / signals.amax(dim=1, keepdim=True)


def samples_per_second(network: Network, batch: int, seconds: float) -> float:
    optimiser = torch.optim.Adam(network.parameters(), lr=0.01, fused=True)
    fields = torch.rand(batch, network.window, network.window).to(torch.complex64)
    labels = torch.randint(CLASSES, (batch,))

    def step() -> None:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(fields), labels).backward()
        optimiser.step()

    step()
    step()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        step()
        steps += 1
    return steps * batch / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixels", type=int, default=200)
    parser.add_argument("--layers", type=int, default=5)
    parser.add_argument("--window", type=int, default=84)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 2, 4, 8, 16, 32])
    parser.add_argument("--seconds", type=float, default=3, help="for each batch size")
    options = parser.parse_args()
    keep_freed_memory()
    torch.set_num_threads(options.threads)
    torch.manual_seed(1)
    network = Network(options.pixels, options.layers, options.window)
    rates = {size: samples_per_second(network, size, options.seconds) for size in options.batches}
    print(json.dumps({"version": torch.__version__, "rates": rates}))


if __name__ == "__main__":
    main()
