"""formats="npy": NumPy's reading of the arrays must agree with Pillow's of the other files."""
import os
import shutil

import numpy as np
from PIL import Image

from bench import FIXTURE, PROCESSES, ROUNDED, Bench, random_phases

PHASES = random_phases()


class Arrays(Bench):
    def make(self, name, formats="npy", **settings):
        self.design(PROCESSES[name] + ROUNDED)
        return self.compile(PHASES, **{f"{name}_formats": formats}, **settings)

    def test_a_printed_plate(self):
        self.make("print", "stl npy png")
        manifest = self.manifest()
        (light,), layer = manifest["channels"], manifest["layers"][1]
        height = np.array(Image.open("out/layer_02.png")) / 65535 * layer["png_range"]
        index, k = light["n"] + 1j * light["k"], 2 * np.pi / light["wavelength"]
        faces = 1 - abs((index - 1) / (index + 1)) ** 2
        expected = faces * np.exp(1j * k * (index - 1) * height - k * light["k"] * layer["base"])
        self.assertEqual(self.written().dtype, np.complex64)
        self.assertEqual(layer["file"], "layer_02.stl")
        np.testing.assert_allclose(self.written()[1], expected, atol=1e-4)

    def test_a_frame(self):
        self.make("slm")
        layer = self.manifest()["layers"][1]
        codes = np.array(Image.open(f"out/{layer['file']}"))[layer["y"]::2, layer["x"]::2]
        np.testing.assert_allclose(self.written()[1], np.exp(2j * np.pi * codes[:20, :24] / 256),
                                   atol=1e-6)

    def test_alone_it_brings_png(self):
        for name, formats, settings in (("print", "npy", {}), ("lithography", "npy", {}),
                                        ("slm", "bmp npy", {"slm_bits": 10})):
            self.make(name, formats, **settings)
            self.assertTrue(self.manifest()["layers"][0]["file"].endswith(".png"), name)

    def test_a_frame_with_a_carrier_a_map_and_crosstalk(self):
        self.design(f'''{ROUNDED}<harden epochs="0"/><tolerances blur="3 um"/>
            <slm pixels="32x24" pitch="8 um" lut="{FIXTURE}/lut.csv" zero-order="5%"
                 correction="{FIXTURE}/flatness.png" formats="png npy">
              <place layer="1" carrier="4,0" flip="x"/></slm>''')
        self.compile(PHASES, "--stop-after", "verify")
        np.save("out/layer_01.npy", self.written()[0, :, ::-1])
        self.assertIn("different masks", str(self.d2nnc("verify", "out", status=1)["errors"]))

    def test_an_array_is_compared(self):
        for name in PROCESSES:
            self.make(name)
            made = self.written()[1]
            for factor in (np.exp(0.1j), 0.9):
                altered = made.copy()
                altered[3, 5] *= factor
                np.save("out/layer_02.npy", altered)
                error, = self.d2nnc("verify", "out", status=1)["errors"]
                self.assertRegex(error["message"], "layer_02.npy .* row 3, column 5", name)
            os.remove("out/layer_02.npy")
            self.d2nnc("verify", "out")
            shutil.rmtree("out")

    def test_other_settings_can_be_verified(self):
        self.make("print")
        self.d2nnc("verify", "out", print_n=1.55)
        self.d2nnc("verify", "out", source_wavelength="600nm")
