"""Finding faces, and points on them, with neural networks."""
