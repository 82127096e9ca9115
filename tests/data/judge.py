"""What the judges share: a scratch folder, a small data set, and loading through dump.c."""
import os
import pathlib
import subprocess
import tempfile
import types
import unittest

import numpy as np

SHARED = pathlib.Path(os.environ["SOURCE"], "..", "shared")
SETS = ("train", "validation", "test")


def sample(count=36, rows=4, columns=4, seed=1):
    """Pictures with no symmetry and, as in MNIST, black corners; and three classes in turn."""
    x = np.random.default_rng(seed).integers(0, 256, (count, rows, columns), dtype=np.uint8)
    x[:, 0, 0] = x[:, -1, -1] = 0
    x[0, 0, 1] = 255
    return x, np.arange(count) % 3


class Judge(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.work = pathlib.Path(folder.name)

    def path(self, name):
        (self.work / name).parent.mkdir(parents=True, exist_ok=True)
        return self.work / name

    def dump(self, source, options, **settings):
        words = [f"{key.replace('_', '-')}={value}" for key, value in options.items()]
        return subprocess.run([os.environ["DUMP"], str(source), f"out={self.work}/.", *words],
                              capture_output=True, encoding="utf-8", errors="replace", **settings)

    def load(self, source, **options):
        run = self.dump(source, options)
        self.assertEqual(run.returncode, 0, run.stderr)
        lines = run.stdout.splitlines()
        data = types.SimpleNamespace(classes=lines[4:], said=run.stderr, fingerprints=lines[3])
        for name, line in zip(SETS, lines):
            count, rows, columns, *target = map(int, line.split()[1:])
            stem = f"{self.work}/.{name}"
            part = types.SimpleNamespace(
                x=np.fromfile(stem + ".grey", np.uint8).reshape(count, rows, columns),
                y=[data.classes[label] for label in np.fromfile(stem + ".label", np.uint16)])
            part.value = None
            if os.path.exists(stem + ".value"):
                part.value = np.fromfile(stem + ".value", np.float32).reshape(part.x.shape)
                os.remove(stem + ".value")
            if target[0]:
                part.target = np.fromfile(stem + ".target", np.uint8).reshape(count, *target)
            setattr(data, name, part)
        data.sets = [getattr(data, name) for name in SETS]
        return data

    def refused(self, source, *words, **options):
        run = self.dump(source, options)
        self.assertEqual(run.returncode, 1, run.stderr)
        for word in words:
            self.assertIn(word, run.stderr)

    def same(self, sets, x, y):
        """The sets hold each picture once, with its label, in any order."""
        got = [(label, p.shape, p.tobytes()) for s in sets for p, label in zip(s.x, s.y)]
        self.assertTrue(sorted(got) == sorted((str(b), a.shape, a.tobytes()) for a, b in zip(x, y)))
