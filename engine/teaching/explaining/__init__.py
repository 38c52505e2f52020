"""What a run is doing and why, as values for the teaching views. None of it touches the run."""
