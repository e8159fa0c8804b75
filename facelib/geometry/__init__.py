"""Pose, meshes, the rasteriser and the one robust least-squares solver."""
