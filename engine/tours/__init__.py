"""The travelling salesman problem and the geometry that its methods share."""
