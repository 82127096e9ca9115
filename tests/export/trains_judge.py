"""Measures the parts of a compiled train with other people's readers.

  trains_judge.py                 writes the masks a.npy and b.npy, and white.png
  trains_judge.py FOLDER...       checks each folder's parts against them

For the open layer it writes FOLDER.npy: the delays that it finds over the pixels and the apron.
"""
import json
import pathlib
import sys

import gdspy
import numpy as np
from PIL import Image

WAVELENGTH, CONTRAST = 0.75e-3, 1.85 - 1.2
TURN = WAVELENGTH / CONTRAST
MASKS = {"a.npy": (8, 12), "b.npy": (9, 7)}
FACET = np.dtype([("normal", "<f4", 3), ("corner", "<f4", (3, 3)), ("spare", "<u2")])


def centres(columns, rows, pitch):
    """Beside the centres, which lie on the edges of triangles."""
    return np.meshgrid((np.arange(columns) - (columns - 1) / 2 + 0.0137) * pitch,
                       ((rows - 1) / 2 - np.arange(rows) + 0.0291) * pitch)


def corners_of(path):
    return np.fromfile(path, FACET, offset=84)["corner"].astype(float) / 1e3


def printed(folder, layer, x, y):
    """Heights above the base."""
    top = np.zeros(x.shape)
    corners = corners_of(folder / layer["file"])
    for corner in corners[np.ptp(corners[:, :, 2], axis=1) == 0]:
        inside = np.all([(b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])
                         for a, b in zip(corner, np.roll(corner, -1, 0))], 0)
        top[inside] = np.maximum(top[inside], corner[0, 2])
    return top - layer["base"]


def drawn_at(folder, layer, x, y):
    library = gdspy.GdsLibrary(infile=str(folder / layer["file"]))
    points = np.stack([-x if layer["mirror"] else x, y], -1).reshape(-1, 2) / library.unit
    return {spec[0]: np.reshape(gdspy.inside(points, polygons), x.shape)
            for spec, polygons in library.top_level()[0].get_polygons(by_spec=True).items()}


def etched(folder, layer, x, y):
    """Heights above the deepest etch."""
    drawn = drawn_at(folder, layer, x, y)
    assert not drawn[layer["aperture_layer"]].any(), "chrome covers what must be clear"
    depths = [mask["depth"] for mask in layer["masks"]]
    cut = [drawn[mask["gds_layer"]] ^ (layer["tone"] == "protected") for mask in layer["masks"]]
    deepest = sum(depths) if layer["method"] == "binary" else max(depths)
    return deepest - np.tensordot(depths, cut, 1)


def check_layer(folder, layer, mask):
    rows, columns = mask.shape
    wide = np.round(np.divide(layer.get("clear", 0), layer["pitch"])).astype(int)
    across, down = np.maximum(wide, (columns, rows))
    wanted = np.pad(mask, [((down - rows) // 2,), ((across - columns) // 2,)])
    assert ("clear" in layer) == (wanted.size > mask.size)
    x, y = centres(across, down, layer["pitch"])
    delay = 2 * np.pi / TURN * (printed if "base" in layer else etched)(folder, layer, x, y)
    np.testing.assert_allclose(np.angle(np.exp(1j * (delay - wanted))), 0, atol=0.15)
    passed = np.load(folder / layer["transmission"])
    np.testing.assert_allclose(np.angle(passed * np.exp(-1j * mask)), 0, atol=0.15)
    reflected = (CONTRAST / (1.85 + 1.2)) ** 2
    np.testing.assert_allclose(abs(passed), 1 - reflected, atol=1e-5)
    if "clear" in layer:
        np.save(f"{folder}.npy", np.exp(1j * delay))
    elif "aperture_layer" in layer:
        beside = drawn_at(folder, layer, x + columns * layer["pitch"], y)
        assert beside[layer["aperture_layer"]].all(), "an opaque surround lacks its chrome"


def check(folder):
    layers = json.loads((folder / "manifest.json").read_text())["layers"]
    for layer, name in zip(layers, MASKS):
        check_layer(folder, layer, np.load(name))
    assert layers[0].get("stacking_marks") == layers[1].get("stacking_marks")


def write_inputs():
    random = np.random.default_rng(1)
    for name, shape in MASKS.items():
        np.save(name, random.integers(0, 4, shape) * np.pi / 2)
    Image.new("L", (4, 4), 255).save("white.png")


if len(sys.argv) == 1:
    write_inputs()
for argument in sys.argv[1:]:
    check(pathlib.Path(argument))
