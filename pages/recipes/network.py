import facelib
from facelib.experiments.degrading import DEGRADATIONS, degrade
from facelib.figures import fusion, networks

gallery, probe = facelib.sample_gallery(), facelib.sample_probe("Hazel", "left-50-1")

# %% alignment
showing = networks.Showing(gallery, probe)
print("2D:", showing.plain_cosines(in_3d=False), "3D:", showing.plain_cosines(in_3d=True))
crops = showing.crops(in_3d=False) + showing.crops(in_3d=True)
facelib.side_by_side(*map(networks.with_expected_points, crops))

# %% assistance
showing, settings = networks.Showing(gallery, probe), facelib.Assisting(exposure=True)
if showing.plain_cosines(in_3d=True):  # There are none without the network.
    print(showing.cosines(settings))
facelib.side_by_side(*showing.shown(settings).values())

# %% failing
stages = degrade(gallery, probe, "Hazel", DEGRADATIONS["Cover"])
print(fusion.outcome(stages))
fusion.decline(stages, DEGRADATIONS["Cover"])

# %% deciding
decision = gallery.decide(probe)
print(decision, decision.reason)
fusion.sums(fusion.accounts(gallery, probe), decision.thresholds)
