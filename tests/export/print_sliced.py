"""Slices layer_01.stl with PrusaSlicer as BUILD.txt says, and compares with layer_01.png.

A pixel's top is the median, over its area, of the highest layer that has material.
"""
import argparse
import re
import subprocess
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

SAMPLES = 9  # across a pixel
CENTRE = 20.0  # of the plate on the bed, in mm
DISPLAY_PIXEL = 0.05  # an SL1S's


class Sheet:
    """BUILD.txt and the height map, in millimetres."""

    def __init__(self, folder):
        self.text = (folder / "BUILD.txt").read_text()
        self.layer = self.number(r"Layer height +(\S+) mm")
        self.first = self.number(r"First layer +(\S+) mm")
        relief = self.number(r"65535 is (\S+) mm")
        base = self.number(r"x (\S+) mm, with a frame") - relief
        self.heights = base + np.array(Image.open(folder / "layer_01.png")) / 65535 * relief
        width = self.number(r"window of (\S+) x")
        count = SAMPLES * len(self.heights)
        self.samples = ((np.arange(count) + 0.5) / count - 0.5) * width

    def number(self, pattern):
        found = re.search(pattern, self.text)
        assert found, f"the sheet has nothing like {pattern}"
        return float(found[1])


def slice_plate(folder, output, sheet, options):
    subprocess.run(["prusa-slicer", "--slice", folder / "layer_01.stl", "--output", output,
                    "--center", f"{CENTRE},{CENTRE}", "--layer-height", str(sheet.layer),
                    *options.split()], check=True, stdout=subprocess.DEVNULL)


def lay_bead(tops, samples, start, end, width):
    """x runs right and y down, as in the height map."""
    along = (end["X"] - start["X"], start["Y"] - end["Y"])
    x = samples[None, :] - (start["X"] - CENTRE)
    y = samples[:, None] - (CENTRE - start["Y"])
    share = np.clip((x * along[0] + y * along[1]) / (along[0] ** 2 + along[1] ** 2), 0, 1)
    tops[np.hypot(x - share * along[0], y - share * along[1]) <= width / 2] = end["Z"]


def filament_tops(folder, sheet, line):
    """With the widest line that the sheet allows, from the nozzle that suits it."""
    line = line or sheet.number(r"Line width +(\S+) mm at most")
    infill, perimeters = sheet.number(r"Infill +(\d+)%"), sheet.number(r"Perimeters +(\d+)")
    options = (f"--first-layer-height {sheet.first} --fill-density {infill:.0f}% "
               f"--fill-pattern rectilinear --perimeters {perimeters:.0f} --skirts 0 "
               f"--nozzle-diameter {0.4 if line >= 0.4 else 0.25}")
    for kind in ("", "perimeter-", "external-perimeter-", "solid-infill-", "top-infill-"):
        options += f" --{kind}extrusion-width {line}"
    slice_plate(folder, folder / "plate.gcode", sheet, options)
    tops = np.zeros((len(sheet.samples),) * 2)
    at = dict.fromkeys("XYZE", 0.0)
    for row in (folder / "plate.gcode").read_text().splitlines():
        if row.startswith(";WIDTH:"):
            line = float(row[len(";WIDTH:"):])
        elif row.startswith(("G1 ", "G92 ")):
            to = {**at, **{word[0]: float(word[1:]) for word in row.split(";")[0].split()[1:]}}
            if to["E"] > at["E"] and (to["X"], to["Y"]) != (at["X"], at["Y"]):
                lay_bead(tops, sheet.samples, at, to, line)
            at = to
    return tops


def resin_tops(folder, sheet, stock_pad):
    """The pad and the pixels are those of PrusaSlicer's profile for the SL1S."""
    side = 2 * CENTRE
    pixels = round(side / DISPLAY_PIXEL)
    pad = stock_pad or not re.search(r"Pad +none", sheet.text)
    slice_plate(folder, folder / "plate.sl1", sheet,
                f"--printer-technology SLA --initial-layer-height {sheet.first} "
                f"--no-supports-enable --{'' if pad else 'no-'}pad-enable --pad-wall-thickness 1 "
                f"--pad-wall-height 0 --slice-closing-radius 0.005 --display-width {side} "
                f"--display-height {side} --display-pixels-x {pixels} --display-pixels-y {pixels} "
                f"--display-orientation landscape --no-display-mirror-x")
    index = ((sheet.samples + CENTRE) / DISPLAY_PIXEL).astype(int)
    tops = np.zeros((len(index),) * 2)
    with zipfile.ZipFile(folder / "plate.sl1") as archive:
        names = sorted(name for name in archive.namelist() if re.fullmatch(r"[^/]*\.png", name))
        for layer, name in enumerate(names):
            lit = np.array(Image.open(archive.open(name)))[np.ix_(index, index)] > 127
            tops[lit] = sheet.first + layer * sheet.layer
    return tops


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("technology", choices=["filament", "resin"])
    parser.add_argument("--line", type=float, help="in place of the sheet's width")
    parser.add_argument("--stock-pad", action="store_true")
    asked = parser.parse_args()
    sheet = Sheet(asked.folder)
    if asked.technology == "resin":
        tops = resin_tops(asked.folder, sheet, asked.stock_pad)
    else:
        tops = filament_tops(asked.folder, sheet, asked.line)
    side = len(sheet.heights)
    errors = np.median(tops.reshape(side, SAMPLES, side, SAMPLES), axis=(1, 3)) - sheet.heights
    wrong = errors[abs(errors) > 0.002]
    print(f"{len(wrong)} tops are wrong, by {wrong.min():.2f} to {wrong.max():.2f} mm"
          if len(wrong) else "all tops are right")


main()
