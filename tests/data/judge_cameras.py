"""Pictures as cameras save them, and the folders that they come in."""
import gzip
import io
import os
import struct

import numpy as np
import scipy.io
from PIL import Image, ImageOps

from bombs import idx, tiff
from judge import Judge, sample

X, Y = sample()
NAMES = np.array(["ant", "bee", "cat"])[Y]
GREY = sample(1, 21, 37)[0][0]
RGB = np.stack(list(sample(3, 21, 37, seed=2)[0]), -1)
ORIENTATION, PHOTOMETRIC = 274, 262


def packed(values, bits):
    """Each row with its highest bit first, padded to a whole byte."""
    digits = values.reshape(len(values), -1, 1).astype(int) >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(values), -1).astype("u1"), axis=1).tobytes()


def shown(path):
    with Image.open(path) as image:
        return np.array(ImageOps.exif_transpose(image).convert("L"))


class Formats(Judge):
    def one(self, path):
        data = self.load(path, task="image")
        self.assertNotRegex(data.said, r"(?m)^(?!.*: (note|warning): ).+")
        return data.train.x[0].astype(int)

    def save(self, name, picture, **options):
        image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
        image.save(self.path(name), **options)
        return self.path(name)

    def write(self, name, content):
        self.path(name).write_bytes(content)
        return self.path(name)

    def test_what_pillow_writes(self):
        colour = Image.fromarray(RGB)
        cases = [(f"{mode}.{ending}", colour.convert(mode), {})
                 for mode in ("1", "L", "P", "RGB") for ending in ("bmp", "tif")]
        cases += [(f"{name}.TIFF", colour.convert(mode), dict(compression=name))
                  for name, mode in [("tiff_lzw", "RGB"), ("tiff_adobe_deflate", "L"),
                                     ("packbits", "L"), ("group4", "1"), ("jpeg", "RGB")]]
        cases += [("grey.jpg", colour.convert("L"), {}), ("colour.JPEG", colour, {}),
                  ("scans.jpg", colour, dict(progressive=True)),
                  ("misnamed.png", colour, dict(format="JPEG"))]
        for name, image, options in cases:
            with self.subTest(name):
                path = self.save(name, image, **options)
                np.testing.assert_allclose(self.one(path), shown(path), atol=1)

    def test_tiff_samples(self):
        deep = GREY.astype("u2")
        for name, picture in dict(full=deep * 257, twelve=deep * 16 + deep // 16,
                                  ratio=(GREY / 255).astype("f4"), wide=deep.astype("i4")).items():
            for compression in "raw", "tiff_lzw":
                with self.subTest(name + compression):
                    path = self.save("a.tif", picture, compression=compression)
                    np.testing.assert_array_equal(self.one(path), GREY)
        alpha = self.save("alpha.tif", np.dstack([GREY, GREY, GREY, RGB[..., 0]]))
        np.testing.assert_allclose(self.one(alpha), GREY * (RGB[..., 0] / 255), atol=0.501)
        self.refused(self.save("a.tif", np.full((2, 2), np.nan, "f4")), "NaN", task="image")
        self.refused(self.save("a.tif", Image.fromarray(RGB).convert("CMYK")), "RGB", task="image")

    def test_packed_bits_keep_their_scale_though_dim(self):
        for bits in 4, 10, 12, 14:
            with self.subTest(bits):
                counts = GREY.astype(int) * 2**bits // 2048
                path = self.write("a.tif", tiff(37, 21, bits, [packed(counts, bits)]))
                if bits == 12:
                    np.testing.assert_array_equal(Image.open(path), counts)
                np.testing.assert_allclose(self.one(path), counts * 255 / (2**bits - 1), atol=0.5)

    def test_tiff_layouts(self):
        padded = np.pad(GREY, [(0, 11), (0, 11)])
        tiles = [padded[y:y + 16, x:x + 16].tobytes() for y in (0, 16) for x in (0, 16, 32)]
        strips = [GREY[y:y + 4].tobytes() for y in range(0, 21, 4)]
        planes = [RGB[..., c].tobytes() for c in range(3)]
        for content in (tiff(37, 21, 8, tiles, {322: 16, 323: 16}),
                        tiff(37, 21, 8, strips, {278: 4}),
                        tiff(37, 21, 8, planes, {PHOTOMETRIC: 2, 277: 3, 284: 2}),
                        tiff(37, 21, 8, [GREY.tobytes()], {PHOTOMETRIC: 0}),
                        tiff(37, 21, 8, [GREY.tobytes()], {65000: 7})):
            path = self.write("a.tif", content)
            np.testing.assert_allclose(self.one(path), shown(path), atol=1)
        big = tiff(37, 21, 16, [(GREY.astype("u2") * 256).astype(">u2").tobytes()], order=">")
        np.testing.assert_allclose(self.one(self.write("a.tif", big)), GREY, atol=1)
        negative = tiff(37, 21, 16, [(GREY.astype("<u2") * 4).tobytes()], {PHOTOMETRIC: 0})
        np.testing.assert_allclose(self.one(self.write("a.tif", negative)), 255 - GREY, atol=1)

    def test_orientation(self):
        for turn in range(1, 9):
            exif = Image.Exif()
            exif[ORIENTATION] = turn
            exif.endian = "<>"[turn % 2]
            stored = Image.fromarray(GREY)
            stored.info["exif"] = exif.tobytes()
            with self.subTest(turn):
                path = self.save("a.jpg", GREY, exif=exif.tobytes())
                np.testing.assert_allclose(self.one(path), shown(path), atol=1)
                path = self.save("a.png", GREY, exif=exif.tobytes())
                np.testing.assert_array_equal(self.one(path), shown(path))
                path = self.write("a.tif", tiff(37, 21, 8, [GREY.tobytes()], {ORIENTATION: turn}))
                np.testing.assert_array_equal(self.one(path), ImageOps.exif_transpose(stored))

    def test_damage_is_one_error_and_nothing_else(self):
        for name, options in [("TIFF", {}), ("TIFF", dict(compression="tiff_lzw")), ("JPEG", {}),
                              ("BMP", {})]:
            file = io.BytesIO()
            Image.fromarray(RGB).save(file, name, **options)
            whole = file.getvalue()
            for length in 5, 30, len(whole) // 2, len(whole) - 200:
                with self.subTest(f"{name} {length}"):
                    run = self.dump(self.write("a." + name, whole[:length]), dict(task="image"))
                    self.assertEqual(run.returncode, 1)
                    self.assertRegex(run.stderr, rf"\A.*a.{name}:0: error: cannot read .*\n\Z")

    def test_a_bitmap_s_palette_is_followed(self):
        image = Image.fromarray(GREY % 7, "P")
        image.putpalette([200 - 30 * (i // 3) for i in range(21)])
        path = self.save("a.bmp", image)
        np.testing.assert_array_equal(self.one(path), 200 - 30 * (GREY % 7))
        content = bytearray(path.read_bytes())
        offset = struct.unpack_from("<I", content, 10)[0]
        short = content[:54 + 4 * 6] + content[offset:]
        struct.pack_into("<I", short, 10, 54 + 4 * 6)
        self.refused(self.write("a.bmp", short), "outside its palette", task="image")


class Folders(Judge):
    def fill(self, folder, pictures, ending=lambda i: "png"):
        for i, (x, name) in enumerate(zip(pictures, NAMES)):
            Image.fromarray(x).save(self.path(f"{folder}/{name}/{i}.{ending(i)}"))
        return self.path(folder)

    def test_depth_is_the_whole_set_s(self):
        dim = X.copy()
        dim[:33] //= 40
        dim[-1, 1, 1] = 255
        for bits in 8, 10, 12, 14, 16:
            counts = np.round(dim * ((2**bits - 1) / 255)).astype("u2")
            with self.subTest(bits):
                folder = self.fill(str(bits), counts, lambda i: ["png", "tif"][i % 2])
                self.same(self.load(folder).sets, dim, NAMES)
                np.savez(self.path("a.npz"), x=counts, y=NAMES)
                self.same(self.load(self.path("a.npz")).sets, dim, NAMES)

    def test_formats_and_depths_mix(self):
        forms = [X, X, X.astype("u2") * 257, (X / 255).astype("f4")]
        folder = self.fill("set", [forms[i % 4][i] for i in range(36)],
                           lambda i: ["bmp", "png", "tif", "tif"][i % 4])
        self.same(self.load(folder).sets, X, NAMES)

    def test_no_class_is_dropped(self):
        folder = self.fill("a", X, lambda i: "jpg" if NAMES[i] == "bee" else "png")
        self.assertEqual(self.load(folder).classes, ["ant", "bee", "cat"])
        self.path("a/dog/1.unknown").touch()
        self.assertIn('"dog" has no pictures', self.load(folder).said)
        folder = self.fill("b", X, lambda i: "gif" if NAMES[i] == "bee" else "png")
        self.refused(folder, 'class "bee"', "1.gif")
        self.fill("c/train", X)
        self.fill("c/test", X, lambda i: "pgm" if NAMES[i] == "cat" else "png")
        self.refused(self.path("c"), 'class "cat"')

    def test_a_matrix_for_each_picture(self):
        for i, (x, name) in enumerate(zip(X, NAMES)):
            if i % 2:
                np.save(self.path(f"set/{name}/{i}.npy"), x)
            else:
                scipy.io.savemat(self.path(f"set/{name}/{i}.mat"), dict(frame=x / 255))
        self.same(self.load(self.path("set")).sets, X, NAMES)

    def test_a_picture_that_was_converted_counts_once(self):
        self.fill("set", X, lambda i: "jpg")
        self.same(self.load(self.fill("set", X)).sets, X, NAMES)

    def stack(self, name, pictures):
        first, *rest = map(Image.fromarray, pictures)
        first.save(self.path(name), save_all=True, append_images=rest)
        return self.path(name)

    def test_each_page_is_a_picture(self):
        for name in set(NAMES):
            self.stack(f"set/{name}/all.tif", X[NAMES == name])
        self.same(self.load(self.path("set")).sets, X, NAMES)
        inputs, targets = self.stack("in.tif", X), self.stack("out.tif", 255 - X)
        for part in self.load(inputs, task="image", targets=targets).sets:
            np.testing.assert_array_equal(part.target, 255 - part.x)
        self.refused(inputs, "5 pages", task="image", targets=self.stack("few.tif", X[:5]))
        inputs.write_bytes(inputs.read_bytes()[:1000])
        self.refused(inputs, "cannot read this TIFF", task="image")

    def test_lost_colour_is_named_where_it_matters(self):
        by_class = X[..., None] * np.eye(3, dtype="u1")[Y][:, None, None]
        np.savez(self.path("a.npz"), x=by_class.transpose(0, 3, 1, 2).repeat(2, 3), y=Y)
        for source in self.path("a.npz"), self.fill("a", by_class):
            self.assertIn("warning: the classes differ in colour", self.load(source).said)
        laser = self.load(self.fill("b", X[..., None] * np.array([1, 0, 0], "u1"))).said
        self.assertIn("note: the colour pictures", laser)
        self.assertNotIn("warning", laser)
        self.assertNotIn("colour", self.load(self.fill("c", np.stack([X] * 3, -1))).said)

    def download(self, folder, prefix=""):
        for part, cut in ("train", slice(24)), ("test" if prefix else "t10k", slice(24, 36)):
            for kind, array in ("images-idx3", X[cut]), ("labels-idx1", Y[cut].astype("u1")):
                content = idx(*array.shape) + array.tobytes()
                name = f"root/{folder}/raw/{prefix}{part}-{kind}-ubyte"
                self.path(name).write_bytes(content)
                self.path(name + ".gz").write_bytes(gzip.compress(content))

    def test_what_torchvision_leaves(self):
        self.download("MNIST")
        for path in "root", "root/MNIST", "root/MNIST/raw":
            self.same([self.load(self.path(path)).test], X[24:], Y[24:])
        self.download("FashionMNIST")
        self.download("EMNIST", "emnist-balanced-")
        self.download("EMNIST", "emnist-letters-")
        self.refused(self.path("root"), "EMNIST/raw", "FashionMNIST/raw")
        self.refused(self.path("root/EMNIST"), "emnist-balanced")
        self.addCleanup(os.environ.pop, "D2NNC_DATA")
        for root in "root/MNIST/raw", "root/MNIST", "root":
            os.environ["D2NNC_DATA"] = str(self.path(root))
            self.same([self.load("name:mnist").test], X[24:], Y[24:])
        garments = np.array(["T-shirt/top", "Trouser", "Pullover"])[Y]
        self.same([self.load("name:fashion-mnist").test], X[24:], garments[24:])
        self.same([self.load("name:emnist-balanced").test], X[24:].transpose(0, 2, 1), Y[24:])
