"""From bytes to photos and labelled collections, with every limit and refusal."""
