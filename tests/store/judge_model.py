"""model.d2nn as NumPy sees it, and what d2nnc makes of one that Python has packed again."""
import io
import json
import os
import pathlib
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import zipfile

import numpy

STORE = pathlib.Path(__file__).resolve().parent
FIXTURES = ["layers", "binary", "greyscale", "slm", "ideal", "hybrid", "stacks", "no_layers"]


def format1_models(path):
    """The arrays of each pass, by their names in format 2."""
    data = io.BytesIO(path.read_bytes()[12:-4])

    def take(layout):
        return struct.unpack("<" + layout, section.read(struct.calcsize("<" + layout)))

    def array(kind, *shape):
        size = numpy.dtype(kind).itemsize * int(numpy.prod(shape))
        return numpy.frombuffer(section.read(size), kind).reshape(shape)

    arrays = {}
    while head := data.read(12):
        section = io.BytesIO(data.read(struct.unpack("<Q", head[4:])[0]))
        name = {b"TRAI": "train", b"QUAN": "quantize", b"HARD": "harden"}.get(head[:4])
        if not name:
            continue
        arrays[name + "/curve"] = array("<f8", take("3Q12dI")[-1], 3)
        for _ in range(take("Q")[0]):
            section.read(take("Q")[0])
        stacks, layers, channels, columns, rows, *has, head_values = take("9IQ")
        shape, masks = (stacks, layers, rows, columns), {}
        for kind, item, present in zip(["phase", "amplitude", "bias"], ["<f4", "<f4", "<c8"], has):
            if present:
                masks[kind] = array(item, *shape)
        arrays[name + "/head"] = array("<f4", head_values)
        arrays[name + "/channel_weights"] = array("<f4", channels)
        if has[3]:
            masks["level"] = array("<u2", *shape)
        for kind, mask in masks.items():
            for layer in range(layers):
                arrays[f"{name}/layer_{layer + 1:02}_{kind}"] = mask[0 if stacks == 1 else
                                                                     slice(None), layer]
    return {name: array for name, array in arrays.items() if array.size}


def saved(array):
    file = io.BytesIO()
    numpy.save(file, array)
    return file.getvalue()


