"""Protocols, and the rates that the methods reach on them.

An `Experiment` is put to some rows of photos by `sweep.sweep`. It `splits` them, fits each once on a `bench`,
lets one of the `factors` make a trial for each of its levels, and gives a run to take `rates` of or `export`.
"""
