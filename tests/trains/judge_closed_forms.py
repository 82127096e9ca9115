"""--fields against the formulae of a textbook, each within 1%."""
import numpy as np
from scipy import optimize, special

from program import CLEAR, LETTER, Scratch, design, fourier, gap, lens, run
from waves import places, power

WAVELENGTH = 633e-9


def output(*arguments):
    """The field, with the x of each column and the y of each row."""
    fields, _ = run(*arguments)
    field, pitch = fields["output"], fields["output_pitch"]
    return field, places(field.shape[1], pitch), -places(field.shape[0], pitch)[:, None]


def moments(intensity, x, y):
    """The centroid, and the spread about it, along x and then y."""
    means = [np.sum(intensity * along) / intensity.sum() for along in (x, y)]
    return np.array(means + [np.sqrt(np.sum(intensity * (along - mean) ** 2) / intensity.sum())
                             for along, mean in zip((x, y), means)])


class ClosedForms(Scratch):
    def within(self, name, given, expected):
        print(f"{name}: {given:.5g} for {expected:.5g}, {100 * (given / expected - 1):+.2f}%")
        self.assertAlmostEqual(given / expected, 1, delta=0.01, msg=name)

    def test_a_gaussian_beam_through_a_lens(self):
        """The beam is exp(i pi r^2 / (wavelength q)), where q = z - i zR from its waist."""
        start = -1j * np.pi * 100e-6 ** 2 / WAVELENGTH
        after = 1 / (1 / (start + 0.03) - 1 / 0.04)
        for distance in (0.02, 0.07):
            field, x, y = output(design("0.6 mm", gap(30) + lens(40) + gap(1e3 * distance),
                                        '<source wavelength="633 nm" waist="100 um"/>'), CLEAR)
            radius2 = x ** 2 + y ** 2
            core = abs(field) > 0.3 * abs(field).max()
            peak = field.flat[abs(field).argmax()]
            slope, axis = np.polyfit(radius2[core], np.log(field[core] / peak), 1)
            q = 1j * np.pi / (WAVELENGTH * slope)
            self.within("waist", np.sqrt(-q.imag * WAVELENGTH / np.pi),
                        np.sqrt(-after.imag * WAVELENGTH / np.pi))
            self.within("its place", distance - q.real, -after.real)
            self.within("Gouy phase", np.angle(peak * np.exp(axis)),
                        np.angle(start / (start + 0.03) * after / (after + distance)))
            self.within("power", power(field), 1)

    def test_an_airy_pattern(self):
        field, x, y = output(design("1.2 mm", gap(0) + '<aperture diameter="1 mm"/>' + fourier(100),
                                    more='<detectors size="40 um"/>'), CLEAR)
        radius, passed = np.hypot(x, y) + 1e-12, np.pi / 4 / 1.2 ** 2

        def airy(zero, peak):
            v = special.jn_zeros(1, 1)[0] * radius / zero
            return peak * (2 * special.j1(v) / v) ** 2

        zero = 1.21967 * WAVELENGTH * 0.1 / 1e-3
        peak = passed * np.pi / 4 * (1e-3 * (x[1] - x[0]) / (WAVELENGTH * 0.1)) ** 2
        field, radius = field[radius < 3 * zero], radius[radius < 3 * zero]
        fit = optimize.least_squares(
            lambda scale: (airy(*scale * [zero, peak]) - abs(field) ** 2) / peak, [1, 1]).x
        self.within("first zero", fit[0] * zero, zero)
        self.within("peak", fit[1] * peak, peak)
        self.within("power in the disc", power(field[radius < zero]), 0.8378 * passed)
        self.within("power in the first ring",
                    power(field[(radius > zero) & (radius < 1.831 * zero)]), 0.0722 * passed)

    def test_a_relay_magnifies_and_inverts(self):
        cells = places(64, 2e-3 / 64)
        letter = moments(np.kron(LETTER / 255, np.ones((8, 8))) ** 2, cells, -cells[:, None])
        for second in (50, 150):
            field, x, y = output(design("2 mm", fourier(100) + fourier(second)))
            for name, given, expected in zip(("x", "y", "width", "height"),
                                             moments(abs(field) ** 2, x, y),
                                             letter * [-1, -1, 1, 1] * second / 100):
                self.within(name, given, expected)
            self.within("power", power(field), np.mean((LETTER / 255) ** 2))

    def test_talbot_images(self):
        """A grating comes back at 2 period^2 / wavelength, and halfway there with its bars and
        spaces changed over."""
        period, cells = 160e-6, places(96, 20e-6)
        bars = 0.5 + 0.5 * np.cos(2 * np.pi * cells / period)
        picture = np.tile(np.rint(255 * bars).astype(np.uint8), (96, 1))
        for share, turn in ((1, 1), (0.5, -1)):
            field, x, y = output(design("1.92 mm", gap(2e3 * share * period ** 2 / WAVELENGTH)),
                                 picture)
            middle = np.prod([np.cos(np.pi * np.clip(along / (6 * period), -0.5, 0.5)) ** 2
                              for along in np.broadcast_arrays(x, y)], 0) * field
            first = np.sum(middle * np.cos(2 * np.pi * x / period)) / middle.sum()
            self.within("contrast", (first / turn).real, 0.5 * np.sinc(1 / 8))
            self.assertLess(abs(np.angle(first / turn)), 0.01 * 2 * np.pi * share)
