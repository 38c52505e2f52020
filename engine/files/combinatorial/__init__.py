"""Reads knapsacks, coverings, flow shops and assignments, from standard files and tables."""
