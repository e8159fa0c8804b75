"""Our own method, `skin`: the same spot of skin, found again from another side and in another light."""
