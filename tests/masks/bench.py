"""What the tests of masks and fields share: a small design in a scratch folder, and the program."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

SOURCE = Path(os.environ["SOURCE"])
FIXTURE = SOURCE / "tests/store/format1"
ROWS, COLUMNS = 20, 24

DESIGN = f"""<design version="1" name="masks">
  <source wavelength="633 nm"/>
  <data path="{FIXTURE}/shapes.csv" validation="12"/>
  <input size="128 um"/>
  <layers count="2" pixels="{COLUMNS}x{ROWS}" pitch="8 um" spacing="1 mm"/>
  <detectors size="32 um">
    <detector class="0" x="-48 um" y="48 um"/>
    <detector class="1" x="48 um" y="32 um"/>
    <detector class="2" x="0 um" y="-48 um"/>
  </detectors>
  <train epochs="0" batch="8"/>
</design>"""
NO_LAYERS = '<layers count="0"/><sensor pixels="4" size="128 um"/><head type="fc"/>'
TWO_STACKS = ('<source masks="separate"><channel wavelength="633 nm"/>'
              '<channel wavelength="532 nm"/></source>')
ROUNDED = '<quantize epochs="0"/>'
PROCESSES = {
    "print": '<print n="1.6" k="0.01" layer-height="0.1 um" base="2 um" frame="16 um"/>',
    "lithography": '<lithography n="1.46" k="0" thickness="0.3 mm" levels="8"/>',
    "slm": '<slm pixels="64x48" pitch="4 um"/>',
}


def random_phases(layers=2, rows=ROWS, columns=COLUMNS):
    return np.random.default_rng(1).uniform(-4, 9, (layers, rows, columns))


class Bench(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)
        self.design()

    def design(self, elements=""):
        """The usual design, with these elements added or in place of its own."""
        design = ElementTree.fromstring(DESIGN)
        added = list(ElementTree.fromstring(f"<a>{elements}</a>"))
        tags = {element.tag for element in added}
        if "sensor" in tags:
            tags.add("detectors")
        if "optics" in tags:
            tags.add("layers")
        design[:] = [element for element in design if element.tag not in tags] + added
        ElementTree.ElementTree(design).write("design.xml")

    def d2nnc(self, *words, status=0, **settings):
        """Gives what --json prints. A setting layers_count=1 is --set layers.count=1."""
        for key, value in settings.items():
            words += ("--set", f"{key.replace('_', '.', 1).replace('_', '-')}={value}")
        done = subprocess.run([os.environ["D2NNC"], *words, "--json", "-j", "1"],
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def compile(self, masks, *words, **settings):
        """`masks` is an array, or the name of a file."""
        if not isinstance(masks, str):
            np.save("masks.npy", masks)
            masks = "masks.npy"
        return self.d2nnc("design.xml", "-o", "out", "--from", masks, *words, **settings)

    def manifest(self):
        return json.loads(Path("out/manifest.json").read_text())

    def masks(self):
        return [np.load(f"out/{layer.get('transmission', layer['file'])}")
                for layer in self.manifest()["layers"]]

    def written(self):
        return np.stack(self.masks())

    def letter(self):
        """An F with a grey arm, which no flip or turn leaves as it is."""
        grey = np.array([[255, 255, 255, 255], [255, 0, 0, 0], [255, 160, 0, 0], [255, 0, 0, 0]],
                        np.uint8)
        Image.fromarray(grey).save("letter.png")
        return grey / 255
