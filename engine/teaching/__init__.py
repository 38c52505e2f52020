"""What the teaching views and the lessons need of the engine."""
