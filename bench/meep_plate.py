"""Compiles one small plate, and compares d2nnc's light behind it with Meep's, from the STL file.

    python bench/meep_plate.py build/d2nnc [POINTS A PIXEL]

It needs pymeep and Pillow, and takes some minutes. Lengths are millimetres.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import meep
import numpy
from numpy.typing import NDArray
from PIL import Image

WAVELENGTH, PITCH, PIXELS, GAP, INDEX = 0.75, 0.4, 16, 3.0, 1.7227 + 0.0311j
ABSORBER, MARGIN, SOURCE_Z, PROBE_Z, PERIODS = 0.8, 0.8, -0.4, 2.0, 45
PADDED = 256
DESIGN = f"""<design version="1" seed="5">
  <source wavelength="{WAVELENGTH} mm" waist="1.8 mm"/>
  <data dataset="fashion-sample"/>
  <input size="4.8 mm" threshold="0.3"/>
  <layers count="1" pixels="{PIXELS}" pitch="{PITCH} mm" first="1.5 mm" last="{GAP} mm"/>
  <detectors size="0.8 mm"/>
  <print n="{INDEX.real}" k="{INDEX.imag}" layer-height="0.016 mm" base="0.5 mm" frame="2 mm"/>
</design>"""
Field = NDArray[numpy.complex128]


def heights_of(stl: Path, pixels: int, pitch: float) -> NDArray[numpy.float64]:
    """[row][column], with row 0 at the top: the highest level facet over each pixel."""
    facet = numpy.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    corners = numpy.frombuffer(stl.read_bytes(), facet, offset=84)["corners"].astype(float)
    corners[..., :2] -= (corners.min((0, 1)) + corners.max((0, 1)))[:2] / 2
    along = (numpy.arange(pixels) - (pixels - 1) / 2) * pitch
    x, y = numpy.meshgrid(along + 0.013 * pitch, -along + 0.007 * pitch)
    heights = numpy.zeros_like(x)
    for each in corners[numpy.ptp(corners[..., 2], axis=1) == 0]:
        sides = [(b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
                 for a, b in zip(each, numpy.roll(each, 1, 0))]
        within = numpy.all(numpy.array(sides) < 0, 0)
        heights[within] = numpy.maximum(heights[within], each[0, 2])
    return heights


def resampled(field: Field, pitch: float, x: NDArray, y: NDArray, distance: float,
              as_current: bool = False) -> list[Field]:
    """The travelling waves of a centred [row][column] field, `distance` on, as [x][y]; or the two
    parts of the sheet of current that sends them with the field along x."""
    wave = 2 * numpy.pi * numpy.fft.fftfreq(PADDED, pitch)
    kx, ky = numpy.meshgrid(wave, wave, indexing="ij")
    k = 2 * numpy.pi / WAVELENGTH
    travels = kx ** 2 + ky ** 2 < (0.97 * k) ** 2
    kz = numpy.sqrt(numpy.where(travels, k * k - kx ** 2 - ky ** 2, 1))
    spectrum = numpy.fft.fft2(field[::-1].T, (PADDED, PADDED)) / PADDED ** 2
    spectrum *= travels * numpy.exp(1j * kz * distance)
    across, down = (numpy.exp(1j * numpy.outer(at + pitch * (count - 1) / 2, wave))
                    for at, count in zip((x, y), field.shape[::-1]))
    parts = [(kz + kx * kx / kz) / k, kx * ky / kz / k] if as_current else [1]
    return [across @ (spectrum * part) @ down.T for part in parts]


def settle(width: float, points: float, sources: list, geometry: list, at: NDArray) -> Field:
    """Ex on the probe's plane, as [row][column]. With no width, it is that of a plane wave."""
    meep.verbosity(0)
    simulation = meep.Simulation(
        meep.Vector3(width, width, PROBE_Z - SOURCE_Z + 2 * ABSORBER + 0.8), points,
        geometry=geometry, sources=sources, k_point=False if width else meep.Vector3(),
        geometry_center=meep.Vector3(z=(PROBE_Z + SOURCE_Z) / 2), dimensions=3,
        boundary_layers=[meep.PML(ABSORBER, direction=meep.ALL if width else meep.Z)])
    shots = []
    for time in PERIODS * WAVELENGTH, WAVELENGTH / 4:
        simulation.run(until=time)
        shots.append((simulation.meep_time() * 2 * numpy.pi / WAVELENGTH, numpy.real(
            [simulation.get_field_point(meep.Ex, meep.Vector3(x, -y, PROBE_Z))
             for y in at for x in at])))
    parts = numpy.linalg.solve([[numpy.cos(t), numpy.sin(t)] for t, _ in shots],
                               [shot for _, shot in shots])
    return (parts[0] + 1j * parts[1]).reshape(len(at), len(at))


