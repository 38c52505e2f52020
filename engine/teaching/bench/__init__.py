"""Hand exercises, worked by the engine's own operators."""
