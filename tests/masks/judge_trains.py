"""Masks that go into a train of unequal layers, by `file` and by --from, and what comes out."""
import os
import shutil
from pathlib import Path

import numpy as np
from scipy.io import savemat

from bench import PROCESSES, ROUNDED, TWO_STACKS, Bench, random_phases

FIRST, SECOND = random_phases(1)[0], random_phases(2, 10, 14)[1]
GREY = np.random.default_rng(2).uniform(0, 1, SECOND.shape)
ERRORS = '<tolerances lateral="16 um" trials="2"/><harden epochs="{}"/>'


def train(first="", second="", between='<gap length="1 mm"/>'):
    return f"""<optics><gap length="1 mm"/>
      <layer pixels="24x20" pitch="8 um" {first}/>{between}
      <layer pixels="14x10" pitch="16 um" {second}/><gap length="2 mm"/></optics>"""


class Train(Bench):
    def setUp(self):
        super().setUp()
        np.save("first.npy", FIRST)
        np.save("second.npy", SECOND)
        np.savez("both.npz", FIRST, SECOND)

    def build(self, *words, design="design.xml", **settings):
        return self.d2nnc(design, "-o", "out", *words, **settings)

    def holds(self, *expected):
        for made, meant in zip(self.masks(), expected, strict=True):
            np.testing.assert_allclose(made, meant, atol=2e-6)

    def refuses(self, cause, *words, **settings):
        error, = self.build(*words, status=1, **settings)["errors"]
        self.assertRegex(f"{error['message']}; {error['hint']}", cause)
        self.assertFalse(os.path.exists("out"))
        return error


class Files(Train):
    def test_each_format_goes_through(self):
        savemat("second.mat", {"phi": SECOND, "pitch": 16e-6})
        np.savez("second.npz", phi=SECOND)
        for name in ("second.npy", "second.mat", "second.npz"):
            self.design(train('file="first.npy"', f'file="{name}"'))
            self.build("--force", "--stop-after", "emit")
            self.holds(np.exp(1j * FIRST), np.exp(1j * SECOND))

    def test_stacks(self):
        np.save("second.npy", [SECOND, -SECOND])
        self.design(TWO_STACKS + train('file="first.npy"', 'file="second.npy"'))
        self.build("--stop-after", "emit")
        self.holds(*(np.exp(1j * phase) for phase in (FIRST, SECOND, FIRST, -SECOND)))

    def test_only_the_fixed_layer_stays(self):
        mask = GREY * np.exp(1j * SECOND)
        np.save("second.npy", mask)
        self.design(train('file="first.npy"', 'file="second.npy" fixed="yes" modulation="complex"'))
        self.build(train_epochs=2, train_rate=0.01, train_parameterization="sigmoid")
        first, second = self.masks()
        np.testing.assert_allclose(second, mask, atol=2e-6)
        self.assertTrue(0.005 < np.median(abs(np.angle(first * np.exp(-1j * FIRST)))) < 0.3)

    def is_rounded(self, layer, phase):
        step = 2 * np.pi / (self.manifest()["layers"][layer]["levels"] - 1)
        return abs(np.angle(self.masks()[layer] * np.exp(-1j * phase))).max() < step / 2

    def test_processes_only_round_a_fixed_layer(self):
        hardened = False
        for name, process in PROCESSES.items():
            settings = {f"{name}_formats": "npy"}
            self.design(process + ROUNDED + ERRORS.format(0) +
                        train('file="first.npy"', 'file="second.npy"'))
            self.build("--stop-after", "emit", **settings)
            self.assertTrue(self.is_rounded(0, FIRST) and self.is_rounded(1, SECOND), name)
            rounded = self.masks()[1]
            self.design(process + ERRORS.format(1) +
                        train('file="first.npy"', 'file="second.npy" fixed="yes"'))
            result = self.build("--stop-after", "emit", train_epochs=1, quantize_epochs=1,
                                **settings)
            hardened |= not result["stages"]["harden"]["dropped"]
            self.assertFalse(self.is_rounded(0, FIRST), name)
            np.testing.assert_array_equal(self.masks()[1], rounded, name)
        self.assertTrue(hardened)

    def test_the_contents_decide_what_is_reused(self):
        self.design(train('file="first.npy"', 'file="second.npy"'))
        self.build()
        shutil.copy("first.npy", "same.npy")
        result = self.build("--set", "layer[1].file=same.npy")
        self.assertTrue(result["stages"]["train"]["reused"])
        self.assertEqual(os.listdir("out/given/layer_01"), ["same.npy"])
        np.save("second.npy", -SECOND)
        self.build()
        self.holds(np.exp(1j * FIRST), np.exp(-1j * SECOND))

    def test_the_folder_does_without_the_originals(self):
        os.mkdir("other")
        os.rename("first.npy", "layer_01.npy")
        os.rename("second.npy", "other/layer_01.npy")
        self.design(train('file="layer_01.npy"', 'file="other/layer_01.npy"'))
        self.build()
        os.remove("layer_01.npy")
        shutil.rmtree("other")
        self.assertTrue(self.build(design="out/resolved.xml")["stages"]["emit"]["reused"])
        os.rename("out", "moved")
        self.assertEqual(self.d2nnc("verify", "moved")["altered_files"], [])
        self.build(design="moved/resolved.xml")
        self.holds(np.exp(1j * FIRST), np.exp(1j * SECOND))
        error, = self.d2nnc("verify", "out", "--set", "layer[1].file=both.npz", status=1)["errors"]
        self.assertIn("has its masks already", error["message"])

    def test_no_output_replaces_one(self):
        self.design(train('file="first.npy"'))
        self.build()
        np.save("out/layer_01.npy", -FIRST)
        self.build("--set", "layer[1].file=out/layer_01.npy", status=1)
        np.testing.assert_array_equal(np.load("out/layer_01.npy"), -FIRST)

    def test_refusals_name_the_line_and_the_file(self):
        spoilt = SECOND.copy()
        spoilt[3, 5] = np.nan
        for mask, cause in ((FIRST, r"mask is \(10, 14\) .* holds \(20, 24\)"),
                            (SECOND.T, "rows come before columns"),
                            (spoilt, ": row 3, column 5 is NaN"),
                            (GREY * np.exp(1j * SECOND), 'layer 2, .*; write modulation="complex"'),
                            (GREY + 0j, '; write modulation="amplitude"')):
            np.save("second.npy", mask)
            self.design(train(second='file="second.npy"'))
            error = self.refuses(f"second.npy.*{cause}")
            line = Path(error["file"]).read_text().splitlines()[error["line"] - 1]
            self.assertIn("second.npy", line)
        for name, cause in (("absent.npy", "no such file"), ("design.xml", "a .npz or a .mat")):
            self.design(train(second=f'file="{name}"'))
            self.refuses(f"{name}.*{cause}")


