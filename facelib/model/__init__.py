"""The head: its shape, its atlas, and the paper's edge, colour and wire-frame models."""
