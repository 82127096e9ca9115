"""The bytes that one sample of a training step must move in a card's main memory, derived from the
windows of its hops. docs/gpu.md gives the reasoning."""

from dataclasses import dataclass

COMPLEX, FLOAT = 8, 4
Window = tuple[int, int]  # columns, rows


def smooth_size(least: int) -> int:
    """The first size from `least` with no prime factor above 5."""
    return next(size for size in range(least, 2 * least + 1) if 30**20 % size == 0)


@dataclass(frozen=True)
class Stack:
    """A trained phase layer stands between each hop and the next."""

    hops: list[tuple[Window, Window]]
    batch: int

    @property
    def crossings(self) -> list[tuple[Window, Window]]:
        """Every hop forward, and all but the first back."""
        return self.hops + self.hops[1:]

    @property
    def neurons(self) -> int:
        return sum(columns * rows for (columns, rows), _ in self.hops[1:])

    def least_for_any_method(self) -> float:
        """The field at each layer is kept for the way back: written once, and read once. Once a
        step, Adam reads and writes each phase and its two moments."""
        return 2 * COMPLEX * self.neurons + 6 * FLOAT * self.neurons / self.batch

    def least_by_rows_and_columns(self) -> float:
        """A plane is too large for a group's local memory, so it goes through main memory between
        rows and columns, and again between columns and rows. Only rows that hold light, or are
        wanted, need do so, at the least width of an exact convolution. The gain is read once for
        the batch."""
        points = 0.0
        for (in_columns, in_rows), (out_columns, out_rows) in self.crossings:
            width, height = in_columns + out_columns - 1, in_rows + out_rows - 1
            points += 2 * width * (in_rows + out_rows) + width * height / self.batch
        return COMPLEX * points + self.least_for_any_method()

    def least_launches(self) -> int:
        """Columns and rows for each crossing, the first rows, the loss and Adam."""
        return 2 * len(self.crossings) + 3

    def padded_transforms(self) -> float:
        """A padded plane is written (1), transformed by rows and by columns (4), multiplied (2) and
        transformed back (4). Masks, slices and the optimiser are left out."""
        return COMPLEX * sum(
            11 * smooth_size(before[0] + after[0] - 1) * smooth_size(before[1] + after[1] - 1)
            for before, after in self.crossings)
