"""Checks that each N.onnx in a folder turns N.readings into N.scores."""
import pathlib
import sys

try:
    import numpy
    import onnxruntime
except ImportError:
    sys.exit(77)


def difference(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    runtime = onnxruntime.InferenceSession(
        str(path), options, providers=["CPUExecutionProvider"])
    width = runtime.get_inputs()[0].shape[1]
    readings = numpy.fromfile(path.with_suffix(".readings"), "f4")
    expected = numpy.fromfile(path.with_suffix(".scores"), "f4")
    scores, = runtime.run(
        ["scores"], {"readings": readings.reshape(-1, width)})
    assert numpy.ptp(scores, axis=0).max() > 1e-2, f"{path} ignores its input"
    return numpy.abs(scores.ravel() - expected).max()


paths = sorted(pathlib.Path(sys.argv[1]).glob("*.onnx"))
differences = [difference(path) for path in paths]
for path, value in zip(paths, differences):
    print(f"{path.name}: scores differ by at most {value:.1e}")
sys.exit(0 if paths and all(value < 1e-4 for value in differences) else 1)
