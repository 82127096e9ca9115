"""PNG files and folders."""
import shutil
import subprocess

import numpy as np
from PIL import Image

from judge import SHARED, Judge, sample

X, Y = sample()
NAMES = np.array(["cat", "Éléphant", "犬 <b>"])[Y]


def decode(path):
    """Grey from 0 to 255, by Netpbm. Pillow gives the transparent RGB colour, which it misses."""
    pam = subprocess.run(["pngtopam", "-alphapam", path], capture_output=True, check=True).stdout
    head, data = pam.split(b"ENDHDR\n", 1)
    size = dict(line.split() for line in head.decode().splitlines()[1:])
    full = int(size["MAXVAL"])
    values = np.frombuffer(data, ">u2" if full > 255 else "u1")
    values = values.reshape(int(size["HEIGHT"]), int(size["WIDTH"]), -1)
    colour, alpha = values[..., :-1], values[..., -1] / full
    with Image.open(path) as image:
        if image.mode == "RGB" and "transparency" in image.info:
            alpha = (colour != image.info["transparency"]).any(axis=-1)
    grey = colour @ [0.299, 0.587, 0.114] if colour.shape[-1] == 3 else colour[..., 0]
    return 255 * (grey / full) * alpha


class Pictures(Judge):
    def save(self, name, grey, mode="L"):
        Image.fromarray(grey).convert(mode).save(self.path(name), "PNG")
        return self.path(name)

    def test_pngsuite(self):
        files = sorted((SHARED / "formats/pngsuite").glob("*.png"))
        if not files or not shutil.which("pngtopam"):
            self.skipTest("needs pngsuite and Netpbm")
        worst = 0
        for path in files:
            with self.subTest(path.name):
                meant = decode(path)
                error = np.abs(self.load(path, task="image").train.x[0] - meant).max()
                self.assertLess(error, 1)
                worst = max(worst, error)
        print(f"{len(files)} files, worst error {worst:.2f} greys")

    def test_mixed_folder(self):
        for i, (x, name) in enumerate(zip(X, NAMES)):
            path = f"set/{name}/{'more/' * (i % 5 == 0)}{i}.{'PNG' if i % 2 else 'png'}"
            if i % 7 == 6:
                Image.fromarray(x.astype("u2") * 257).save(self.path(path), "PNG")
            else:
                self.save(path, np.kron(x, np.ones((3, 2), "u1")) if i % 7 == 5 else x,
                          ["L", "RGB", "RGBA", "LA", "P", "RGB"][i % 7])
        for stray in "README.txt", "labels.csv", "cat/Thumbs.db", "cat/._1.png", "cat/photo.GIF":
            self.path("set/" + stray).write_text("stray")
        self.path("set/cat/loop").symlink_to(self.path("set"))
        self.save("set/overview.png", X[0])
        self.save("set/layers/layer_01.png", X[0])
        self.path("set/layers/.d2nnc").mkdir()
        data = self.load(self.path("set"))
        self.same(data.sets, X, NAMES)
        self.assertIn("photo.GIF:0: warning", data.said)
        self.assertIn("overview.png:0: warning", data.said)

    def test_given_splits(self):
        layouts = ["{part}/{name}", "archive/seg_{part}/seg_{part}/{name}", "{name}/{part}"]
        for index, layout in enumerate(layouts):
            for i, (x, name) in enumerate(zip(X, NAMES)):
                part = "train" if i < 21 else "Val" if i < 27 else "TEST"
                self.save(f"{index}/{layout.format(part=part, name=name)}/{i}.png", x)
            data = self.load(self.path(str(index)))
            for part, cut in zip(data.sets, [slice(21), slice(21, 27), slice(27, 36)]):
                self.same([part], X[cut], NAMES[cut])

    def test_a_class_may_be_called_train(self):
        names = np.array(["car", "train", "test tube"])[Y]
        for i, (x, name) in enumerate(zip(X, names)):
            self.save(f"set/{name}/{i}.png", x)
        self.same(self.load(self.path("set")).sets, X, names)

    def test_each_unreadable_file_is_named(self):
        for i, (x, name) in enumerate(zip(X, NAMES)):
            self.save(f"set/{name}/{i}.png", x)
        self.path("set/cat/0.png").write_bytes(self.path("set/cat/0.png").read_bytes()[:50])
        self.path("set/cat/empty.png").touch()
        self.path("set/cat/link.png").symlink_to("nowhere")
        self.refused(self.path("set"), "cat/0.png", "cat/empty.png", "cat/link.png")
        self.refused(self.path("set/cat"), "subfolder for each class")

    def test_one_pair_is_a_hologram(self):
        target = sample(1, 6, 10)[0][0]
        beam = self.save("beam.png", np.full((1, 1), 255, "u1"))
        data = self.load(beam, task="image", targets=self.save("logo.png", target))
        for part in data.sets:
            np.testing.assert_array_equal(part.x, [[[255]]])
            np.testing.assert_array_equal(part.target, [target])
        self.refused(beam, "all black", task="image", targets=self.save("dark.png", 0 * target))

    def test_targets_go_by_file_name_or_class(self):
        for i, (x, name) in enumerate(zip(X, NAMES)):
            self.save(f"in/{name}/{i}.png", x)
            self.save(f"each/{i}.PNG", 255 - x)
            self.save(f"class/{name}.png", X[Y[i]])
        for part in self.load(self.path("in"), task="image", targets=self.path("each")).sets:
            np.testing.assert_array_equal(part.target, 255 - part.x)
        for part in self.load(self.path("in"), task="image", targets=self.path("class")).sets:
            np.testing.assert_array_equal(part.target, [X[list(NAMES).index(y)] for y in part.y])
        self.path("each/3.PNG").unlink()
        self.refused(self.path("in"), "cat/3.png", task="image", targets=self.path("each"))

    def test_targets_take_the_sensor_s_pixels(self):
        for i, x in enumerate(X):
            self.save(f"in/{i}.png", x)
        for part in self.load(self.path("in"), task="image", sensor=2).sets:
            means = part.x.reshape(-1, 2, 2, 2, 2).mean(axis=(2, 4))
            np.testing.assert_allclose(part.target, means, atol=0.5)
