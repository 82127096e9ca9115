examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	examples/thz.xml \
	examples/fashion-thz.xml \
	examples/mnist-thz.xml \
	examples/mnist-slm.xml \
	examples/mnist-litho.xml \
	examples/imager.xml \
	examples/hologram.xml \
	examples/hologram-beam.png \
	examples/hologram-target.png
