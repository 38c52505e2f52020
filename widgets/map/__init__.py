"""The map's tools, the route beside it, and the route on paper."""
