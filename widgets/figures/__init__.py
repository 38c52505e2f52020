"""Views saved as figures and animations."""
