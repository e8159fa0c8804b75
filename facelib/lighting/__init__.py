"""Light on a face: estimating it, taking it off and putting another on (Kittler et al., §3.3)."""
