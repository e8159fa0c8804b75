"""Protocols, and the rates that the methods reach on them."""
