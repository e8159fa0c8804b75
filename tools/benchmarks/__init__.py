"""facelib beside other libraries, in one run on one core."""
