"""TSPLIB: its instances and tours, and the library of published ones."""
