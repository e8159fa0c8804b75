import facelib
from facelib.figures import charts, skins

gallery, probe = facelib.sample_gallery(), facelib.sample_probe("Hazel", "left-25-1")
pair = skins.Pairing(gallery, probe, "Hazel", facelib.Comparing(slide=6))

# %% detail
facelib.side_by_side(skins.detail(pair.reading), skins.detail(pair.enrolled))

# %% sliding
patch = pair.telling(1)
facelib.side_by_side(pair.slides(patch), *pair.close_ups(patch))

# %% tones
mine = skins.tones(pair.reading)
theirs = skins.tones(pair.enrolled)
facelib.side_by_side(*(each[tone] for tone in mine for each in (mine, theirs)))

# %% evidence
print(pair.parts)
facelib.side_by_side(pair.on_face())

# %% stranger
match = gallery.without("Hazel").rank(probe)
print(match.person or "not enrolled")
charts.ranking(match, most=5, method=facelib.Method.SKIN)
