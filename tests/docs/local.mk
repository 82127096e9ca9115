TESTS += tests/docs/examples.sh
EXTRA_DIST += tests/docs/examples.sh tests/docs/examples.py tests/docs/props.py tests/docs/shrunk.py
EXTRA_DIST += tests/install/from_source.sh tests/install/tiny.xml
EXTRA_DIST += README.md docs
