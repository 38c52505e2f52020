"""What every part stands on: arrays, errors, kernels, random streams, the clock and words."""
