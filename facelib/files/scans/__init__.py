"""From a mesh or point-cloud file to a `Scan`, and from a mesh to a file."""

from facelib.files.scans.reading import SCAN_SUFFIXES, ScanSource, decode_scan, read_scan
from facelib.files.scans.scan import Scan
from facelib.files.scans.writing import MESH_SUFFIXES, encode_mesh

__all__ = ["MESH_SUFFIXES", "SCAN_SUFFIXES", "Scan", "ScanSource", "decode_scan", "encode_mesh", "read_scan"]
