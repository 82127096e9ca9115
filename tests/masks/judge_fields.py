"""--fields against a plain angular-spectrum simulation from manifest.json and the masks."""
import functools
import os

import numpy as np
from PIL import Image

from bench import NO_LAYERS, PROCESSES, ROUNDED, Bench

PADDED = 256  # neurons across the plane
SAMPLES = 4  # across a neuron
# Twice as fine as the usual design, so that little light is too steep for verification's grid.
ROWS, COLUMNS = 40, 48
LAYERS = f'<layers count="2" pixels="{COLUMNS}x{ROWS}" pitch="4 um" spacing="2 mm"/>'


def smooth_phases():
    """Lenses off the axis, with ripples: no symmetry, and light at moderate angles."""
    y, x = np.mgrid[:ROWS, :COLUMNS] / 2
    return np.stack([-0.015 * ((x - 14) ** 2 + (y - 8) ** 2) + 0.6 * np.sin(0.5 * x + 0.2 * y),
                     -0.01 * ((x - 7) ** 2 + (y - 13) ** 2) + 0.5 * np.cos(0.6 * y)])


def centre(field, shape):
    """Crops or pads about the axis."""
    wide = np.pad(field, [(max(new - old, 0) // 2,) * 2 for old, new in zip(field.shape, shape)])
    top, left = [(old - new) // 2 for old, new in zip(wide.shape, shape)]
    return wide[top:top + shape[0], left:left + shape[1]]


@functools.lru_cache(4)
def transfer(pitch, wavelength, air, glass, n):
    """Without the phase of the ray along the axis, or the light that would come round the edge."""
    side = PADDED * SAMPLES
    fy, fx = np.fft.fftfreq(side, pitch[0])[:, None], np.fft.fftfreq(side, pitch[1])
    sine2 = (fx ** 2 + fy ** 2) * wavelength ** 2
    turns = sum(length / wavelength * (np.sqrt(index ** 2 - sine2 + 0j) - index)
                for length, index in ((air, 1), (glass, n)))
    walk = wavelength * (air + glass / n) * np.maximum(abs(fy) / pitch[0], abs(fx) / pitch[1])
    return np.exp(2j * np.pi * turns) * (walk < side / 2)


def propagate(field, pitch, wavelength, air, glass=0, n=1):
    field = centre(field, (PADDED * SAMPLES,) * 2)
    if not air and not glass:
        return field
    return np.fft.ifft2(np.fft.fft2(field) * transfer(tuple(pitch), wavelength, air, glass, n))


def enlarge(picture, rows, columns):
    return np.kron(picture, np.ones((rows, columns)))


def simulate(manifest, masks, picture, channel=0):
    """The field at each plane, on samples of the pitch (y, x) that is given with them."""
    light, layers = manifest["channels"][channel], manifest["layers"]
    pitch = np.array([1, np.cos(layers[0].get("incidence", 0))]) * layers[0]["pitch"] / SAMPLES
    cell = np.rint(manifest["input"]["size"][::-1] / pitch / picture.shape).astype(int)
    field = enlarge(picture, *cell)
    field, z, glass, planes = field / np.sqrt(field.size), 0, 0, {}
    for number, (layer, mask) in enumerate(zip(layers, masks), 1):
        field = propagate(field, pitch, light["wavelength"], layer["z"] - z - glass)
        planes[f"layer_{number:02}"] = field
        z, glass = layer["z"], layer.get("base", layer.get("thickness", 0))
        field = propagate(field, pitch, light["wavelength"], 0, glass, light["n"])
        screen = enlarge(mask, SAMPLES, SAMPLES)
        field = centre(field, screen.shape) * screen
    planes["output"] = propagate(field, pitch, light["wavelength"],
                                 manifest["output"]["z"] - z - glass)
    return planes, pitch


def simulate_train(manifest, masks, picture):
    """The same for ideal masks of any pitch, and lenses."""
    wavelength = manifest["channels"][0]["wavelength"]
    pitch = np.full(2, manifest["layers"][0]["pitch"] / SAMPLES)
    cell = np.rint(manifest["input"]["size"][::-1] / pitch / picture.shape).astype(int)
    field = enlarge(picture, *cell)
    field, planes = field / np.sqrt(field.size), {}
    for part in manifest["optics"]:
        if part["type"] == "gap":
            field = propagate(field, pitch, wavelength, part["length"])
        elif part["type"] == "lens":
            x = (np.arange(len(field)) - (len(field) - 1) / 2) * pitch[0]
            field = field * np.exp(-1j * np.pi * np.add.outer(x ** 2, x ** 2)
                                   / (wavelength * part["focal_length"]))
        else:
            layer = manifest["layers"][len(planes)]
            across, around = round(layer["pitch"] / pitch[0]), layer.get("surround") == "open"
            screen = enlarge(masks[len(planes)], across, across)
            planes[f"layer_{len(planes) + 1:02}"] = field
            field = field * (centre(screen - around, field.shape) + around)
    return {**planes, "output": field}, pitch


def sample(field, pitch, shape, wanted):
    """At the centres of a grid of another pitch, by Fourier interpolation."""
    def matrix(axis):
        side = field.shape[axis]
        places = (np.arange(shape[axis]) - (shape[axis] - 1) / 2) * wanted[axis] / pitch[axis]
        return (np.exp(2j * np.pi * np.outer(places + (side - 1) / 2, np.fft.fftfreq(side))) / side
                * np.sqrt(wanted[axis] / pitch[axis]))
    return matrix(0) @ np.fft.fft2(field) @ matrix(1).T


def power(field):
    return np.sum(abs(field) ** 2)


def overlap(a, b):
    """Signed, so that a constant phase counts too."""
    return np.vdot(a, b).real ** 2 * np.sign(np.vdot(a, b).real) / (power(a) * power(b))


def read_detectors(manifest, field, pitch):
    def covered(count, middle, size):
        edges = (np.arange(count + 1) - count / 2) * pitch
        return np.diff(np.clip(edges, middle - size / 2, middle + size / 2)) / pitch
    return np.array([covered(field.shape[0], -detector["y"], detector["size"][1]) @ abs(field) ** 2
                     @ covered(field.shape[1], detector["x"], detector["size"][0])
                     for detector in manifest["output"]["detectors"]])


class Fields(Bench):
    def design(self, elements=""):
        whole = "<layers" in elements or "<optics" in elements
        super().design(elements if whole else LAYERS + elements)

    def run_letter(self, *words):
        self.picture = self.letter()
        self.result, = self.d2nnc("run", "out", "letter.png", "--fields", *words)["pictures"]
        return np.load(self.result["fields"])

    def agrees(self, fields, channel=None, slant=1):
        self.matches(fields, *simulate(self.manifest(), self.written(), self.picture, channel or 0),
                     channel, slant)

    def matches(self, fields, planes, pitch, channel=None, slant=1):
        self.assertEqual(set(fields), {name + end for name in planes for end in ("", "_pitch")})
        for name, plane in planes.items():
            given = fields[name] if channel is None else fields[name][channel]
            wanted = fields[f"{name}_pitch"] * np.array([1, 1 if name == "output" else slant])
            expected = sample(plane, pitch, given.shape, wanted)
            self.assertGreater(overlap(given, expected), 0.999, name)
            self.assertAlmostEqual(power(given) / power(expected), 1, delta=0.01, msg=name)
            for wrong in (given[::-1], given[:, ::-1], given.conj()):
                self.assertLess(overlap(wrong, expected), 0.9, name)

    def gives_signals(self, fields, within=1e-4):
        manifest = self.manifest()
        output = fields["output"].reshape(-1, *fields["output"].shape[-2:])
        signals = sum(light["weight"] * read_detectors(manifest, field, fields["output_pitch"])
                      for light, field in zip(manifest["channels"], output))
        np.testing.assert_allclose(signals, self.result["signals"], rtol=within)

    def test_ideal_masks(self):
        self.compile(smooth_phases())
        fields = self.run_letter()
        self.assertEqual(self.result["fields"], "out/run/letter_fields.npz")
        self.assertEqual((fields["output"].dtype, fields["output_pitch"].shape), (np.complex64, ()))
        self.agrees(fields)
        self.gives_signals(fields)

    def test_plates_that_absorb_reflect_and_refract(self):
        for name in ("print", "lithography"):
            self.design(PROCESSES[name] + ROUNDED + '<verify model="thin"/>')
            self.compile(smooth_phases(), **{f"{name}_formats": "npy"})
            fields = self.run_letter()
            self.agrees(fields)
            self.gives_signals(fields)

    def test_thick_relief(self):
        self.design(PROCESSES["print"] + ROUNDED + '<verify model="thick"/>')
        self.compile(smooth_phases())
        self.gives_signals(self.run_letter())

    def test_channels(self):
        self.design('<source><channel wavelength="633 nm"/><channel wavelength="450 nm"/></source>')
        self.compile(smooth_phases(), train_epochs=2, train_rate=0.01)
        fields = self.run_letter()
        self.agrees(fields, channel=1)
        self.gives_signals(fields)

    def test_a_slanting_panel(self):
        self.design(PROCESSES["slm"] + ROUNDED)
        self.compile(smooth_phases(), slm_formats="npy", slm_grey_2pi=256, slm_pitch="2 um",
                     slm_pixels=128,
                     slm_incidence=f"{np.arccos(32 / 33)} rad")
        fields = self.run_letter()
        self.agrees(fields, slant=32 / 33)
        self.gives_signals(fields, within=0.01)

    def run_train(self, optics):
        first, second = smooth_phases()
        np.savez("masks.npz", first, second[8:32:2, 8:40:2])
        self.design(f"""<optics><gap length="2 mm"/><layer pixels="48x40" pitch="4 um"/>
            {optics}</optics>""")
        self.compile("masks.npz")
        fields = self.run_letter()
        self.matches(fields, *simulate_train(self.manifest(), self.masks(), self.picture))
        return fields

    def test_an_open_layer_has_the_light_that_goes_round_it(self):
        fields = self.run_train("""<gap length="2 mm"/>
            <layer pixels="16x12" pitch="8 um" surround="open"/><gap length="2 mm"/>""")
        self.assertTrue(all(fields["layer_02"].shape * fields["layer_02_pitch"] > [2e-4, 2e-4]))
        self.gives_signals(fields)

    def test_a_curved_wavefront_on_oblong_samples(self):
        fields = self.run_train("""<gap length="2 mm"/><layer pixels="16x12" pitch="8 um"/>
            <lens focal-length="-1 mm"/><gap length="4 mm"/>""")
        self.gives_signals(fields, within=0.02)

    def test_no_layers(self):
        self.design(NO_LAYERS)
        self.d2nnc("design.xml", "-o", "out")
        fields = self.run_letter()
        self.assertEqual(set(fields), {"output", "output_pitch"})
        np.testing.assert_allclose(fields["output"], self.picture / 4, atol=1e-6)

    def test_sixteen_bits_reach_the_field(self):
        """The letter is so dim that 8 bits would leave nothing of it."""
        counts = (self.letter() * 100).astype(np.uint16)
        np.savez("deep.npz", x=np.random.default_rng(1).integers(0, 65536, (60, 4, 4)),
                 y=np.arange(60) % 3)
        self.compile(smooth_phases(), data_path="deep.npz")
        Image.fromarray(counts).save("dim.png")
        self.picture = counts / 65535
        self.result, = self.d2nnc("run", "out", "dim.png", "--fields")["pictures"]
        fields = np.load(self.result["fields"])
        self.agrees(fields)
        self.gives_signals(fields)

    def test_classes_that_differ_by_less_than_a_grey(self):
        labels = np.arange(60) % 2
        counts = np.full((60, 4, 4), 257 * 128, np.uint16)
        counts[labels == 0, :, :2] += 60
        counts[labels == 1, :, 2:] += 60
        self.design("""<detectors size="32 um"><detector class="0" x="-32 um" y="0 um"/>
            <detector class="1" x="32 um" y="0 um"/></detectors>
            <layers count="1" pixels="24" pitch="8 um" spacing="0.2 mm"/>""")
        for pictures, accuracy in ((counts, 1), ((counts >> 8).astype(np.uint8), 0.5)):
            np.savez("faint.npz", x=pictures, y=labels)
            stages = self.d2nnc("design.xml", "-o", "out", data_path="faint.npz")["stages"]
            self.assertEqual([stages[name]["accuracy"] for name in ("train", "verify")],
                             [accuracy] * 2)

    def test_where_the_file_goes(self):
        self.compile(smooth_phases())
        self.run_letter("-o", "elsewhere")
        self.assertEqual(set(os.listdir("elsewhere")) - {".d2nnc"}, {"letter_fields.npz"})
        self.run_letter()
        self.compile(smooth_phases())
        self.assertTrue(os.path.exists("out/run/letter_fields.npz"))
        self.compile(-smooth_phases())
        self.assertFalse(os.path.exists("out/run/letter_fields.npz"))