class From(Train):
    def test_an_array_for_each_layer(self):
        self.design(train())
        savemat("both.mat", {"mask2": SECOND, "mask1": FIRST})
        for name in ("both.npz", "both.mat"):
            self.build("--from", name, "--force")
            self.holds(np.exp(1j * FIRST), np.exp(1j * SECOND))
        self.design(TWO_STACKS + train())
        np.savez("stacks.npz", [FIRST, -FIRST], [SECOND, -SECOND])
        self.build("--from", "stacks.npz", "--stop-after", "emit")
        self.holds(*(np.exp(1j * phase) for phase in (FIRST, SECOND, -FIRST, -SECOND)))

    def test_only_a_fixed_file_stands_against_it(self):
        np.savez("negated.npz", -FIRST, -SECOND)
        self.design(train('file="first.npy"', 'file="second.npy" fixed="yes"'))
        self.build("--from", "negated.npz")
        self.holds(np.exp(-1j * FIRST), np.exp(1j * SECOND))

    def test_models_and_altered_folders(self):
        np.savez("both.npz", FIRST, GREY + 0j)
        self.design(train(second='modulation="amplitude"'))
        self.d2nnc("design.xml", "-o", "old", "--from", "both.npz")
        self.build("--from", "old/model.d2nn")
        self.holds(np.exp(1j * FIRST), GREY)
        np.save("old/layer_02.npy", (1 - GREY).astype(np.complex64))
        self.build("--from", "old")
        self.holds(np.exp(1j * FIRST), 1 - GREY)

    def test_refusals(self):
        self.design(train())
        self.refuses(r"are \(20, 24\), \(10, 14\) as .* an array for each", "--from", "first.npy")
        np.savez("swapped.npz", SECOND, FIRST)
        self.refuses(r"holds arr_0.npy \(10, 14\)", "--from", "swapped.npz")
        self.d2nnc("design.xml", "-o", "old", "--stop-after", "train")
        self.refuses("layer 2 has 14x10 pixels in .*, and 16x16 in this", "--from", "old",
                     "--set", "layer[2].pixels=16")
        self.design('<optics><gap length="1 mm"/></optics>')
        self.refuses("has 2 layers, and this design has 0", "--from", "old")


class Commands(Train):
    def test_each_takes_any_train(self):
        lens = '<gap length="9 mm"/><lens focal-length="9 mm"/><gap length="9 mm"/>'
        self.letter()
        for optics, error in ((train(second='surround="open"', between=lens + "<mirror/>"),
                               'lateral="1 um"'),
                              (f"<optics>{lens}</optics>", 'lens-shift="1 um"')):
            self.design(f'{optics}<tolerances {error} trials="2"/><harden epochs="0"/>')
            built = self.build("--stop-after", "verify", data_test_limit=3, data_validation=3)
            self.assertEqual(self.d2nnc("verify", "out")["stages"]["verify"]["delivered"],
                             built["stages"]["verify"]["delivered"])
            self.assertEqual(len(self.d2nnc("tolerance", "out")["tolerance"]["accuracies"]), 2)
            run, = self.d2nnc("run", "out", "letter.png", "--plane", "--scan")["pictures"]
            self.assertGreater(min(run["signals"]), 0)
            self.d2nnc("sweep", "design.xml", "-o", "swept", "--stop-after", "train",
                       "--vary", "lens[1].focal-length=9 mm,12 mm", data_test_limit=3,
                       data_validation=3)
            rows = Path("swept/sweep.csv").read_text().splitlines()[1:]
            self.assertEqual(len({row.split(",", 2)[2] for row in rows}), 2)
