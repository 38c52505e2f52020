"""The command line. Commands import the engine late, so that help and usage errors are quick."""
