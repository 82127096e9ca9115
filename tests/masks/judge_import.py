"""NumPy and SciPy save masks in the ways that people do, and --from must take what they meant."""
import os
import shutil
from pathlib import Path

import numpy as np
from scipy.io import savemat

from bench import (COLUMNS, NO_LAYERS, PROCESSES, ROUNDED, ROWS, SOURCE, TWO_STACKS, Bench,
                   random_phases)

PHASES = random_phases()
COMPLEX = np.random.default_rng(2).uniform(0, 1, PHASES.shape) * np.exp(1j * PHASES)
EXAMPLE = np.load(SOURCE / "examples/imported-masks.npy")


class Taken(Bench):
    def takes(self, masks, expected, **settings):
        result = self.compile(masks, "--stop-after", "emit", "--force", **settings)
        np.testing.assert_allclose(self.written(), expected, atol=2e-6)
        return result["warnings"]

    def test_types_and_orders(self):
        for kind in ("<f2", "<f4", "<f8", ">f4"):
            saved = PHASES.astype(kind)
            self.takes(saved, np.exp(1j * saved.astype(float)))
        for saved in (np.asfortranarray(PHASES), PHASES[None], PHASES[:, None],
                      np.moveaxis(PHASES, 0, 2), np.exp(1j * PHASES).astype(np.complex64),
                      np.asfortranarray(np.exp(1j * PHASES))):
            self.takes(saved, np.exp(1j * PHASES))

    def test_one_layer(self):
        self.takes(PHASES[0], np.exp(1j * PHASES[:1]), layers_count=1)

    def test_unwrapped_lens(self):
        lens = 1e4 + 1.1 * np.add.outer(np.arange(ROWS) ** 2, np.arange(COLUMNS) ** 2)
        self.takes(lens, np.exp(1j * lens[None]), layers_count=1)

    def test_amplitudes(self):
        self.takes(COMPLEX, COMPLEX, layers_modulation="complex")
        self.takes(abs(COMPLEX) + 0j, abs(COMPLEX), layers_modulation="amplitude")
        self.takes(PHASES, np.exp(1j * PHASES), layers_modulation="complex")

    def test_a_sigmoid_moves_nothing(self):
        self.takes(COMPLEX, COMPLEX, layers_modulation="complex", train_parameterization="sigmoid")

    def test_archives(self):
        np.savez_compressed("one.npz", anything=PHASES, wavelength=633e-9, note="trained")
        self.takes("one.npz", np.exp(1j * PHASES))
        many = random_phases(11)
        np.savez("many.npz", **{f"layers.{i}.phase": many[i] for i in reversed(range(11))})
        self.takes("many.npz", np.exp(1j * many), layers_count=11)

    def test_matlab(self):
        for variables in ({"phi": np.moveaxis(PHASES, 0, 2), "z": 1e-3}, {"phi": PHASES},
                          {"net": {"mask2": PHASES[1], "mask1": PHASES[0]}}):
            savemat("masks.mat", variables, do_compression=True)
            self.takes("masks.mat", np.exp(1j * PHASES))

    def test_complex_matlab(self):
        for saved in (np.moveaxis(COMPLEX, 0, 2), COMPLEX.astype(np.complex64)):
            savemat("masks.mat", {"t": saved})
            self.takes("masks.mat", COMPLEX, layers_modulation="complex")

    def test_stacks(self):
        self.design(TWO_STACKS)
        both = random_phases(4)
        self.takes(both.reshape(2, 2, ROWS, COLUMNS), np.exp(1j * both))
        self.takes(PHASES, np.exp(1j * np.concatenate([PHASES, PHASES])))

    def test_doubts_are_named(self):
        turns = PHASES % 1
        self.assertIn("taken as radians", str(self.takes(turns, np.exp(1j * turns))))
        self.assertIn("even amplitude of 0.5",
                      str(self.takes(0.5 * np.exp(1j * PHASES), np.exp(1j * PHASES))))
        np.savez("more.npz", phase=PHASES, aperture=np.ones((ROWS, COLUMNS)))
        self.assertIn("aperture.npy is left out", str(self.takes("more.npz", np.exp(1j * PHASES))))

    def test_other_masks_are_not_reused(self):
        self.compile(PHASES)
        self.assertTrue(self.compile(PHASES)["stages"]["train"]["reused"])
        self.compile(-PHASES)
        np.testing.assert_allclose(self.written(), np.exp(-1j * PHASES), atol=2e-6)

    def test_training_starts_from_them(self):
        self.compile(PHASES, train_epochs=2, train_rate=0.01)
        moved = abs(np.angle(self.written() * np.exp(-1j * PHASES)))
        self.assertTrue(0.005 < moved.max() < 0.3, moved.max())

    def test_processes_only_round(self):
        for name, process in PROCESSES.items():
            self.design(process + ROUNDED)
            self.compile(PHASES, "--stop-after", "emit", **{f"{name}_formats": "npy"})
            step = 2 * np.pi / (self.manifest()["layers"][0]["levels"] - 1)
            error = abs(np.angle(self.written() * np.exp(-1j * PHASES)))
            self.assertLess(error.max(), step / 2, name)

    def test_a_lossy_process_takes_its_own_arrays(self):
        self.design(PROCESSES["print"] + ROUNDED)
        self.compile(PHASES, "--stop-after", "emit", print_formats="npy")
        made = self.written()
        self.assertNotIn("even amplitude", str(self.takes(made, made, print_formats="npy")))


