"""The files of a reader's own that the examples speak of."""
import random
import struct
import zlib

SIDE = 16
CELLS = 100  # of the sensor in the examples of recalibration

# The variables that the examples in Python use.
PYTHON_PRELUDE = f"""
import numpy
pictures = a = c = numpy.random.default_rng(1).integers(0, 256, (40, 8, 8), "uint8")
labels = b = d = numpy.arange(40) % 2
frames = numpy.ones((3, {CELLS}))
"""


def write_png(path, greys):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + greys[row * SIDE:][:SIDE] for row in range(SIDE))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" +
                     chunk(b"IHDR" + struct.pack(">IIBBBBB", SIDE, SIDE, 8, 0, 0, 0, 0)) +
                     chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))


def write_npy(path, shape, values):
    header = str({"descr": "|u1", "fortran_order": False, "shape": shape}).ljust(117) + "\n"
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() +
                     bytes(values))


def lay_out(folder):
    noise = random.Random(1).randbytes
    names = [f"pictures/{kind}/{number}" for kind in ("cat", "dog") for number in range(12)]
    for name in names + ["shirt", "logo"]:
        write_png(folder / f"{name}.png", noise(SIDE * SIDE))
    write_png(folder / "white.png", b"\xff" * SIDE * SIDE)
    labels = [image % 10 for image in range(40)]
    write_npy(folder / "labels.npy", (len(labels),), labels)
    write_npy(folder / "frames.npy", (len(labels), CELLS), noise(len(labels) * CELLS))
    rows = [",".join(map(str, [label, *noise(CELLS)])) + "\n" for label in labels]
    (folder / "readings.csv").write_text("".join(rows))
