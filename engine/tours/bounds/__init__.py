"""Lower bounds on the length of a tour. See docs/cities.md."""
