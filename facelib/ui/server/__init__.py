"""Plumbing of the Streamlit server: addresses, background jobs, memory and the networks."""