def by_meep(heights: NDArray, arriving: Field, pitch: float, points: float, at: NDArray) -> Field:
    width = PIXELS * PITCH + 2 * (MARGIN + ABSORBER)
    permittivity = INDEX ** 2
    material = meep.Medium(epsilon=permittivity.real, D_conductivity=(
        2 * numpy.pi / WAVELENGTH * permittivity.imag / permittivity.real))
    middle = (PIXELS - 1) / 2
    geometry = [meep.Block(meep.Vector3(2 * width, 2 * width, 0.512), material=material,
                           center=meep.Vector3(z=0.256))]
    geometry += [meep.Block(meep.Vector3(PITCH, PITCH, h), material=material, center=meep.Vector3(
        (column - middle) * PITCH, (middle - row) * PITCH, h / 2))
        for (row, column), h in numpy.ndenumerate(heights)]
    tone = meep.ContinuousSource(wavelength=WAVELENGTH, width=3 * WAVELENGTH)
    grid = numpy.linspace(-width / 2, width / 2, 801)
    sheets = resampled(arriving, pitch, grid, grid, SOURCE_Z, as_current=True)

    def source(part: int, side: float, sheet: Field | None) -> object:
        def amplitude(p: meep.Vector3) -> complex:
            return 1 if sheet is None else complex(
                sheet[round((p.x / width + 0.5) * 800), round((p.y / width + 0.5) * 800)])
        return meep.Source(tone, part, meep.Vector3(z=SOURCE_Z), size=meep.Vector3(side, side),
                           amp_func=amplitude)

    unit = settle(0, points, [source(meep.Ex, 0, None)], [], numpy.zeros(1))
    return settle(width, points, [source(part, width - 2 * ABSORBER, sheet) for part, sheet
                                  in zip((meep.Ex, meep.Ey), sheets)], geometry, at) / abs(unit)


def main(program: str, per_pixel: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "design.xml").write_text(DESIGN)
        picture = numpy.zeros((28, 28), numpy.uint8)
        picture[4:24, 6:12] = picture[18:24, 6:22] = picture[4:9, 14:23] = 255
        Image.fromarray(picture).save(folder / "object.png")

        def d2nnc(*words: str) -> dict:
            return json.loads(subprocess.run([program, *words, "--json"], cwd=folder,
                                             capture_output=True).stdout)
        d2nnc("design.xml", "-o", "plate")
        heights = heights_of(folder / "plate/layer_01.stl", PIXELS, PITCH)
        fields = {}
        for model in "thin", "thick", "maxwell":
            d2nnc("verify", "plate", "--set", f"verify.model={model}")
            d2nnc("run", "plate", "object.png", "--fields", "--set", f"verify.model={model}")
            fields[model] = dict(numpy.load(folder / "plate/run/object_fields.npz"))
    at = numpy.arange(-3.9, 3.91, 0.2)
    own = fields["maxwell"]
    pitch = 1e3 * float(own["layer_01_pitch"])
    probed = by_meep(heights, own["layer_01"] / pitch, pitch, per_pixel / PITCH, at)
    seen = numpy.arange(-2.4, 2.41, 0.2)
    [right] = resampled(probed, 0.2, seen, seen, GAP - PROBE_Z)
    print(f"relief of {numpy.ptp(heights):.2f} mm; Meep at {per_pixel} points a pixel")
    for model, own in fields.items():
        pitch = 1e3 * float(own["output_pitch"])
        [light] = resampled(own["output"] / pitch, pitch, seen, seen, 0)
        power, wanted = numpy.vdot(light, light).real, numpy.vdot(right, right).real
        print(f"{model:8} overlap {abs(numpy.vdot(light, right)) ** 2 / power / wanted:.3f}"
              f"  power {power / wanted - 1:+.1%}")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), int(sys.argv[2]) if len(sys.argv) > 2 else 8)