class Model(unittest.TestCase):
    def setUp(self):
        work = tempfile.TemporaryDirectory()
        self.addCleanup(work.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        shutil.copytree(STORE / "format1", work.name, dirs_exist_ok=True)
        shutil.copytree(STORE / "format2/train", work.name + "/train")
        subprocess.run(["chmod", "-R", "u+w", work.name], check=True)
        os.chdir(work.name)

    def d2nnc(self, *arguments, status=0):
        done = subprocess.run([os.environ["D2NNC"], *arguments, "-j1"], capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_format_1_becomes_format_2_with_every_array(self):
        for folder in FIXTURES:
            with self.subTest(folder):
                wanted = format1_models(pathlib.Path(folder, "model.d2nn"))
                if "scored again" in self.d2nnc("verify", folder).stderr:
                    wanted = {name: wanted[name] for name in wanted if "curve" not in name}
                with numpy.load(folder + "/model.d2nn") as model:
                    found = {name: model[name] for name in model
                             if re.match("train|quantize|harden", name)}
                self.assertEqual(found.keys(), wanted.keys())
                for name, array in wanted.items():
                    self.assertEqual(found[name].dtype, array.dtype)
                    self.assertEqual(found[name].shape, array.shape)
                    self.assertEqual(found[name].tobytes(), array.tobytes())

    def test_each_folder_runs(self):
        for folder in FIXTURES + ["train"]:
            with self.subTest(folder):
                result = json.loads(self.d2nnc("run", folder, "bar.png", "--json").stdout)
                self.assertTrue(result["from_files"])
                self.assertGreater(max(result["pictures"][0]["signals"]), 0)

    def test_unequal_layers_have_arrays_of_their_own(self):
        verified = json.loads(self.d2nnc("verify", "train", "--json").stdout)
        self.assertEqual(verified["altered_files"], [])
        for path in (STORE / "format2/train/model.d2nn", "train/model.d2nn"):
            with numpy.load(path) as model:
                final = json.loads(model["model.json"])["final"]
                for layer, shape in (("layer_01", (10, 12)), ("layer_02", (6, 8))):
                    mask = (model[f"{final}/{layer}_amplitude"] *
                            numpy.exp(1j * model[f"{final}/{layer}_phase"]))
                    self.assertEqual(mask.shape, shape)
                    numpy.testing.assert_allclose(mask, numpy.load(f"train/{layer}.npy"), atol=1e-6)

    def test_the_lines_in_the_manual_give_the_masks_that_are_exported(self):
        manual = (STORE.parent.parent / "docs/outputs.md").read_text()
        lines = manual.split("## model.d2nn")[1].split("```python")[1].split("```")[0]
        shutil.rmtree("layers")
        self.d2nnc("stacks/resolved.xml", "-o", "layers", "--stop-after", "emit")
        names = {"numpy": numpy, "json": json}
        exec(lines, names)
        self.assertEqual(len(names["masks"]), 2)
        for layer, mask in enumerate(names["masks"], 1):
            self.assertEqual(mask.shape, (2, 10, 12))
            for stack in range(2):
                exported = numpy.load(f"layers/channel_{stack + 1}/layer_{layer:02}.npy")
                numpy.testing.assert_allclose(numpy.exp(1j * mask[stack]), exported, atol=1e-5)
        names["model"].close()

    def repack(self, change, method=zipfile.ZIP_STORED):
        """Starts a design from the format 2 fixture, after change(document, members)."""
        with zipfile.ZipFile(STORE / "format2/model.d2nn") as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        document = json.loads(members.pop("model.json"))
        change(document, members)
        with zipfile.ZipFile("copy.d2nn", "w", method) as archive:
            for name, content in {"model.json": json.dumps(document), **members}.items():
                if content is not None:
                    archive.writestr(name, content)
        return ["design.xml", "-o", "again", "--from", "copy.d2nn", "--set", "train.epochs=0",
                "--stop-after", "train", "--force"]

    def test_a_copy_that_means_the_same_reads_the_same(self):
        def change(document, members):
            document["remark"] = members["notes.txt"] = "unknown"
            for name in members.keys() - {"notes.txt"}:
                array = numpy.load(io.BytesIO(members[name]))
                members[name] = saved(array.astype(array.dtype.newbyteorder(">")))

        self.d2nnc(*self.repack(change, zipfile.ZIP_DEFLATED))
        with numpy.load(STORE / "format2/model.d2nn") as old, numpy.load("again/model.d2nn") as new:
            turn = numpy.exp(1j * (new["train/layer_02_phase"] - old["harden/layer_02_phase"]))
            numpy.testing.assert_allclose(turn, 1, atol=1e-5)

    def test_what_cannot_be_read_is_refused_with_the_cause(self):
        def edit(path, value):
            def change(node, members):
                *way, last = [int(key) if key.isdigit() else key for key in path.split(".")]
                for key in way:
                    node = node[key]
                node[last] = value
            return change

        def replace(name, content):
            return lambda document, members: members.update({name: content})

        mask, nonsense = "harden/layer_01_phase.npy", "make no sense"
        huge = {"pixels": {"columns": 8192, "rows": 8192}, "phase": True, "amplitude": True,
                "bias": True, "level": False}
        cases = [(edit("format", 3), "newer format"),
                 (edit("passes.tolerance.sweeps.0.error", "gremlins"), "newer format"),
                 (edit("passes.train.layers.1.pixels.rows", 6), nonsense),
                 (edit("passes.train.layers.1.phase", False), "newer format"),
                 (edit("passes.train.layers", [huge] * 64), nonsense),
                 (edit("passes.train.head_values", 2**62), nonsense),
                 (edit("passes.train.key", "12"), nonsense),
                 (edit("passes.train.accuracy", "none"), nonsense),
                 (edit("passes.verify.classes", 1), nonsense),
                 (edit("passes.emit.files.0.name", "../mine.stl"), nonsense),
                 (edit("levels", [2]), "disagree"),
                 (replace(mask, saved(numpy.zeros((12, 12)))), nonsense),
                 (replace(mask, saved(numpy.zeros((6, 24), "f4"))), nonsense),
                 (replace(mask, saved(numpy.zeros((12, 12), "f4", "F"))), nonsense),
                 (replace(mask, None), "array is missing"),
                 (replace("model.json", " " * 2**25), nonsense),
                 (replace("model.json", None), "something else")]
        for i, (change, cause) in enumerate(cases):
            with self.subTest(i):
                command = self.repack(change, zipfile.ZIP_DEFLATED)
                self.assertRegex(self.d2nnc(*command, status=1).stderr, "copy.d2nn.*" + cause)
