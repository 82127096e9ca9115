"""Runs the program on a train, in the working folder."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import waves

RED = '<source wavelength="633 nm"/>'
# An F with a grey arm, which no flip or turn leaves as it is.
LETTER = np.kron([[255, 255, 255, 255], [255, 0, 0, 0], [255, 160, 0, 0], [255, 0, 0, 0]],
                 np.ones((2, 2))).astype(np.uint8)
CLEAR = np.full((8, 8), 255, np.uint8)


def gap(millimetres, more=""):
    return f'<gap length="{millimetres} mm" {more}/>'


def lens(millimetres, diameter=None):
    rim = f'diameter="{diameter} mm"' if diameter else ""
    return f'<lens focal-length="{millimetres} mm" {rim}/>'


def fourier(millimetres, diameter=None):
    return gap(millimetres) + lens(millimetres, diameter) + gap(millimetres)


def layer(pixels, microns, more=""):
    return f'<layer pixels="{pixels}" pitch="{microns} um" {more}/>'


def design(size, optics, source=RED, more=""):
    return (f'<design>{source}<data path="data.npz" validation="4"/><input size="{size}"/>\n'
            f'<optics>{optics}</optics>\n<train epochs="0" batch="8"/>{more}</design>')


def smooth(shape, number):
    """A weak lens off the axis, with ripples."""
    y, x = np.mgrid[:shape[0], :shape[1]]
    return (-0.3 / max(shape) * ((x - 0.6 * shape[1]) ** 2 + (y - 0.3 * shape[0]) ** 2)
            + 0.6 * np.sin(0.4 * x + 0.2 * y + number))


def random(shape, number):
    return np.random.default_rng(number).uniform(-np.pi, np.pi, shape)


def d2nnc(*words):
    done = subprocess.run([os.environ["D2NNC"], *words, "--json", "-j", "1"],
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr + done.stdout
    return json.loads(done.stdout)


def run(text, picture=LETTER, phases=None, epochs=0):
    """Gives the arrays of --fields, and the masks that made them."""
    turned = [np.roll(np.flip(picture, i % 2), i // 2, 1) for i in range(8)] * 4
    np.savez("data.npz", x_train=turned, y_train=np.arange(32) % 2,
             x_test=turned[:4], y_test=np.arange(4) % 2)
    Image.fromarray(picture).save("picture.png")
    tree = ElementTree.fromstring(text)
    for number, element in enumerate(tree.iter("layer") if phases else ()):
        shape = waves.pair(element.get("pixels"), int)
        np.save(f"mask{number}.npy", phases(shape, number))
        element.set("file", f"mask{number}.npy")
    ElementTree.ElementTree(tree).write("design.xml")
    d2nnc("design.xml", "-o", "out", "--set", f"train.epochs={epochs}")
    d2nnc("run", "out", "picture.png", "--fields")
    manifest = json.loads(Path("out/manifest.json").read_text())
    with np.load("out/run/picture_fields.npz") as fields:
        return dict(fields), [np.load(f"out/{entry['file']}") for entry in manifest["layers"]]


def compare(text, pitch, width, channel=None, picture=LETTER, **options):
    """For each plane: the overlap with waves.py on a grid of that pitch and width, and the ratio
    of the powers."""
    fields, masks = run(text, picture, **options)
    given = {name: field if channel is None else field[channel]
             for name, field in fields.items() if not name.endswith("_pitch")}
    grids = {name: (field.shape, float(fields[f"{name}_pitch"])) for name, field in given.items()}
    views = waves.simulate(text, picture / 255, masks, grids, pitch, width, channel or 0)
    return {name: (waves.overlap(given[name], field), waves.power(given[name]) / power)
            for name, (field, power) in views.items()}


class Scratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)
