"""Samples, presets and other data that ship with the product."""