class Refused(Bench):
    def refuses(self, masks, cause, **settings):
        error, = self.compile(masks, status=1, **settings)["errors"]
        self.assertRegex(f"{error['message']}; {error['hint']}", cause)
        self.assertFalse(os.path.exists("out"))

    def test_shapes(self):
        self.refuses(PHASES[0], r"are \(2, 20, 24\) .* holds \(20, 24\)")
        self.refuses(PHASES.transpose(0, 2, 1), "rows come before columns")
        self.refuses(np.array([{}, {}]), "pickled")
        np.savez("three.npz", *random_phases(3))
        self.refuses("three.npz", r"arr_2.npy \(20, 24\)")
        cells = np.empty(2, object)
        cells[:] = list(PHASES)
        savemat("cells.mat", {"masks": cells})
        self.refuses("cells.mat", r"cat\(3")

    def test_no_layers(self):
        self.design(NO_LAYERS)
        self.refuses(PHASES, "no layers to take")

    def test_ambiguities(self):
        np.savez("both.npz", phase=PHASES, amplitude=abs(COMPLEX))
        self.refuses("both.npz", "either amplitude.npy or phase.npy")
        np.savez("pair.npz", phase=PHASES[0], amplitude=abs(COMPLEX[0]))
        self.refuses("pair.npz", "named layer_1, layer_2")
        np.savez("twice.npz", m1=PHASES[0], m01=PHASES[1])
        self.refuses("twice.npz", "could come first")
        savemat("cube.mat", {"phi": random_phases(20, 20, 20)})
        self.refuses("cube.mat", "first axis or its last", layers_count=20, layers_pixels=20)

    def test_values(self):
        spoilt = np.asfortranarray(PHASES)
        spoilt[1, 3, 5] = np.nan
        self.refuses(spoilt, "layer 2, row 3, column 5 is NaN")
        self.refuses(1.1 * np.exp(1j * PHASES), "gain")
        self.refuses(COMPLEX, "cannot set the amplitude")
        self.refuses(abs(COMPLEX), "have no phase", layers_modulation="amplitude")

    def test_other_units(self):
        turns = PHASES / (2 * np.pi) % 1
        for values in (360 * turns, (256 * turns).astype(np.uint8), np.floor(16 * turns),
                       (4 * turns).astype(int), turns > 0.5, 1e300 * turns):
            self.refuses(values, "do not look like radians")

    def test_files(self):
        self.refuses("absent.npy", "No such file")
        np.save("whole.npy", PHASES)
        Path("short.npy").write_bytes(Path("whole.npy").read_bytes()[:-8])
        self.refuses("short.npy", "truncated")
        shutil.copy("whole.npy", "masks.pt")
        self.refuses("masks.pt", "numpy.save")

    def test_the_masks_are_never_written_over(self):
        self.compile(PHASES[0], layers_count=1)
        np.save("out/layer_01.npy", PHASES[1])
        self.compile("out/layer_01.npy", layers_count=1, status=1)
        np.testing.assert_array_equal(np.load("out/layer_01.npy"), PHASES[1])


class Example(Bench):
    def score(self, masks, *words, **settings):
        shutil.copy(SOURCE / "examples/imported.xml", "design.xml")
        result = self.compile(masks, "--stop-after", "train", *words, **settings)
        return result["stages"]["train"]["accuracy"], str(result["warnings"])

    def test_point_neurons_give_the_accuracy_of_the_script(self):
        accuracy, warnings = self.score(EXAMPLE, layers_model="point")
        self.assertAlmostEqual(accuracy, 0.767, delta=0.01)
        self.assertNotIn("the masks score", warnings)

    def test_the_opposite_sign_is_named(self):
        self.assertIn("with the opposite sign", self.score(-EXAMPLE)[1])

    def test_another_set_up_is_named(self):
        self.assertIn("of guessing", self.score(EXAMPLE[:, ::-1].transpose(0, 2, 1))[1])
