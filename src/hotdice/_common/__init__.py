"""Utilities that both games share: errors, validation, parsing, files, tables and rendering."""
