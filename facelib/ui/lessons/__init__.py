"""Helpers that one page alone uses."""
