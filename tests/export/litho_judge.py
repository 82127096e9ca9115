"""Builds each layer as an outsider would, from its manifest entry and other people's readers.

Usage: litho_judge.py LITHO_TOOL WORK_FOLDER
"""
import itertools
import json
import pathlib
import subprocess
import sys
import warnings

import gdspy
import numpy as np
from PIL import Image

TOOL, WORK = sys.argv[1], pathlib.Path(sys.argv[2])
WAVELENGTH, INDEX = 632.8e-9, 1.457018
TURN = WAVELENGTH / (INDEX - 1)
FOCUS = 4e-3
LETTER_F = np.array([[c == "#" for c in row] for row in
                     ["........", ".#####..", ".#......", ".###....", ".#......", ".#......"]])


def centres(shape, pitch):
    rows, columns = shape
    return np.meshgrid((np.arange(columns) - (columns - 1) / 2) * pitch,
                       ((rows - 1) / 2 - np.arange(rows)) * pitch)


class Case:
    def __init__(self, name, phase, pitch=8000, levels=8, tone="etched", mirror="no", curve=None):
        self.name, self.phase, self.levels, self.curve = name, phase, levels, curve
        self.folder = WORK / f"{name}-{tone}-{mirror}"
        self.arguments = [str(a) for a in (*phase.shape[::-1], pitch, levels, tone, mirror)]
        self.arguments += [str(curve)] if curve else []
        self.trained = self.run("write", self.folder, phase.astype(float).tobytes())
        self.layer = json.loads((self.folder / "layer.json").read_text())
        assert (self.layer["tone"], self.layer["mirror"]) == (tone, mirror == "yes")

    def run(self, command, folder, given=b""):
        out = subprocess.run([TOOL, command, folder, *self.arguments], input=given,
                             stdout=subprocess.PIPE, check=True).stdout
        return np.frombuffer(out).reshape(self.phase.shape)

    def depth(self, drawn):
        """From what each mask draws: the depths of those that etch a point add."""
        etched = np.array(drawn, bool) ^ (self.layer["tone"] == "protected")
        return np.tensordot([mask["depth"] for mask in self.layer["masks"]], etched, 1)

    def unmirrored(self, picture):
        return picture[:, ::-1] if self.layer["mirror"] else picture

    def by_gdspy(self, x, y):
        """The depth at points on the wafer."""
        library = gdspy.GdsLibrary(infile=str(self.folder / self.layer["file"]))
        (cell,) = library.top_level()
        polygons = cell.get_polygons(by_spec=True)
        points = np.stack([-x if self.layer["mirror"] else x, y], -1).reshape(-1, 2) / library.unit
        drawn = [gdspy.inside(points, polygons[spec], precision=1e-4) if spec in polygons
                 else np.zeros(x.size)
                 for spec in ((mask["gds_layer"], 0) for mask in self.layer["masks"])]
        return self.depth(drawn).reshape(x.shape)

    def by_klayout(self):
        return self.unmirrored(self.depth(json.loads((self.folder / "klayout.json").read_text())))

    def by_pillow(self):
        drawn = []
        for mask in self.layer["masks"]:
            with Image.open(self.folder / mask["png"]) as image:
                assert image.mode in ("L", "I", "I;16") and not image.info
                drawn.append(np.array(image) == mask.get("grey", 255))
        return self.unmirrored(self.depth(drawn))


def same(found, wanted, what):
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-12, err_msg=str(what))


def on_axis(case, depth, distance):
    """Intensity from a plane wave, by summing exp(ikr) / r; less material is less delay."""
    x, y = centres(depth.shape, case.layer["pitch"])
    r = np.sqrt(x * x + y * y + distance * distance) * np.sign(distance)
    return abs(np.sum(np.exp(2j * np.pi * (r / WAVELENGTH - depth / TURN)) / r)) ** 2


def check_optics(case, depth):
    if case.name.endswith("letter"):
        assert np.array_equal(depth < depth.mean(), LETTER_F)
    if case.name.endswith("lens"):
        rows, columns = depth.shape
        assert depth[rows // 2, columns // 2] < depth[rows // 2, columns // 2 + 4]
        assert on_axis(case, depth, FOCUS) > 0.85 * (depth.size / FOCUS) ** 2
        assert on_axis(case, depth, FOCUS) > 20 * on_axis(case, depth, -FOCUS)
    if not case.curve:
        level = np.round(case.levels * case.phase / (2 * np.pi)) % case.levels
        same(depth, (case.levels - 1 - level) * TURN / case.levels, case.folder)


def check_pads(case):
    pads, depths = case.layer["depth_pads"], [mask["depth"] for mask in case.layer["masks"]]
    wanted = depths if case.curve else np.arange(case.levels) * TURN / case.levels
    row, column = np.divmod(np.arange(len(wanted)), pads["columns"])
    same(case.by_gdspy(pads["first"][0] + column * pads["step"][0],
                       pads["first"][1] + row * pads["step"][1]), wanted, case.folder)


def check_label(case):
    """The chip's label starts with an F on the wafer, whatever the tone and mirror."""
    x, y = centres((5, 3), 40e-6)
    depth = case.by_gdspy(x - 320e-6, y + case.layer["chip"][1] / 2 - 150e-6)
    assert ["".join(".#"[int(d > 0)] for d in row) for row in depth] == [
        "###", "#..", "###", "#..", "#.."], case.folder


def write_curve(name, full_scale):
    path = WORK / name
    path.write_text("grey,depth (nm)\n" + "".join(
        f"{grey},{40 + 1500 * (grey / full_scale) ** 0.8}\n"
        for grey in range(0, full_scale + 1, full_scale // 15)))
    return path


def make_cases():
    random = np.random.default_rng(1)
    x, y = centres((21, 25), 8e-6)
    lens = 2 * np.pi * (7 / 8 - (np.sqrt(x * x + y * y + FOCUS ** 2) - FOCUS) / WAVELENGTH)
    radius = np.hypot(*centres((150, 150), 1))
    curve = write_curve("8.csv", 255)
    for tone, mirror in itertools.product(("etched", "protected"), ("no", "yes")):
        yield Case("letter", LETTER_F * np.pi, tone=tone, mirror=mirror)
        yield Case("lens", lens, tone=tone, mirror=mirror)
    for mirror in "no", "yes":
        yield Case("grey-letter", LETTER_F * np.pi, levels=16, mirror=mirror, curve=curve)
        yield Case("grey-lens", lens, levels=16, mirror=mirror, curve=curve)
    yield Case("random", random.uniform(-7, 7, (30, 46)), pitch=1001, levels=16)
    yield Case("ring", np.pi * ((radius < 55) | (radius > 72)), levels=2)
    yield Case("deep-grey", random.uniform(0, 7, (12, 20)), levels=0,
               curve=write_curve("16.csv", 65535))


def main():
    warnings.simplefilter("error")
    cases = list(make_cases())
    script = pathlib.Path(__file__).with_name("litho_klayout.py")
    klayout = subprocess.run(["klayout", "-b", "-rd", f"work={WORK}", "-r", script], text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert klayout.returncode == 0 and not klayout.stdout, klayout.stdout
    for case in cases:
        points = centres(case.phase.shape, case.layer["pitch"])
        for depth in (case.by_gdspy(*points), case.by_klayout(), case.by_pillow(),
                      case.run("read", case.folder / "saved"),
                      case.run("read", case.folder / "merged")):
            same(depth, case.trained, case.folder)
        check_optics(case, case.by_klayout())
        check_pads(case)
        check_label(case)
    print(f"{len(cases)} layers agree")


main()
