"""Lessons: a question, the race that answers it, and claims that can be checked."""
