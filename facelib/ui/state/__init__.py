"""What a visitor has: their photos, scans and people, the samples, and the gallery file."""
