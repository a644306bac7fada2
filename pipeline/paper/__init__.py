"""The recorded results as TeX macros, the LaTeX package, citations, and typesetting."""
