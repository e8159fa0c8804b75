import facelib
from facelib.figures import charts, registrations, scans
from facelib.registration import trial, variation

folder = facelib.SAMPLES / "scans"
scan = facelib.read_scan(folder / "Hazel/booth.glb")
found, pose = facelib.register(scan), registrations.view(20)

# %% solids
scans.raw(scans.lightened(scan), scans.framing(scan))

# %% assumed
print(*found.notes, sep="\n")
marks = {name: found.to_file.inverse()(point) for name, point in found.landmarks().items()}
facelib.side_by_side(registrations.with_marks(found.cloud, registrations.view(size=400), marks, "", 400))

# %% icp
both = trial.run_trial(found.cloud, trial.Knock(turn=20, shift=15, outliers=20))
charts.costs(both.histories, both.last)

# %% curvature
facelib.side_by_side(registrations.curvature(found.cloud, found.vertices))

# %% dense
stages = facelib.head().mean, found.stages[0], found.vertices
facelib.side_by_side(*(registrations.meshed(vertices, pose, edges=True) for vertices in stages))

# %% errors
millimetres, median = registrations.errors(found, found.vertices)
facelib.side_by_side(registrations.heat_map(found.vertices, millimetres, 3, pose))

# %% spread
smile, oak = (facelib.register(facelib.read_scan(folder / f)) for f in ("Hazel/smile.ply", "Oak/turned.ply"))
varies = variation.variation({"Hazel": [found.vertices, smile.vertices], "Oak": [oak.vertices]})
maps = [each for each in (varies.within, varies.between) if each is not None]
facelib.side_by_side(*(registrations.heat_map(facelib.head().mean, each, 6, pose) for each in maps))

# %% morph
gallery = facelib.Gallery().enrol("Hazel", scan).enrol("Oak", folder / "Oak/turned.ply")
hazel, oak = gallery.people.values()
facelib.side_by_side(*(registrations.morph(hazel, oak, share, pose) for share in (0, 0.5, 1)))
