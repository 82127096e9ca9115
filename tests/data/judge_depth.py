"""Sources of more than 8 bits keep their precision, and those of 8 take no more memory."""
import numpy as np
from PIL import Image
from scipy.io import savemat

from judge import Judge, sample

GREYS, LABELS = sample(rows=4, columns=4)
COUNTS = np.random.default_rng(3).integers(0, 65536, GREYS.shape, dtype=np.uint16)
VALUES = COUNTS / 65535


class Depth(Judge):
    def holds(self, source, values, **options):
        """Each picture is in one set, with its label, and its greys are a picture of it."""
        data = self.load(source, **options)
        got = np.concatenate([part.value for part in data.sets])
        order = [abs(values - picture).max(axis=(1, 2)).argmin() for picture in got]
        self.assertEqual(sorted(order), list(range(len(values))))
        np.testing.assert_allclose(got, values[order], atol=2e-7)
        self.assertEqual(sum((part.y for part in data.sets), []), list(map(str, LABELS[order])))
        np.testing.assert_allclose(np.concatenate([part.x for part in data.sets]), 255 * got,
                                   atol=1.5)
        return data

    def arrays(self, x):
        np.savez(self.path("data.npz"), x=x, y=LABELS)
        return self.path("data.npz")

    def table(self, x):
        names = ",".join(["label"] + [f"pixel{i}" for i in range(16)])
        np.savetxt(self.path("data.csv"), np.column_stack([LABELS, x.reshape(-1, 16)]),
                   "%.9g", ",", header=names, comments="")
        return self.path("data.csv")

    def folder(self, x, ending):
        for i, (picture, label) in enumerate(zip(x, LABELS)):
            Image.fromarray(picture).save(self.path(f"{ending}/{label}/{i:02}.{ending}"))
        return self.path(ending)

    def test_arrays_and_tables(self):
        for x in (COUNTS, VALUES, np.asfortranarray(255 * VALUES, np.float32)):
            self.holds(self.arrays(x), VALUES)
            self.holds(self.table(x), VALUES)
        self.holds(self.arrays(COUNTS >> 4), (COUNTS >> 4) / 4095)
        savemat(self.path("data.mat"), {"x": np.moveaxis(COUNTS, 0, 2), "y": LABELS})
        self.holds(self.path("data.mat"), VALUES)

    def test_idx(self):
        for name, code, array in (("images-idx3", 13, VALUES.astype(">f4")),
                                  ("labels-idx1", 8, LABELS.astype("u1"))):
            self.path(f"idx/train-{name}-ubyte").write_bytes(
                bytes([0, 0, code, array.ndim]) + np.array(array.shape, ">u4").tobytes() +
                array.tobytes())
        self.holds(self.path("idx"), VALUES)

    def test_pictures(self):
        self.holds(self.folder(COUNTS, "png"), VALUES)
        self.holds(self.folder(VALUES.astype(np.float32), "tif"), VALUES)

    def test_one_deep_picture_among_others(self):
        self.holds(self.folder([*GREYS[:-1], COUNTS[-1]], "png"),
                   np.concatenate([GREYS[:-1] / 255, VALUES[-1:]]))

    def test_colour(self):
        planes = np.stack([VALUES, VALUES[::-1], VALUES ** 2, VALUES[:, ::-1]], 3)
        self.holds(self.arrays(planes), planes[..., :3] @ [0.299, 0.587, 0.114] * planes[..., 3])

    def test_turned_inverted_and_reduced(self):
        self.holds(self.arrays(COUNTS[:, :3]), 1 - VALUES[:, :3].transpose(0, 2, 1), transpose=1,
                   invert=1)
        wide = np.random.default_rng(4).uniform(0, 1, (len(LABELS), 6, 512))
        self.holds(self.arrays(wide), wide.reshape(-1, 3, 2, 256, 2).mean(axis=(2, 4)))

    def test_one_count_changes_the_fingerprint(self):
        counts = 257 * GREYS.astype(np.uint16)
        before = self.load(self.arrays(counts))
        counts[:, 0, 0] += 1
        after = self.load(self.arrays(counts))
        np.testing.assert_array_equal(before.train.x, after.train.x)
        self.assertEqual(len({*before.fingerprints.split(), *after.fingerprints.split()}), 4)

    def test_eight_bits_stay_eight_however_they_are_stored(self):
        prints = set()
        for x in (GREYS, GREYS.astype(np.int64), GREYS / 255, np.float32(GREYS) / 255):
            for source in (self.arrays(x), self.table(x)):
                data = self.load(source)
                self.assertIsNone(data.train.value)
                prints.add(data.fingerprints)
        self.assertEqual(len(prints), 1)
        self.assertIsNone(self.load(self.folder(GREYS, "png")).train.value)
