"""Results as plotly figures and as pictures. Nothing here knows of the app."""
