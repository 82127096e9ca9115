"""Trains the masks of imported.xml in plain NumPy, as a notebook would, with no help from d2nnc.

    python3 imported-masks.py ../datasets/fashion-sample imported-masks.npy
"""
import gzip
import sys

import numpy as np

WAVELENGTH, PITCH, SPACING = 633e-9, 8e-6, 3e-3
LAYERS, PIXELS, PADDED, DETECTOR = 2, 48, 96, 4
CENTRES = [(-8, 8), (0, 8), (8, 8), (-12, 0), (-4, 0), (4, 0), (12, 0), (-8, -8), (0, -8), (8, -8)]
STEPS, BATCH, RATE, SHARPNESS, PRICE_OF_LIGHT = 500, 32, 0.08, 25, 0.5

frequency = np.fft.fftfreq(PADDED, PITCH)
along_z = np.sqrt(WAVELENGTH ** -2 - np.add.outer(frequency ** 2, frequency ** 2))
transfer = np.exp(2j * np.pi * SPACING * along_z)
detectors = np.zeros((len(CENTRES), PIXELS, PIXELS))
for detector, (x, y) in zip(detectors, CENTRES):  # y runs up, and row 0 is at the top
    corner = (PIXELS - DETECTOR) // 2
    detector[corner - y:, corner + x:][:DETECTOR, :DETECTOR] = 1


def load(part: str) -> tuple[np.ndarray, np.ndarray]:
    def read(name: str, header: int) -> np.ndarray:
        with gzip.open(f"{sys.argv[1]}/{part}-{name}-ubyte.gz") as file:
            return np.frombuffer(file.read(), np.uint8, offset=header)
    images = read("images-idx3", 16).reshape(-1, 28, 28) / 255
    margin = (PIXELS - 28) // 2
    return np.pad(images, [(0,), (margin,), (margin,)]), read("labels-idx1", 8)


def hop(field: np.ndarray, by: np.ndarray) -> np.ndarray:
    return np.fft.ifft2(np.fft.fft2(field, (PADDED, PADDED)) * by)[:, :PIXELS, :PIXELS]


def forward(phases: np.ndarray, field: np.ndarray) -> tuple[list, np.ndarray, np.ndarray]:
    """The field that leaves each layer, the output, and the light on each detector."""
    leaving = []
    for phase in phases:
        field = hop(field, transfer) * np.exp(1j * phase)
        leaving.append(field)
    field = hop(field, transfer)
    return leaving, field, np.tensordot(abs(field) ** 2, detectors, ((1, 2), (1, 2)))


def gradient(phases: np.ndarray, images: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Of the cross-entropy of a softmax of each detector's share, less the log of the light."""
    leaving, field, light = forward(phases, images)
    total = light.sum(1, keepdims=True)
    odds = np.exp(SHARPNESS * light / total)
    by_share = odds / odds.sum(1, keepdims=True) - np.eye(len(CENTRES))[labels]
    mean = (by_share * light / total).sum(1, keepdims=True)
    by_light = (SHARPNESS * (by_share - mean) - PRICE_OF_LIGHT) / total
    adjoint, slopes = field * np.tensordot(by_light, detectors, 1), np.zeros_like(phases)
    for layer in reversed(range(LAYERS)):
        adjoint = hop(adjoint, transfer.conj())
        slopes[layer] = (adjoint * leaving[layer].conj()).imag.sum(0)
        adjoint = adjoint * np.exp(-1j * phases[layer])
    return slopes


images, labels = load("train")
random = np.random.default_rng(1)
phases, first, second = np.zeros((3, LAYERS, PIXELS, PIXELS))
for step in range(STEPS):  # Adam
    batch = random.integers(len(images), size=BATCH)
    slopes = gradient(phases, images[batch], labels[batch])
    first, second = 0.9 * first + 0.1 * slopes, 0.99 * second + 0.01 * slopes ** 2
    phases -= RATE * (1 - step / STEPS) * first / (np.sqrt(second) + 0.1 * np.sqrt(second.mean()))
np.save(sys.argv[2], phases.astype(np.float16))
images, labels = load("t10k")
print(f"test accuracy {np.mean(forward(phases, images)[2].argmax(1) == labels):.1%}")
