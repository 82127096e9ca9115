"""Small files that claim, or unpack to, gigabytes."""
import pathlib
import struct
import zlib
from typing import Dict, Tuple

MEBIBYTES = 2048


def deflated(head: bytes, unit: bytes) -> bytes:
    """A raw deflate stream of `head`, and then `unit` again and again."""
    packer = zlib.compressobj(9, zlib.DEFLATED, -15)
    start = packer.compress(head) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(unit * (2**20 // len(unit))) + packer.flush(zlib.Z_FULL_FLUSH)
    return start + block * MEBIBYTES + packer.flush()


def gzipped(head: bytes, unit: bytes) -> bytes:
    return b"\x1f\x8b\x08" + bytes(7) + deflated(head, unit) + bytes(8)


def idx(*shape: int) -> bytes:
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape)


def npy(*shape: int) -> bytes:
    text = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


def npz(packed: bytes) -> bytes:
    sizes = struct.pack("<5H3I2H", 20, 0, 8, 0, 0, 0, len(packed), 2**31, 5, 0)
    member = b"PK\3\4" + sizes + b"x.npy" + packed
    entry = b"PK\1\2\0\0" + sizes + bytes(14) + b"x.npy"
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, 1, 1, len(entry), len(member), 0)
    return member + entry + end


def png(side: int, pixels: bytes) -> bytes:
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0), b"IDAT" + pixels, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def write_all(folder: pathlib.Path) -> Dict[str, Tuple[pathlib.Path, str]]:
    """For each bomb, the path to load and a part of the message that refuses it."""
    images, many = "/train-images-idx3-ubyte", 2600000
    files = {
        "idx-header" + images: (idx(2**32 - 1, 2**16, 2**16), "over the limit"),
        "idx-short" + images: (idx(many, 28, 28) + bytes(99), "truncated"),
        "idx-bomb" + images: (gzipped(idx(many, 28, 28), b"\0"), "compression bomb"),
        "idx-tail" + images: (gzipped(idx(9, 28, 28), b"\0"), "more data"),
        "npy-header.npy": (npy(2**40, 2**40, 2**40), "over the limit"),
        "npz-bomb.npz": (npz(deflated(npy(many, 28, 28), b"\0")), "compression bomb"),
        "csv-bomb.csv.gz": (gzipped(b"", b"1" + b",0" * 784 + b"\n"), "compression bomb"),
        "csv-line.csv.gz": (gzipped(b"", b"0,"), "compression bomb"),
        "png-header/a/1.png": (png(2**31 - 1, zlib.compress(b"\0")), "cannot read"),
        "png-bomb/a/1.png": (png(46340, b"\x78\xda" + deflated(b"", b"\0")), "limit"),
    }
    bombs = {}
    for name, (content, message) in files.items():
        path, top = folder / name, name.split("/")[0]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if name.endswith(images):
            path.with_name("train-labels-idx1-ubyte").write_bytes(idx(9) + bytes(9))
        elif name.endswith(".png"):
            (folder / top / "b").symlink_to("a")
        bombs[top] = folder / top, message
    return bombs
