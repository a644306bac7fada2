"""Notebook execution: for the build, for a report with other parameters, and for `./run long`."""
