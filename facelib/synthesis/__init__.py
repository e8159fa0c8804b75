"""From a picture to the atlas, and from the atlas back to a picture."""
