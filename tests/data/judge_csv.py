"""Tables with a picture in each row."""
import gzip
import unicodedata

import numpy as np

from judge import Judge, sample

X, Y = sample()
PIXELS = [f"pixel{i}" for i in range(16)]
FIRST = [[y, *x.flat] for x, y in zip(X, Y)]
LAST = [[*x.flat, y] for x, y in zip(X, Y)]
KAGGLE = [["label", *PIXELS], *FIRST]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


class Csv(Judge):
    def csv(self, content, name="data.csv"):
        self.path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.path(name)

    def test_as_people_save_it(self):
        shuffled = np.random.default_rng(1).permutation(17)
        shares = [[y, *(f"{v / 255:.4f}".replace(".", ",") for v in x.flat)] for x, y in zip(X, Y)]
        indexed = [[i, *row] for i, row in enumerate(LAST)]
        forms = {
            "kaggle": text(KAGGLE),
            "no header": text(FIRST),
            "label last": text(LAST),
            "excel": text(KAGGLE, ";", "\r\n").encode("utf-8-sig"),
            "unicode text": text(KAGGLE, "\t", "\r\n").encode("utf-16"),
            "gzipped": gzip.compress(text(KAGGLE).encode()),
            "decimal commas": text(shares, ";"),
            "savetxt": "# " + text(KAGGLE[:1] + [[f"{v:.6e}" for v in r] for r in FIRST], " "),
            "pandas": text([["", *range(16), "Class"], *indexed]),
            "numbered header": text([range(17), *FIRST]),
            "R": text([[f'"V{i + 1}"' for i in range(17)], *indexed]),
            "shuffled columns": text([[row[i] for i in shuffled] for row in KAGGLE]),
            "other label name": text([["id", *PIXELS, "Tier"], *indexed]),
            "title and footer": "My digits, 2024\n\n" + text(KAGGLE) + ",,,\nExported by me\n",
            "joined files": text(KAGGLE[:9] + KAGGLE[:1] + KAGGLE[9:]),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.same(self.load(self.csv(content)).sets, X, Y)

    def test_words_as_labels(self):
        words = np.array(["cat, tabby", "犬", "=1+1"])[Y]
        rows = [[*x.flat, f'"{word}"'] for x, word in zip(X, words)]
        self.same(self.load(self.csv(text(rows))).sets, X, words)

    def test_accents_are_one_with_their_letters(self):
        words = np.array(["".join(map(chr, range(0xC0, 0x100))), "b", "c"])[Y]
        rows = [[unicodedata.normalize("NFD" if i % 2 else "NFC", words[i]), *x.flat]
                for i, x in enumerate(X)]
        self.same(self.load(self.csv(text(rows))).sets, X, words)

    def test_header_gives_the_shape(self):
        header = ["label"] + [f"{row + 1}x{column + 1}" for row in range(2) for column in range(8)]
        self.same(self.load(self.csv(text([header, *FIRST]))).sets, X.reshape(36, 2, 8), Y)

    def test_given_splits(self):
        self.csv(text(KAGGLE[:25]), "set/mnist_train.csv")
        self.csv(text(KAGGLE[:1] + KAGGLE[25:]), "set/mnist_test.csv")
        self.csv("ImageId,Label\n1,0\n", "set/sample_submission.csv")
        self.same([self.load(self.path("set")).test], X[24:], Y[24:])
        self.csv(text(row[1:] for row in KAGGLE), "set/mnist_test.csv")
        data = self.load(self.path("set"))
        self.assertIn("has no labels", data.said)
        self.same(data.sets, X[:24], Y[:24])
        split = ["Usage"] + ["Training"] * 24 + ["PublicTest"] * 12
        rows = [[*row, part] for row, part in zip(KAGGLE, split)]
        self.same([self.load(self.csv(text(rows))).test], X[24:], Y[24:])

    def test_faults_name_their_line(self):
        def altered(line, column, value):
            rows = [list(row) for row in KAGGLE]
            rows[line - 1][column] = value
            return self.csv(text(rows))
        self.refused(altered(2, 3, "NA"), "data.csv:2:", 'column 4 holds "NA"')
        self.refused(altered(9, 3, ""), "data.csv:9:", "column 4")
        self.refused(altered(9, 0, "NaN"), "data.csv:9:", "label is missing")
        self.refused(altered(9, 0, ""), "data.csv:9:", "label is missing")
        self.refused(altered(9, 0, "#DIV/0!"), "data.csv:9:", "no other training picture")
        self.refused(self.csv(text(LAST)[1:]), "data.csv:1:", "column 1 is empty")
        self.refused(altered(1, 3, "pixel1"), "data.csv:1:", "same pixel")
        self.refused(altered(9, 3, -40), "black and white")
        self.refused(self.csv(text(KAGGLE) + "2,0"), "data.csv:38:", "cut short")
        self.refused(self.csv(text(row[:-2] for row in FIRST)), "do not make a square")
        self.refused(self.csv(text(KAGGLE[:1])), "no row")
        self.refused(self.csv(text(row[1:] for row in FIRST)), "no labels")
        both = [[*row[:-1], i // 12] for i, row in enumerate(FIRST)]
        self.refused(self.csv(text(both)), "either the first column or the last")
