"""People, the gallery and its file, and each way of recognising a face."""
