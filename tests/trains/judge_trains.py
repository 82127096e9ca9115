"""--fields against brute force, at each layer and at the output."""
from pathlib import Path

import numpy as np

from program import (RED, Scratch, compare, d2nnc, design, fourier, gap, layer, lens,
                     random, run, smooth)

FIRST, SECOND = layer(24, 16), layer("20x16", 24)
TWO_LENSES = fourier(10, 1.1) + FIRST + fourier(12, 1.2) + SECOND + gap(8)
START = fourier(10, 1.1) + FIRST


def aperture(millimetres):
    return f'<aperture diameter="{millimetres} mm"/>'


class Trains(Scratch):
    def agrees(self, optics, source=RED, size="192 um", grid=(4e-6, 1.3e-3), **options):
        options.setdefault("phases", smooth)
        for name, (overlap, power) in compare(design(size, optics, source), *grid,
                                              **options).items():
            print(f"{name}: overlap {overlap:.4f}, power {100 * (power - 1):+.1f}%")
            self.assertGreater(overlap, 0.99, name)
            self.assertAlmostEqual(power, 1, delta=0.02, msg=name)

    def test_two_lenses_and_smooth_masks(self):
        self.agrees(TWO_LENSES)

    def test_two_lenses_and_random_masks(self):
        self.agrees(TWO_LENSES, phases=random)

    def test_two_lenses_and_trained_masks(self):
        self.agrees(TWO_LENSES, epochs=10)
        self.assertGreater(np.std(np.angle(np.load("out/layer_02.npy")
                                           / np.exp(1j * smooth((16, 20), 1)))), 0.1)

    def test_a_second_wavelength(self):
        self.agrees(TWO_LENSES, '<source><channel wavelength="633 nm"/>'
                    '<channel wavelength="500 nm"/></source>', channel=1)

    def test_a_relay_with_a_stop_and_a_mirror(self):
        self.agrees(START + fourier(10, 1.1) + aperture(0.2) + gap(4) +
                    '<mirror reflectance="80%"/>' + gap(6) + lens(10, 1.1) + gap(10))

    def test_steep_light_is_not_dimmed_by_an_aperture_on_a_layer(self):
        self.agrees(START + aperture(0.3) + fourier(10, 1.1))

    def test_steep_light_is_not_dimmed_by_a_relay_on_to_another_pitch(self):
        self.agrees(START + fourier(10, 1.1) + fourier(10, 1.1) + gap(1) + SECOND + gap(12))

    def test_layers_in_a_converging_beam(self):
        self.agrees(lens(12) + gap(4) + FIRST + gap(4) + FIRST + gap(4), phases=random)

    def test_a_diverging_source_a_negative_lens_and_glass(self):
        self.agrees(lens(-30) + gap(6) + gap(9, 'n="1.5"') + gap(3) + layer(32, 12) + gap(12),
                    '<source wavelength="633 nm" distance="40 mm" waist="120 um"/>')

    def test_an_open_surround(self):
        self.agrees(gap(12) + layer(12, 12, 'surround="open"') + gap(8) + FIRST + gap(8),
                    '<source wavelength="633 nm" waist="80 um"/>')

    def test_terahertz_plates_of_two_pitches_round_a_small_mirror(self):
        self.agrees(gap(10) + layer(32, 400) + gap(6) + '<mirror size="12 mm"/>' + gap(6) +
                    layer(24, 600) + gap(12), '<source wavelength="750 um"/>', "8 mm",
                    (100e-6, 30e-3), phases=random)

    def test_layers_are_the_short_form(self):
        _, masks = run(design("192 um", gap(4) + FIRST + gap(5) + FIRST + gap(6)), epochs=2)
        text = Path("design.xml").read_text()
        Path("short.xml").write_text(
            text[:text.index("<optics>")] + '<layers count="2" pixels="24" pitch="16 um" '
            'first="4 mm" spacing="5 mm" last="6 mm"/>' + text.split("</optics>")[1])
        d2nnc("short.xml", "-o", "short", "--set", "train.epochs=2")
        self.assertGreater(np.std(masks[0]), 0.01)
        np.testing.assert_array_equal(np.load("short/layer_01.npy"), masks[0])
        np.testing.assert_array_equal(np.load("short/layer_02.npy"), masks[1])
