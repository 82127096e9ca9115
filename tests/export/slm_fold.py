"""Builds the bench that BUILD.txt describes, and compares its signals with the kit's.

Usage: slm_fold.py FOLDER [CROSSTALK]   CROSSTALK is a sigma in panel pixels

A ray is traced in three dimensions, and a wave is carried along it. The wave meets whatever part of
the frame the ray lands on, background and neighbours included. Of the places only that of a panel's
first layer is used, and of the flips none. Z points out of a panel, X to its right and Y up.
"""
import csv
import json
import pathlib
import re
import sys

import numpy as np
from PIL import Image

TURN = 2 * np.pi
UP, NORMAL = np.eye(3)[1:]


def reflect(vector, normal):
    return vector - 2 * (vector @ normal) * normal


def right_of(direction):
    """For someone upright who looks back along the beam."""
    right = np.cross(-direction, UP)
    return right / np.linalg.norm(right)


class Beam:
    def __init__(self, wavelength, pitch, samples=384, fine=3):
        """`samples` are across the window, and `fine` across a panel pixel."""
        self.wavelength, self.pitch, self.step = wavelength, pitch, pitch / fine
        self.axis = (np.arange(samples) - (samples - 1) / 2) * self.step
        self.field = np.zeros((samples, samples), complex)
        self.at, self.direction = np.zeros(3), NORMAL
        self.across = right_of(self.direction)  # the way that the field's columns run

    def travel(self, length):
        frequency = np.fft.fftfreq(len(self.axis), self.step)
        kept = abs(frequency) * self.wavelength * length < self.axis[-1]  # or it would wrap round
        hop = kept * np.exp(-1j * np.pi * self.wavelength * length * frequency ** 2)
        self.field = np.fft.ifft2(np.fft.fft2(self.field) * np.outer(hop, hop))
        self.at = self.at + length * self.direction

    def bounce(self, normal):
        self.direction, self.across = reflect(self.direction, normal), reflect(self.across, normal)

    def mirrors(self, count):
        """Each turns the beam through a right angle. Gives 1 if the columns then run right."""
        for _ in range(count):
            self.bounce((self.direction + right_of(self.direction)) / np.sqrt(2))
        return np.sign(self.across @ right_of(self.direction))

    def aim(self, layer, mirrors):
        side, angle = self.mirrors(mirrors), layer.get("incidence", 0)
        half = np.array(layer["pixels"]) * layer["bin"] / 2
        self.at = self.pitch * np.array([layer["x"] + half[0], -layer["y"] - half[1], 0])
        self.direction = np.array([np.sin(angle), 0, -np.cos(angle)])
        self.across = side * right_of(self.direction)

    def meet(self, layer, delay, unevenness, crosstalk):
        slope = self.across[0] - self.across[2] * self.direction[0] / self.direction[2]
        x, y = slope * self.axis, -self.axis
        rows, columns = -(self.at[1] + y) / self.pitch, (self.at[0] + x) / self.pitch
        shown, own = (spread(rows, len(part), sigma) @ part @ spread(columns, len(part.T), sigma).T
                      for part, sigma in ((delay, crosstalk), (unevenness, 0)))
        plain = layer.get("zero_order", 0)
        self.field *= np.sqrt(1 - plain) * np.exp(1j * (shown - own)) + np.sqrt(plain)
        self.field /= np.sqrt(1 - plain) + np.sqrt(plain)  # a panel adds no light
        self.bounce(NORMAL)
        turn = np.array([period and self.wavelength / (period * self.pitch)
                         for period in layer.get("carrier", (0, 0))])
        self.field *= np.exp(-1j * TURN / self.wavelength * np.add.outer(turn[1] * y, turn[0] * x))
        sideways = self.direction[:2] + turn
        self.direction = np.append(sideways, np.sqrt(1 - sideways @ sideways))


