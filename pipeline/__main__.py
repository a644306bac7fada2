"""The entry point of `python -m pipeline`, which `./run` executes."""

import sys

from pipeline.cli import main

sys.exit(main(sys.argv[1:]))
