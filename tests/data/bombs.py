"""Small files that claim, or unpack to, gigabytes."""
import pathlib
import struct
import zlib
from typing import Dict, List, Optional, Tuple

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


def tiff(columns: int, rows: int, bits: int, blocks: List[bytes],
         more: Optional[Dict[int, int]] = None, order: str = "<") -> bytes:
    """One page of strips, or of tiles if `more` has their size."""
    tags = {256: columns, 257: rows, 258: bits, 259: 1, 262: 1, **(more or {})}
    sizes = [len(block) for block in blocks]
    starts = [8 + sum(sizes[:i]) for i in range(len(blocks))]
    body = b"".join(blocks) + bytes(sum(sizes) % 2)
    entries = {tag: (1, value) for tag, value in tags.items()}
    for tag, values in zip((324, 325) if 322 in tags else (273, 279), (starts, sizes)):
        entries[tag] = len(values), 8 + len(body) if len(values) > 1 else values[0]
        body += struct.pack(f"{order}{len(values)}I", *values)
    head = (b"II*\0" if order == "<" else b"MM\0*") + struct.pack(order + "I", 8 + len(body))
    return head + body + struct.pack(order + "H", len(entries)) + b"".join(
        struct.pack(order + "2H2I", tag, 4, *entries[tag]) for tag in sorted(entries)) + bytes(4)


def bmp(side: int) -> bytes:
    return b"BM" + struct.pack("<6I2H6I", 0, 0, 54, 40, side, side, 1, 24, *[0] * 6) + bytes(99)


def jpeg(side: int) -> bytes:
    frame = b"\xff\xc2" + struct.pack(">HB2H4B", 11, 8, side, side, 1, 1, 17, 0)
    return b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\0\0" + bytes(99)


def mat(*shape: int) -> bytes:
    """A packed variable of bytes, with three axes."""
    count = shape[0] * shape[1] * shape[2]
    head = struct.pack("<12I2H4s2I", 14, (count + 56) % 2**32, 6, 8, 9, 0, 5, 12, *shape, 0, 1, 1,
                       b"x", 2, count % 2**32)
    body = b"\x78\xda" + deflated(head, b"\0")
    return b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<2I", 15, len(body)) + body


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
        "tiff-header/a/1.tif": (tiff(46340, 46340, 8, [bytes(99)], {259: 8}), "limit"),
        "tiff-tile/a/1.tif": (tiff(9, 9, 8, [bytes(99)], {322: 2**15, 323: 2**15}), "do not fit"),
        "jpeg-header/a/1.jpg": (jpeg(65000), "limit"),
        "jpeg-short/a/1.jpg": (jpeg(8000), "ends too soon"),
        "bmp-header/a/1.bmp": (bmp(2**31 - 1), "claims"),
        "bmp-short/a/1.bmp": (bmp(8000), "cut short"),
        "mat-header.mat": (mat(2**20, 2**20, 9), "over the limit"),
        "mat-bomb.mat": (mat(28, 28, many), "compression bomb"),
    }
    bombs = {}
    for name, (content, message) in files.items():
        path, top = folder / name, name.split("/")[0]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if name.endswith(images):
            path.with_name("train-labels-idx1-ubyte").write_bytes(idx(9) + bytes(9))
        elif "/a/" in name:
            (folder / top / "b").symlink_to("a")
        bombs[top] = folder / top, message
    return bombs
