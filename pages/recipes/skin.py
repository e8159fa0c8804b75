import facelib
from facelib.experiments import alterations
from facelib.figures import charts, skins

gallery, probe = facelib.sample_gallery(), facelib.sample_probe("Hazel", "left-25-1")
pair = skins.Pairing(gallery, probe, "Hazel", facelib.Comparing(slide=6))

# %% occlusion
photo = facelib.Photo("masked", alterations.masked(probe))
marked, share = skins.left_out(facelib.Probe(photo, probe.fit))
facelib.side_by_side(photo.pixels, marked)

# %% detail
steps = (skins.detail, skins.mean_face, skins.distinctive)
facelib.side_by_side(*(step(pair.reading) for step in steps), skins.distinctive(pair.enrolled))

# %% sliding
patch = pair.telling(1)
facelib.side_by_side(pair.slides(patch), *pair.close_ups(patch))

# %% tones
mine = skins.tones(pair.reading)
theirs = skins.tones(pair.enrolled)
facelib.side_by_side(*(each[tone] for tone in mine for each in (mine, theirs)))

# %% evidence
print(pair.parts, pair.discount)
facelib.side_by_side(pair.on_face())

# %% stranger
others = gallery.without("Hazel")
print(others.decide(probe))
charts.ranking(others.rank(probe, "skin"), most=5, method="skin")
