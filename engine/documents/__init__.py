"""Documents: problems and runs stored as data. The format is described in docs/formats.md."""
