"""Pictures given to `run` and `recalibrate`, and as flatness maps."""
import json
import os
import subprocess

import numpy as np
import scipy.io
from PIL import Image

from judge import Judge, sample

X, Y = sample(36, 4, 6)
DESIGN = """<design version="1"><source wavelength="800 nm"/><data path="data.npz"/>
<layers count="1" pixels="24" pitch="16 um" spacing="4 mm"/><train epochs="1"/>{}</design>"""


class Commands(Judge):
    def d2nnc(self, *words, status=0):
        run = subprocess.run([os.environ["D2NNC"], *words], cwd=self.work, capture_output=True,
                             encoding="utf-8")
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def compile(self, pictures, more, *options):
        np.savez(self.path("data.npz"), x=pictures, y=Y)
        self.path("design.xml").write_text(DESIGN.format(more))
        self.d2nnc("design.xml", "-o", "out", *options)

    def save_all(self, stem, counts):
        names = [f"{stem}.{ending}" for ending in ("png", "tif", "npy", "mat", "csv")]
        for name in names[:2]:
            Image.fromarray(counts).save(self.path(name))
        np.save(self.path(names[2]), np.asfortranarray(counts))
        scipy.io.savemat(self.path(names[3]), dict(frame=counts.astype(float), exposure=2))
        np.savetxt(self.path(names[4]), counts, "%d", ";")
        return names

    def test_a_dim_picture_is_scaled_as_the_training_set_was(self):
        def twelve(grey):
            return np.round(grey * (4095 / 255)).astype("u2")

        self.compile(twelve(X), '<input encoding="phase"/>', "--stop-after", "train")
        self.path("data.npz").unlink()
        dim = X[0] // 20
        Image.fromarray(dim).save(self.path("dim.bmp"))
        Image.fromarray(X[0]).save(self.path("bright.bmp"))
        Image.fromarray(X[0].astype("u2") * 257).save(self.path("deeper.png"))
        run = self.d2nnc("run", "out", "--json", "bright.bmp", "deeper.png", "dim.bmp",
                         *self.save_all("dim", twelve(dim)))
        bright, deeper, meant, *others = [p["signals"] for p in json.loads(run.stdout)["pictures"]]
        self.assertEqual(others, others[:1] * 5)
        np.testing.assert_allclose(others[0], meant, rtol=2e-3)
        self.assertNotEqual(bright, meant)
        np.testing.assert_allclose(deeper, bright, rtol=1e-5)
        self.assertIn("more bits than the training set", run.stdout + run.stderr)

    def test_a_flatness_map_gives_the_same_frame_from_any_format(self):
        rows, columns = np.mgrid[:60, :96]
        codes = np.round(0.2 * ((rows - 20)**2 + (columns - 41)**2) % 207).astype("u1")
        Image.fromarray(codes).save(self.path("map.bmp"))
        frames = set()
        for name in "map.bmp", *self.save_all("map", codes):
            self.compile(X, f'<slm pixels="96x60" pitch="8 um" correction="{name}"/>')
            layer = json.loads(self.path("out/manifest.json").read_text())["layers"][0]
            self.assertEqual(layer["correction_wrap"], 207)
            frames.add(self.path("out/" + layer["file"]).read_bytes())
        self.assertEqual(len(frames), 1)
        self.path(name).unlink()
        self.d2nnc("verify", "out")

    def test_readings_may_be_pictures(self):
        self.compile(X, '<sensor pixels="3x2"/><head type="fc"/>')
        counts = sample(36, 2, 3)[0].astype("u2") * 4 + 900 * np.eye(3, dtype="u2")[Y][:, None]
        order = np.argsort(Y, kind="stable")
        counts, labels = counts[order], Y[order]
        np.save(self.path("r.npy"), counts)
        np.save(self.path("labels.npy"), labels)
        scipy.io.savemat(self.path("r.mat"), dict(frames=counts.transpose(1, 2, 0), y=labels))
        pages = [Image.fromarray(frame) for frame in counts]
        pages[0].save(self.path("r.tif"), save_all=True, append_images=pages[1:])
        for i, page in enumerate(pages):
            page.save(self.path(f"r/{labels[i]}/{i:02}.png"))
        heads = set()
        for index, files in enumerate([("r.npy", "labels.npy"), ("r.tif", "labels.npy"),
                                       ("r.mat", "r.mat"), ("r",)]):
            self.d2nnc("recalibrate", "out", *files, "-o", f"head{index}")
            heads.update(path.read_bytes() for path in self.path(f"head{index}").glob("*.onnx"))
        self.assertEqual(len(heads), 1)
        self.assertIn("no label", self.d2nnc("recalibrate", "out", "r.tif", status=1).stderr)
