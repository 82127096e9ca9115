"""Builds an SLM bench as its design lists it and its sheet describes it, and classifies on it.

Usage: slm_relay.py data FILE            writes bars and hooks, each class another's mirror image
       slm_relay.py judge FOLDER DATA    the bench gives the report's predictions

The beam is reflected in three dimensions at each panel and each mirror, and meets the frames as
they are shown. Nothing is read of the layers' flips.
"""
import csv
import json
import pathlib
import re
import sys
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from slm_fold import NORMAL, TURN, Beam, cover

UNITS = {"m": 1, "mm": 1e-3, "um": 1e-6}
FLIPS = {"MIRRORED left to right": "x", "MIRRORED top to bottom": "y", "TURNED": "xy",
         "upright": "none", "as listed": "none"}


def write_data(path):
    hook = np.zeros((6, 6))
    hook[:4, 0] = hook[0, :3] = 1
    shapes = np.array([hook, hook[:, ::-1], hook[::-1], hook[::-1, ::-1]])
    labels = np.arange(104) % 4
    pictures = shapes[labels] * np.random.default_rng(1).uniform(150, 255, (104, 6, 6))
    pictures = pictures.astype(np.uint8)
    np.savez(path, x_train=pictures[4:], y_train=labels[4:], x_test=pictures[:4], y_test=labels[:4])


def metres(text):
    number, unit = text.split()
    return float(number) * UNITS[unit]


def flipped(picture, flip):
    return picture[::-1 if "y" in flip else 1, ::-1 if "x" in flip else 1]


class Bench:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.manifest = json.loads((self.folder / "manifest.json").read_text())
        self.sheet = " ".join((self.folder / "BUILD.txt").read_text().split())
        self.parts = list(ElementTree.parse(self.folder / "resolved.xml").find("optics"))
        self.layers = self.manifest["layers"]
        self.object_flip, self.output_flip = (
            FLIPS[re.search(f"{name} ({'|'.join(FLIPS)})", self.sheet)[1]]
            for name in ("Object", "Detectors"))
        assert self.object_flip == self.layers[0]["object_flip"]
        assert self.output_flip == self.layers[-1]["output_flip"]
        self.added = {int(layer): what for layer, what in re.findall(
            r"To add between layers \d+ and (\d+), (the facing|one more) mirror", self.sheet)}

    def lit(self, picture):
        first = self.layers[0]
        beam = Beam(self.manifest["channels"][0]["wavelength"], first["pitch"] / first["bin"],
                    samples=192, fine=2)
        down, along = (np.array([cover(beam.axis, ((i + 0.5) / count - 0.5) * size, size / count)
                                 for i in range(count)])
                       for count, size in zip(picture.shape, self.manifest["input"]["size"][::-1]))
        beam.field += down.T @ (picture / 255) @ along
        return beam

    def carry(self, beam, shown=True, until=None):
        """Takes the beam through the parts. Unless the frames are `shown`, panels are mirrors."""
        met, radius = 0, np.hypot(*np.meshgrid(beam.axis, beam.axis))
        for part in self.parts:
            folded = met < len(self.layers) and "mirror_distance" in self.layers[met]
            if part is until:
                break
            if part.tag == "gap" and self.added.get(met + 1) == "the facing":
                beam.travel(metres(part.get("length")) / 2)
                beam.bounce(NORMAL)
                beam.travel(metres(part.get("length")) / 2)
            elif part.tag == "gap":
                beam.travel(metres(part.get("length")))
            elif part.tag == "lens":
                focus = metres(part.get("focal-length"))
                beam.field *= np.exp(-1j * np.pi * radius ** 2 / (beam.wavelength * focus))
            elif part.tag == "aperture":
                beam.field *= radius <= metres(part.get("diameter")) / 2
            elif part.tag == "mirror":
                beam.bounce(NORMAL) if folded else beam.mirrors(1)
            else:
                layer, met = self.layers[met], met + 1
                if not folded:
                    beam.aim(layer, int(self.added.get(met) == "one more"))
                codes = np.array(Image.open(self.folder / layer["file"]))
                beam.meet(layer, shown * TURN * codes / layer["grey_2pi"], 0 * codes, 0)
        return beam.mirrors(0) * beam.axis, abs(beam.field) ** 2

    def signals(self, picture):
        """`picture` is the object as it stands, to someone who looks back along the beam."""
        beam = self.lit(picture)
        x, light = self.carry(beam)
        area = (beam.axis[1] - beam.axis[0]) ** 2 / np.prod(self.manifest["input"]["size"])
        right, up = (-1 if axis in self.output_flip else 1 for axis in "xy")
        return [area * cover(-beam.axis, up * each["y"], each["size"][1]) @ light
                @ cover(x, right * each["x"], each["size"][0])
                for each in self.manifest["output"]["detectors"]]


def check_kit(bench):
    with open(bench.folder / "kit/expected_signals.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if "_01" in row["object"]]
    expected = np.array([float(row["share_of_incident"]) for row in rows])
    found = np.array(bench.signals(np.array(Image.open(bench.folder / "kit/picture_01.png"))))
    light = found.sum() / expected.sum()
    error = np.linalg.norm(found / light - expected) / np.linalg.norm(expected)
    print(f"{bench.folder}: {light:.3f} times the light, and signals that differ by {error:.3f}")
    assert 0.95 < light < 1.5 and error < 0.08  # steep light is sampled coarsely on both sides


def check_stop(bench):
    """The plain reflection lands where the sheet says."""
    said = re.search(r"that lands ([\d.]+ \w+) to the (left|right) and ([\d.]+ \w+) (higher|lower)",
                     bench.sheet)
    if not said:
        return
    beam = bench.lit(np.full((1, 1), 255))
    x, light = bench.carry(beam, False, next(p for p in bench.parts if p.tag == "aperture"))
    row, column = np.unravel_index(light.argmax(), light.shape)
    assert abs(x[column] - metres(said[1]) * (1 if said[2] == "right" else -1)) < 5e-6
    assert abs(-beam.axis[row] - metres(said[3]) * (1 if said[4] == "higher" else -1)) < 5e-6
    print("  the plain reflection lands where the sheet says")


def judge(folder, data):
    bench, pictures = Bench(folder), np.load(data)["x_test"]
    wanted = json.loads((bench.folder / "report.json").read_text())["stages"]["verify"]
    assert len(set(wanted["predictions"])) == 4, "a mirror image would go unnoticed"
    found = [np.argmax(bench.signals(flipped(each, bench.object_flip))) for each in pictures]
    assert found == wanted["predictions"], found
    check_kit(bench)
    check_stop(bench)


{"data": write_data, "judge": judge}[sys.argv[1]](*sys.argv[2:])
