"""From a photo to a `Fit`: the pose and shape of the head in it."""
