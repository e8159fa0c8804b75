import facelib
from facelib.figures import overlays, skins

gallery = facelib.sample_gallery()
probe = facelib.sample_probe("Hazel", "left-25-1")

# %% answer
match = gallery.rank(probe)  # For a file of your own: gallery.identify("photo.jpg")
print(match.person or "not enrolled", match.ranking[0].score, match.threshold)
pair = skins.Pairing(gallery, probe, match.ranking[0].person)
frame = facelib.Frame.of(probe.photo.pixels, probe.fit.pose)
facelib.side_by_side(
    frame.pixels,
    overlays.with_fit(frame, probe.fit),
    skins.detail(pair.reading),
    skins.tones(pair.reading)["redness"],
    pair.on_face(),
)

# %% people
facelib.side_by_side(*(person.views[0].photo.pixels for person in gallery.people.values()), size=96)
