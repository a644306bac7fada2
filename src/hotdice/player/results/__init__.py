"""The base class of all results, the results of `solve` and `odds`, and printable pages."""
