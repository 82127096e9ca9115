"""Trains the network of network.xml in PyTorch, and prints its samples a second as JSON.

It has every advantage that plain PyTorch offers: complex64, kernels transformed once, each mask
made once a batch, fused Adam, data already in memory, and no memory handed back to the system.
"""

import argparse
import ctypes
import json
import math
import time
from typing import Any, Callable

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from traffic import smooth_size

PITCH = 0.53  # lengths are in wavelengths
CLASSES = 10


def keep_freed_memory() -> None:
    """Otherwise glibc unmaps each large tensor, and page faults take much of the time."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    if hasattr(libc, "mallopt"):
        libc.mallopt(trim_threshold, -1)
        libc.mallopt(mmap_max, 0)


class Hop:
    """An exact linear convolution with the Rayleigh-Sommerfeld kernel, between centred windows."""

    def __init__(self, before: int, after: int, distance: float, device: torch.device) -> None:
        self.after = after
        self.size = smooth_size(before + after - 1)
        index = torch.arange(self.size, dtype=torch.float64)
        offset = (torch.where(index < after, index, index - self.size) + (before - after) / 2)
        r = (((PITCH * offset[:, None])**2 + (PITCH * offset)**2) + distance**2).sqrt()
        response = distance / r**2 * (1 / (2 * math.pi * r) - 1j) * torch.exp(2j * math.pi * r)
        # The inverse transform's scale is folded in here, which saves it a pass.
        gain = torch.fft.fft2(response * PITCH**2, norm="forward").to(torch.complex64)
        self.gain = gain.to(device)

    def __call__(self, field: torch.Tensor) -> torch.Tensor:
        spectrum = torch.fft.fft2(field, s=(self.size, self.size)) * self.gain
        return torch.fft.ifft2(spectrum, norm="forward")[..., :self.after, :self.after]


class Network(torch.nn.Module):
    """`window` is the side of the object, and of the part of the output plane that is computed."""

    def __init__(self, pixels: int, layers: int, window: int, device: torch.device) -> None:
        super().__init__()
        distance = 40 * pixels / 200
        self.window = window
        self.first = Hop(window, pixels, distance, device)
        self.hops = [Hop(pixels, pixels, distance, device)] * (layers - 1)
        self.hops.append(Hop(pixels, window, distance, device))
        self.phases = torch.nn.ParameterList(
            torch.zeros(pixels, pixels, device=device) for _ in range(layers))
        side = max(1, round(12 * pixels / 200))
        detectors = torch.zeros(CLASSES, window, window)
        for index in range(CLASSES):
            row, column = (window // 2 + (2 * k - 3) * side for k in divmod(index, 4))
            detectors[index, row - side // 2:, column - side // 2:][:side, :side] = 1
        self.detectors = detectors.flatten(1).T.contiguous().to(device)

    def forward(self, field: torch.Tensor) -> torch.Tensor:
        field = self.first(field)
        for phase, hop in zip(self.phases, self.hops):
            field = hop(field * torch.complex(phase.cos(), phase.sin()))
        signals = (field.real**2 + field.imag**2).flatten(1) @ self.detectors
        return 10 * signals / signals.amax(dim=1, keepdim=True)


def make_step(network: Network, batch: int) -> Callable[[], None]:
    device = network.detectors.device
    optimiser = torch.optim.Adam(network.parameters(), lr=0.01, fused=True)
    fields = torch.rand(batch, network.window, network.window).to(device, torch.complex64)
    labels = torch.randint(CLASSES, (batch,)).to(device)

    def step() -> None:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(fields), labels).backward()
        optimiser.step()

    return step


def samples_per_second(network: Network, batch: int, seconds: float) -> float:
    """Steps are queued on a card, so reading a phase back is what waits for them."""
    step = make_step(network, batch)
    step()
    step()
    network.phases[0].sum().item()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        step()
        steps += 1
    network.phases[0].sum().item()
    return steps * batch / (time.perf_counter() - start)


class Counter(TorchDispatchMode):
    """Each operation reads its arguments and writes its results once, and is one launch; a 2-D
    transform does so twice. Views are free, and what is broadcast is read once."""

    def __init__(self) -> None:
        super().__init__()
        self.bytes = self.launches = 0

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (),
                           kwargs: Any = None) -> Any:
        result = operation(*args, **(kwargs or {}))
        passes = 0 if operation.is_view else 2 if "fft" in operation.name() else 1
        self.launches += passes
        for tensor in tree_leaves((args, result)):
            if isinstance(tensor, torch.Tensor):
                sizes = (size for size, stride in zip(tensor.shape, tensor.stride()) if stride)
                self.bytes += passes * math.prod(sizes) * tensor.element_size()
        return result


def count_step(network: Network, batch: int) -> dict[str, int]:
    step = make_step(network, batch)
    step()
    with Counter() as counter:
        step()
    return {"bytes": counter.bytes, "launches": counter.launches}


def device_name(device: torch.device) -> str:
    module = getattr(torch, device.type)
    return module.get_device_name(device) if hasattr(module, "get_device_name") else device.type


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixels", type=int, default=200)
    parser.add_argument("--layers", type=int, default=5)
    parser.add_argument("--window", type=int, default=84)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 2, 4, 8, 16, 32])
    parser.add_argument("--seconds", type=float, default=3, help="for each batch size")
    parser.add_argument("--device", type=torch.device, default="cpu")
    parser.add_argument("--count", action="store_true", help="count one step's traffic instead")
    options = parser.parse_args()
    keep_freed_memory()
    torch.set_num_threads(options.threads)
    torch.manual_seed(1)
    network = Network(options.pixels, options.layers, options.window, options.device)
    result: dict[str, Any] = {"version": torch.__version__, "device": device_name(options.device)}
    if options.count:
        result |= count_step(network, options.batches[0])
    else:
        result["rates"] = {size: samples_per_second(network, size, options.seconds)
                           for size in options.batches}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
