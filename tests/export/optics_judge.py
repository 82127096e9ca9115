"""Prints each neuron's delay, as other people's readers and the manifest alone give it.

Usage: optics_judge.py FOLDER
The view is from the detectors: x right, y up, the top row first.
"""
import json
import pathlib
import subprocess
import sys

import gdspy
import numpy as np
from PIL import Image

FOLDER = pathlib.Path(sys.argv[1])
MANIFEST = json.loads((FOLDER / "layers.json").read_text())
DELAY_PER_METRE = 2 * np.pi * (MANIFEST["n"] - 1) / MANIFEST["wavelength"]
COLUMNS, ROWS = MANIFEST["columns"], MANIFEST["rows"]
X, Y = np.meshgrid((np.arange(COLUMNS) - (COLUMNS - 1) / 2) * MANIFEST["pitch"],
                   ((ROWS - 1) / 2 - np.arange(ROWS)) * MANIFEST["pitch"])


def bitmap(name):
    with Image.open(FOLDER / name) as image:
        return np.array(image, float)


def mesh_height(name):
    """The relief rises towards the viewer, so its top is made of the anticlockwise triangles."""
    converted = FOLDER / "converted.obj"
    subprocess.run(["prusa-slicer", "--export-obj", "-o", converted, FOLDER / name],
                   check=True, capture_output=True)
    lines = [line.split() for line in converted.read_text().splitlines()]
    vertices = 1e-3 * np.array([line[1:] for line in lines if line[0] == "v"], float)
    vertices[:, :2] -= (vertices.min(0) + vertices.max(0))[:2] / 2
    corners = vertices[np.array([line[1:] for line in lines if line[0] == "f"], int) - 1]
    corners = corners[np.ptp(corners[:, :, 2], axis=1) == 0]
    start, edge = corners, np.roll(corners, -1, axis=1) - corners
    heights = []
    for x, y in zip(X.flat, Y.flat):
        left = edge[..., 0] * (y - start[..., 1]) - edge[..., 1] * (x - start[..., 0]) > -1e-12
        heights.append(corners[left.all(1), 0, 2].max())
    return np.array(heights)


def printed(layer):
    if layer["file"].endswith(".png"):
        return DELAY_PER_METRE * bitmap(layer["file"]) / 65535 * layer["png_range"]
    return DELAY_PER_METRE * mesh_height(layer["file"])


def drawn(layer, mask):
    if mask["png"]:
        return bitmap(mask["png"]) > 0
    library = gdspy.GdsLibrary(infile=str(FOLDER / layer["file"]))
    polygons = library.top_level()[0].get_polygons(by_spec=True)[mask["gds_layer"], 0]
    points = np.stack([X, Y], -1).reshape(-1, 2) / library.unit
    return np.reshape(gdspy.inside(points, polygons), X.shape)


def etched(layer):
    depth = sum(mask["depth"] * (drawn(layer, mask) == (layer["tone"] == "etched"))
                for mask in layer["masks"])
    return -DELAY_PER_METRE * (depth[:, ::-1] if layer["mirror"] else depth)


def shown(layer):
    step = layer["bin"]
    grey = bitmap(layer["file"])[layer["y"]::step, layer["x"]::step][:ROWS, :COLUMNS]
    grey = grey[::-1 if "y" in layer["flip"] else 1, ::-1 if "x" in layer["flip"] else 1]
    return 2 * np.pi * grey / layer["grey_2pi"] * (1 if layer["sign"] == "rising" else -1)


def ideal(layer):
    return np.angle(np.load(FOLDER / layer["file"]))


READERS = {"print": printed, "lithography": etched, "slm": shown, "ideal": ideal}
for entry in MANIFEST["layers"]:
    print(*READERS[MANIFEST["process"]](entry).flat)
