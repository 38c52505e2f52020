"""Editing cities on the map, comparing tours, and handing the route out."""
