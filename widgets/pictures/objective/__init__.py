"""Views of a population on a problem that the user has defined."""
