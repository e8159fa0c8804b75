"""The parts of the Experiments page: whose photos, what to ask, the run, and a close look at it."""
