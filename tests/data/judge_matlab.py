"""MATLAB files: versions 4 and 5 by SciPy, and 7.3 by h5py."""
import functools

import h5py
import numpy as np
import scipy.io

from judge import Judge, sample

X, Y = sample(36, 5, 7)
STACKED = X.transpose(1, 2, 0)
WORDS = np.array(["猫", "dog", "Éléphant"])


def put_hdf5(group, name, value, padding):
    """MATLAB's axes are HDF5's, reversed. It pads the class otherwise than h5py does."""
    if isinstance(value, dict):
        item, kind = group.create_group(name), "struct"
        for field, inner in value.items():
            put_hdf5(item, field, inner, h5py.h5t.STR_NULLTERM)
        fields = np.empty(len(value), h5py.vlen_dtype(np.dtype("S1")))
        for i, field in enumerate(value):
            fields[i] = np.array(list(field), "S1")
        item.attrs["MATLAB_fields"] = fields
    else:
        value = np.atleast_2d(value)
        item = group.create_dataset(name, data=value.T, compression="gzip")
        kind = dict(float64="double", float32="single").get(value.dtype.name, value.dtype.name)
    text = h5py.h5t.C_S1.copy()
    text.set_size(len(kind))
    text.set_strpad(h5py.h5t.STR_NULLTERM if kind == "struct" else padding)
    label = h5py.h5a.create(item.id, b"MATLAB_class", text, h5py.h5s.create(h5py.h5s.SCALAR))
    label.write(np.array(kind, "S"), text)


def save_hdf5(path, variables, padding=h5py.h5t.STR_NULLTERM):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put_hdf5(file, name, value, padding)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\0\2IM")


SAVERS = dict(plain=scipy.io.savemat, hdf5=save_hdf5,
              h5py=functools.partial(save_hdf5, padding=h5py.h5t.STR_NULLPAD),
              packed=functools.partial(scipy.io.savemat, do_compression=True))


class Matlab(Judge):
    def mat(self, saver=scipy.io.savemat, **variables):
        saver(self.path("data.mat"), variables)
        return self.path("data.mat")

    def test_either_end_and_any_labels(self):
        hot = np.eye(4)[Y]
        cases = [(dict(x=X, y=Y), Y), (dict(x=STACKED, y=Y[:, None] + 1.0), Y + 1),
                 (dict(XTrain=STACKED[:, :, None] / 255, YTrain=hot.T), Y),
                 (dict(scans=STACKED.astype("u2") * 257, kind=hot, gain=2.5), Y),
                 (dict(X=np.stack([STACKED] * 3, 2), y=Y), Y),
                 (dict(images=np.stack([X] * 3, -1).astype("f4"), labels=Y), Y),
                 (dict(data=dict(images=STACKED, labels=Y)), Y)]
        for name, saver in SAVERS.items():
            for index, (variables, labels) in enumerate(cases):
                with self.subTest(f"{name} {index}"):
                    self.same(self.load(self.mat(saver, **variables)).sets, X, labels)

    def test_a_given_split(self):
        train, test = dict(images=STACKED[..., :24], labels=Y[:24]), dict(x=X[24:], y=Y[24:])
        for saver in SAVERS.values():
            path = self.mat(saver, dataset=dict(train=train, test=test))
            self.same([self.load(path).test], X[24:], Y[24:])
            saver(self.path("both/train_5x7.mat"), train)
            saver(self.path("both/test_5x7.mat"), test)
            self.same([self.load(self.path("both")).test], X[24:], Y[24:])

    def test_words(self):
        for saver in SAVERS["plain"], SAVERS["packed"]:
            for words in WORDS, WORDS.astype(object):
                self.same(self.load(self.mat(saver, x=STACKED, y=words[Y])).sets, X, WORDS[Y])
                path = self.mat(saver, x=STACKED, y=Y + 1, class_names=words)
                self.same(self.load(path).sets, X, WORDS[Y])

    def test_flattened_pictures_go_by_columns_and_say_so(self):
        x = X[:, :, :5]
        flat = x.reshape(36, 25, order="F") / 255
        old = functools.partial(scipy.io.savemat, format="4")
        for saver, pictures in (old, flat), (save_hdf5, flat.T):
            data = self.load(self.mat(saver, x=pictures, y=np.eye(4)[Y]))
            self.same(data.sets, x, Y)
            self.assertIn("column by column", data.said)
        data = self.load(self.mat(x=x.reshape(36, 25), y=Y), transpose=1)
        self.same(data.sets, x, Y)
        self.assertNotIn("warning", data.said)

    def test_an_imager_s_inputs_and_target(self):
        scipy.io.savemat(self.path("logo.mat"), dict(logo=X[0], scale=2))
        data = self.load(self.mat(beams=STACKED[:, :5]), task="image",
                         targets=self.path("logo.mat"))
        self.same(data.sets, X[:, :, :5], ["picture"] * 36)
        np.testing.assert_array_equal(data.test.target[0], X[0])

    def test_what_is_ambiguous_is_refused(self):
        self.refused(self.mat(x=sample(36, 36, 36)[0], y=Y), "first axis or its last")
        self.refused(self.mat(x=X), "first axis or its last", task="image")
        self.refused(self.mat(x=X * 1j, y=Y), "real numbers")
        self.refused(self.mat(x=X[:, :, :5], y=Y[1:]), "do not go with 36")

    def test_damage_is_one_error_and_nothing_else(self):
        for name, saver in SAVERS.items():
            path = self.mat(saver, y=Y, x=X)
            whole = path.read_bytes()
            damaged = [whole[:length] for length in (0, 100, 150, 600, len(whole) - 20)]
            if name == "packed":
                damaged.append(whole[:700] + bytes([whole[700] ^ 1]) + whole[701:])
            for index, content in enumerate(damaged):
                with self.subTest(f"{name} {index}"):
                    path.write_bytes(content)
                    run = self.dump(path, {})
                    self.assertEqual(run.returncode, 1)
                    self.assertRegex(run.stderr, r"\A.*data.mat:0: error: cannot read .*\n\Z")
