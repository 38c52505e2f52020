"""The views of an experiment, and the form that sets one up."""
