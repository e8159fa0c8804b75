"""Chooses every weight and threshold of naming: `python -m tools.calibration DATA`."""