def spread(positions, pixels, sigma):
    """The weight of each pixel at each position."""
    near = positions[:, None, None] - np.arange(pixels)[:, None] - (np.arange(8) + 0.5) / 8
    if not sigma:
        return np.eye(pixels)[np.clip(positions.astype(int), 0, pixels - 1)]
    weight = np.exp(-(near / sigma) ** 2 / 2).sum(2) + 1e-300
    return weight / weight.sum(1, keepdims=True)


def cover(axis, centre, size):
    """The share of each sample that lies within an interval."""
    return np.clip((size / 2 - abs(axis - centre)) / abs(axis[1] - axis[0]) + 0.5, 0, 1)


def signals(folder, picture, reflections, crosstalk):
    manifest = json.loads((folder / "manifest.json").read_text())
    layers, output = manifest["layers"], manifest["output"]
    beam = Beam(manifest["channels"][0]["wavelength"], layers[0]["pitch"] / layers[0]["bin"])
    grey = np.array(Image.open(folder / "kit" / picture)) / 255
    down, along = (np.array([cover(beam.axis, ((i + 0.5) / count - 0.5) * size, size / count)
                             for i in range(count)])
                   for count, size in zip(grey.shape, manifest["input"]["size"][::-1]))
    beam.field += down.T @ grey @ along
    mirror = re.search(r"parallel\s+and\s+([\d.]+)\s+mm", (folder / "BUILD.txt").read_text())
    gaps = np.diff([0] + [plane["z"] for plane in [*layers, output]])
    for layer, gap, count in zip(layers, gaps, reflections):
        if count is None:
            for _ in range(2):
                beam.travel(1e-3 * float(mirror[1]) / abs(beam.direction[2]))
                beam.bounce(NORMAL)
            beam.bounce(NORMAL)  # the second was the panel's, which `meet` makes
        else:
            beam.travel(gap)
            beam.aim(layer, count)
        codes = np.array(Image.open(folder / layer["file"]))
        unevenness = np.zeros(codes.shape)
        if "correction" in layer:
            flatness = np.array(Image.open(folder / layer["correction"]))
            unevenness = TURN * flatness / layer["correction_wrap"]
        beam.meet(layer, TURN * codes / layer["grey_2pi"], unevenness, crosstalk)
    beam.travel(gaps[-1])
    x, light = beam.mirrors(reflections[-1]) * beam.axis, abs(beam.field) ** 2
    area = (beam.axis[1] - beam.axis[0]) ** 2 / np.prod(manifest["input"]["size"])
    return [area * cover(-beam.axis, each["y"], each["size"][1]) @ light
            @ cover(x, each["x"], each["size"][0]) for each in output["detectors"]]


def main(name, crosstalk="0"):
    folder = pathlib.Path(name)
    table = (folder / "BUILD.txt").read_text().split("Reflections\n")[1].split("\n\n")[0]
    reflections = [None if "facing" in line else int(line[17]) for line in table.splitlines()]
    with open(folder / "kit/expected_signals.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    pictures = dict.fromkeys(re.sub(r"input(_\d+).*", r"picture\1.png", row["object"])
                             for row in rows)
    expected = np.array([float(row["share_of_incident"]) for row in rows])

    def compare(counts):
        """The light as a multiple of that expected, and the error that is left at equal light."""
        found = np.ravel([signals(folder, each, counts, float(crosstalk)) for each in pictures])
        light = found.sum() / expected.sum()
        return light, np.linalg.norm(found / light - expected) / np.linalg.norm(expected)

    light, error = compare(reflections)
    print(f"{name}: {light:.3f} times the light, and signals that differ by {error:.3f}")
    assert 0.95 < light < 1.25 and error < 0.08  # verification's coarser sampling dims the light
    for plane, count in enumerate(reflections):
        if count is not None:
            _, error = compare([*reflections[:plane], count + 1, *reflections[plane + 1:]])
            print(f"  with one more mirror before plane {plane + 1}: {error:.3f}")
            assert error > 0.3


if __name__ == "__main__":
    main(*sys.argv[1:])
