"""Decodes frames as an outsider would, with Pillow and the manifest alone.

Usage: slm_judge.py map FILE COLUMNS ROWS WRAP   writes a flatness map
       slm_judge.py same FOLDER FOLDER...        all hold the same masks, in every format
       slm_judge.py kit FOLDER                   the calibration frames do what the guide says
       slm_judge.py hologram FOLDER              an even beam on the frame shows the target
"""
import json
import pathlib
import re
import sys
import warnings

import numpy as np
from PIL import Image

TURN = 2 * np.pi


def read_codes(path, packing=None):
    if path.suffix == ".csv":
        return np.loadtxt(path, int, delimiter=",", skiprows=1)[:, 1:]
    with Image.open(path) as image:
        assert "gamma" not in image.info and "icc_profile" not in image.info
        if image.mode != "RGB":
            assert image.mode in ("L", "I", "I;16"), image.mode
            return np.array(image).astype(int)
        red, green, blue = np.moveaxis(np.array(image).astype(int), -1, 0)
        if packing == "meadowlark":
            assert not green.any() and blue.max() < 4
            return 4 * red + blue
        assert packing == "santec"
        return red >> 5 << 7 | green >> 5 << 4 | blue >> 4


class Build:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.manifest = json.loads((self.folder / "manifest.json").read_text())
        self.layers = self.manifest["layers"]

    def panel(self, layer, name):
        """The delay of each panel pixel, once the panel's own unevenness has taken the map off."""
        paths = self.folder.glob(pathlib.Path(name).with_suffix(".*").as_posix())
        first, *others = (read_codes(path, layer.get("packing")) for path in paths)
        assert others and all(np.array_equal(first, other) for other in others), name
        sign = {"rising": 1, "falling": -1}[layer["sign"]]
        if "lut" in layer:
            delay = np.array(layer["lut"])[first]
        else:
            assert first.max() < layer["grey_2pi"]
            delay = sign * TURN * first / layer["grey_2pi"]
        if "correction" in layer:
            flatness = read_codes(self.folder / layer["correction"])
            delay -= sign * TURN * flatness / layer["correction_wrap"]
        return delay

    def field(self, layer, name):
        """What the layer passes, pixel by pixel, as the detectors see it."""
        columns, rows = (count * layer["bin"] for count in layer["pixels"])
        delay = self.panel(layer, name)[layer["y"]:, layer["x"]:][:rows, :columns]
        row, column = np.indices(delay.shape)
        for period, position in zip(layer.get("carrier", ()), (column, -row)):
            delay = delay - (TURN * position / period if period else 0)
        steps = [-1 if axis in layer["flip"] else 1 for axis in "yx"]
        return np.exp(1j * delay[::steps[0], ::steps[1]])


def assert_near(found, wanted, layer, what):
    """To one code, or two of a table's, whose steps are uneven."""
    step = TURN / layer["grey_2pi"] * (2 if "lut" in layer else 1)
    assert np.abs(np.angle(found / wanted)).max() <= step, what


def write_map(path, columns, rows, wrap):
    row, column = np.indices((int(rows), int(columns)))
    surface = (column - 50) ** 2 / 20 + 3 * row
    Image.fromarray((surface % int(wrap)).astype(np.uint8)).save(path)


def check_same(*folders):
    first, *others = map(Build, folders)
    for build in others:
        for wanted, layer in zip(first.layers, build.layers, strict=True):
            mask = first.field(wanted, wanted["file"])
            assert np.angle(mask).std() > 0.1, "a flat mask would prove nothing"
            assert_near(build.field(layer, layer["file"]), mask, layer, build.folder)


def picture(field):
    """Where a pattern of 0 and half a turn differs from its corner, in 9 x 9 characters."""
    rows, columns = (((np.arange(9) + 0.5) * side / 9).astype(int) for side in field.shape)
    dark = (field / field[0, 0]).real[np.ix_(rows, columns)] < 0
    return ["".join(".#"[int(value)] for value in row) for row in dark]


def assert_letter_f(field):
    assert picture(field) == [".........", "..#####..", "..#......", "..#......", "..###....",
                              "..#......", "..#......", "..#......", "........."], picture(field)


def check_lens(build, layer):
    guide = (build.folder / "kit/README.txt").read_text()
    focus = 1e-3 * float(re.search(r"focuses ([\d.]+) mm", guide)[1])
    field = build.field(layer, "kit/lens")
    row, column = np.indices(field.shape) - (np.array(field.shape)[:, None, None] - 1) / 2
    path = np.hypot(focus, np.hypot(row, column) * layer["pitch"] / layer["bin"])
    onward = np.exp(1j * TURN * path / build.manifest["channels"][0]["wavelength"])
    assert abs(np.mean(field * onward)) > 0.99 and abs(np.mean(field / onward)) < 0.3


def check_kit(folder):
    build = Build(folder)
    first = build.layers[0]
    check_lens(build, first)
    ramp = build.field(first, "kit/ramp")
    assert_near(ramp, np.exp(1j * TURN * np.arange(ramp.shape[1]) / 16), first, "ramp")
    for number, layer in enumerate(build.layers, 1):
        assert_letter_f(build.field(layer, f"kit/letter_f_{number:02}"))
        assert picture(build.field(layer, f"kit/cross_{number:02}"))[::8] == [
            "....#####", "####....."]
        assert_near(build.field(layer, "kit/" + layer["file"].replace("frame", "flat")), 1, layer,
                    "flat")
    panel = np.exp(1j * build.panel(first, "kit/input_f"))
    side = round(build.manifest["input"]["size"][1] * first["bin"] / first["pitch"])
    shown = panel[(panel.shape[0] - side) // 2:, (panel.shape[1] - side) // 2:][:side, :side]
    amplitude = abs(shown[:, ::2] + shown[:, 1::2]) / 2
    assert_letter_f(amplitude - 0.5)


def check_hologram(folder):
    """By the Fresnel sum, from each panel pixel to four points across each square sensor cell."""
    build = Build(folder)
    (layer,), output = build.layers, build.manifest["output"]
    field, cells = build.field(layer, layer["file"]), output["sensor"]["pixels"][0]
    start = (np.arange(len(field)) - (len(field) - 1) / 2) * layer["pitch"] / layer["bin"]
    end = ((np.arange(4 * cells) + 0.5) / (4 * cells) - 0.5) * output["sensor"]["size"][0]
    spread = build.manifest["channels"][0]["wavelength"] * (output["z"] - layer["z"])
    hop = np.exp(1j * np.pi * (end[:, None] - start) ** 2 / spread)
    light = (abs(hop @ field @ hop.T) ** 2).reshape(cells, 4, cells, 4).sum((1, 3))
    for name in "target_01.png", "expected_01.png":
        match = np.corrcoef(light.flat, read_codes(build.folder / "kit" / name).flat)[0, 1]
        assert match > 0.95, (name, match)
        print(f"correlation with {name}: {match:.3f}")


warnings.simplefilter("error")
COMMANDS = {"map": write_map, "same": check_same, "kit": check_kit, "hologram": check_hologram}
COMMANDS[sys.argv[1]](*sys.argv[2:])
