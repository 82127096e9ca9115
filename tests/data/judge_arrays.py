"""IDX and NumPy data sets."""
import gzip
import os
import zipfile

import numpy as np

from judge import SHARED, Judge, sample


def read_idx(path):
    data = gzip.open(path).read()
    shape = np.frombuffer(data, ">u4", data[3], 4)
    return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape)


class Idx(Judge):
    def test_sample_is_cut_from_fashion_mnist(self):
        whole = "/usr/share/datasets/fashion-mnist/t10k-"
        if not os.path.exists(whole + "images-idx3-ubyte.gz"):
            self.skipTest("needs dataset-fashion-mnist")
        x, y = read_idx(whole + "images-idx3-ubyte.gz"), read_idx(whole + "labels-idx1-ubyte.gz")
        data = self.load(os.environ["SOURCE"] + "/datasets/fashion-sample")
        for label in range(10):
            np.testing.assert_array_equal(data.test.x[label::10], x[y == label][:60])

    def test_emnist_is_turned_upright_and_named(self):
        folder = SHARED / "data/emnist47"
        if not folder.is_dir():
            self.skipTest(f"needs {folder}")
        x = read_idx(folder / "emnist-balanced-test-images-idx3-ubyte.gz")
        y = read_idx(folder / "emnist-balanced-test-labels-idx1-ubyte.gz")
        data = self.load(folder)
        names = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabdefghnqrt"
        self.assertEqual(data.classes, list(names))
        self.same([data.test], x.transpose(0, 2, 1), [names[label] for label in y])
        tee = data.test.x[np.array(data.test.y) == "T"].mean(axis=0)
        self.assertGreater(tee[:9].sum(), 2 * tee[-9:].sum())


class Numpy(Judge):
    def npz(self, *unnamed, **arrays):
        np.savez(self.path("data.npz"), *unnamed, **arrays)
        return self.path("data.npz")

    def test_keras_keeps_its_split_and_order(self):
        x, y = sample(48, 3, 5)
        for save in np.savez, np.savez_compressed:
            save(self.path("k.npz"), x_test=x[36:], x_train=x[:36], y_train=y[:36], y_test=y[36:])
            data = self.load(self.path("k.npz"))
            np.testing.assert_array_equal(np.concatenate([s.x for s in data.sets]), x)
            self.assertEqual([len(s.y) for s in data.sets], [33, 3, 12])
            self.same(data.sets, x, y)

    def test_any_type_order_and_shape_of_pictures(self):
        x, y = sample()
        forms = [x / 255, (x / 255).astype("f2"), x.astype(">f4"), x.astype("i8"),
                 x.astype("u2") * 257, np.asfortranarray(x), np.asfortranarray(x / 255),
                 x.reshape(36, 16), x[..., None], np.stack([x] * 3, -1)]
        for index, form in enumerate(forms):
            with self.subTest(index):
                self.same(self.load(self.npz(x=form, y=y)).sets, x, y)
        self.same(self.load(self.npz(x=x > 99, y=y)).sets, (x > 99).astype("u1") * 255, y)
        x, y = sample(36, 5, 6)
        self.same(self.load(self.npz(x=x[:, None], y=y)).sets, x, y)

    def test_any_labels(self):
        x, y = sample()
        words = np.array(["猫", "dog", "Éléphant"])[y]
        for labels, meant in [(y + 1, y + 1), (y * 50 - 7, y * 50 - 7), (y * 1.0, y),
                              (y[:, None], y), (np.eye(4)[y], y), (y.astype("S3"), y),
                              (words, words)]:
            with self.subTest(labels[:3]):
                self.same(self.load(self.npz(images=x, labels=labels)).sets, x, meant)
        self.same(self.load(self.npz(x=x, y=y, class_names=words[:3])).sets, x, words)

    def test_any_names(self):
        x, y = sample()
        for arrays in [dict(data=x, target=y, target_names=np.array(["0", "1", "2"])),
                       dict(scans=x, kind=y, version=2), dict(X=x, Y=y, image_ids=np.arange(36))]:
            with self.subTest(list(arrays)):
                self.same(self.load(self.npz(**arrays)).sets, x, y)
        for order in (x[:24], y[:24], x[24:], y[24:]), (x[:24], x[24:], y[:24], y[24:]):
            self.same([self.load(self.npz(*order)).test], x[24:], y[24:])
        path = self.npz(trainX=x[:24], trainY=y[:24], xtest=x[24:], ytest=y[24:])
        self.same([self.load(path).test], x[24:], y[24:])

    def test_folder_of_files(self):
        x, y = sample()
        np.save(self.path("a/images.npy"), x)
        np.save(self.path("a/labels.npy"), y)
        self.same(self.load(self.path("a")).sets, x, y)
        np.savez(self.path("b/train.npz"), x=x[12:], y=y[12:])
        np.savez(self.path("b/test.npz"), x=x[:12], y=y[:12])
        self.same([self.load(self.path("b")).test], x[:12], y[:12])

    def test_64_bit_archive(self):
        x, y = sample()
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", zipfile.ZIP64_LIMIT)
        zipfile.ZIP64_LIMIT = 10
        path = self.npz(x=x, y=y)
        self.assertIn(b"PK\6\6", path.read_bytes())
        self.same(self.load(path).sets, x, y)

    def test_what_is_ambiguous_or_damaged_is_refused(self):
        x, y = sample()
        self.refused(self.npz(x=x, y=y.astype(object)), "y.npy", "pickled")
        self.refused(self.npz(x=x / 128 - 1, y=y), "black and white")
        self.refused(self.npz(x=x, y=y[1:]), "do not go with 36")
        self.refused(self.npz(x=x, y=y + 0.5), "not a whole number")
        self.refused(self.npz(x=x), "cannot find training labels", "x.npy (36, 4, 4)")
        self.refused(self.npz(red=x, green=x, y=y), "could be the pictures")
        self.refused(self.npz(x=x, a=y, b=y), "could be the labels")
        path = self.npz(x=x, y=y)
        whole = path.read_bytes()
        path.write_bytes(whole[:300] + bytes([whole[300] ^ 1]) + whole[301:])
        self.refused(path, "x.npy", "damaged")
        path.write_bytes(whole[:-40])
        self.refused(path, "truncated")

    def test_targets_follow_their_inputs_through_the_split(self):
        x, _ = sample()
        path = self.npz(x=x, y=255 - x[:, :2])
        for part in self.load(path, task="image", targets=path).sets:
            np.testing.assert_array_equal(part.target, 255 - part.x[:, :2])
        self.assertIn("has target pictures", self.load(path, task="image").said)
        np.save(self.path("few.npy"), x[:5])
        self.refused(path, "36 training inputs, but 5", task="image", targets=self.path("few.npy"))

    def test_a_matrix_is_one_picture(self):
        x, _ = sample(2, 4, 6)
        np.save(self.path("in.npy"), x[0])
        np.save(self.path("out.npy"), np.asfortranarray(x[1] / 255))
        data = self.load(self.path("in.npy"), task="image", targets=self.path("out.npy"))
        np.testing.assert_array_equal([data.train.x[0], data.train.target[0]], x)
        np.save(self.path("in.npy"), x[0].T)
        self.refused(self.path("in.npy"), "may be one picture", task="image")
