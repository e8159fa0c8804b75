"""Trains the surface network, facelib/model/assets/surface.onnx. docs/assets.md gives the commands."""
