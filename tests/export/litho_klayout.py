"""Run by KLayout in batch mode, with `work` set to a folder of cases.

For each case: checks the layout's form, lists the neurons that each mask draws
in klayout.json, and saves the layout again in two ways for the program to read.
"""
import json
import pathlib
import re

import pya

WORK = pathlib.Path(globals()["work"])


def check_form(layout):
    assert abs(layout.dbu - 0.001) < 1e-12 and layout.cells() == 1
    cell = layout.top_cell()
    assert re.fullmatch("[A-Z0-9_]{1,32}", cell.name) and "MAIN" not in cell.name
    for index in layout.layer_indexes():
        shapes = list(cell.shapes(index).each())
        assert all(shape.is_box() or shape.is_polygon() for shape in shapes)
        assert all(shape.polygon.num_points() < 200 for shape in shapes)
        region = pya.Region(cell.shapes(index))
        assert region.strange_polygon_check().is_empty()
        assert region.merged().area() == sum(shape.area() for shape in shapes), "overlap"


def drawn_neurons(layout, layer, number):
    """As the file shows them. The layer must draw those squares and no more of the array."""
    columns, rows = layer["pixels"]
    pitch = round(layer["pitch"] * 1e9)
    left, top = -columns * pitch // 2, rows * pitch // 2
    array = pya.Region(pya.Box(left, top - rows * pitch, left + columns * pitch, top))
    region = pya.Region(layout.top_cell().shapes(layout.layer(number, 0))) & array
    drawn = [[0] * columns for _ in range(rows)]
    squares = pya.Region()
    for polygon in region.each():
        box = polygon.bbox()
        for row in range((top - box.top) // pitch, (top - box.bottom) // pitch):
            for column in range((box.left - left) // pitch, (box.right - left) // pitch):
                x, y = left + column * pitch, top - row * pitch
                if polygon.inside(pya.Point(x + pitch // 2, y - pitch // 2)):
                    drawn[row][column] = 1
                    squares.insert(pya.Box(x, y - pitch, x + pitch, y))
    assert (squares ^ region).is_empty(), "gaps or slivers"
    return drawn


def check_aperture(layout, layer):
    """Chrome covers the chip, but for the array and the four stacking crosses."""
    width, height = (round(side * 1e9) for side in layer["chip"])
    chip = pya.Region(pya.Box(-width // 2, -height // 2, width // 2, height // 2))
    chrome = pya.Region(layout.top_cell().shapes(layout.layer(layer["aperture_layer"], 0)))
    holes = sorted((chip - chrome).each_merged(), key=lambda hole: hole.num_points())
    assert [hole.num_points() for hole in holes] == [4, 12, 12, 12, 12]
    pitch = round(layer["pitch"] * 1e9)
    assert holes[0].bbox().center() == pya.Point(0, 0)
    assert [holes[0].bbox().width(), holes[0].bbox().height()] == [
        count * pitch for count in layer["pixels"]]
    for hole in holes[1:]:
        centre = hole.bbox().center()
        assert [abs(centre.x), abs(centre.y)] == [round(v * 1e9) for v in layer["stacking_marks"]]


def save_again(layout, case):
    """As it is; then merged, so that holes have cut lines, on a finer grid and with a text."""
    for name in "saved", "merged":
        (case / name).mkdir()
    layout.write(str(case / "saved/layer_01.gds"))
    cell = layout.top_cell()
    for index in layout.layer_indexes():
        merged = pya.Region(cell.shapes(index)).merged()
        cell.shapes(index).clear()
        cell.shapes(index).insert(merged)
    cell.shapes(layout.layer(1, 0)).insert(pya.Text("note", 0, 0))
    options = pya.SaveLayoutOptions()
    options.dbu = 0.0005
    layout.write(str(case / "merged/layer_01.gds"), options)


def judge(case):
    layer = json.loads((case / "layer.json").read_text())
    layout = pya.Layout()
    layout.read(str(case / layer["file"]))
    check_form(layout)
    check_aperture(layout, layer)
    drawn = [drawn_neurons(layout, layer, mask["gds_layer"]) for mask in layer["masks"]]
    (case / "klayout.json").write_text(json.dumps(drawn))
    save_again(layout, case)


for folder in sorted(WORK.glob("*/layer.json")):
    judge(folder.parent)
