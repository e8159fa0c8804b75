import facelib
from facelib.figures import heads, overlays
from facelib.model import deformation

head = facelib.head()

# %% three_models
pose = facelib.portrait_pose(20, size=480)
facelib.side_by_side(*(overlays.clay(head.mesh(), pose, 480, each) for each in overlays.SUB_MODELS.values()))

# %% bending
wave = deformation.deformation_modes()[..., deformation.BASES.index(("x", 2, 1, 1))]
heads.sub_models(head.mesh(head.mean + 10 * wave), list(overlays.Part))

# %% turning
heads.sub_models(head.mesh(), list(overlays.Part), facelib.Pose(slant=20, tilt=0, roll=0))
