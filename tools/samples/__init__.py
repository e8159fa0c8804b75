"""Path-traces the synthetic people in sample_data. Run `python -m tools.samples LONDON_DIR PROBES_DIR`."""
