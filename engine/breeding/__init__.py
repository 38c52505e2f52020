"""What happens inside one generation: populations, ranking, selecting, and the breeder's phases."""
