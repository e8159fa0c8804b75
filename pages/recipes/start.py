import facelib
from facelib.figures import evidence, overlays

gallery = facelib.sample_gallery()
probe = facelib.sample_probe("Hazel", "left-25-1")

# %% answer
decision = gallery.decide(probe)  # For every face in a file of your own: gallery.identify_all("photo.jpg")
print(decision, decision.reason)
findings = gallery.examine(probe)  # evidence.bars(findings) draws the chart.
frame, view = facelib.Frame.of(probe.photo.pixels, probe.fit.pose), evidence.nearest_view(findings)
facelib.side_by_side(
    frame.pixels,
    overlays.with_fit(frame, probe.fit),
    evidence.frontalised(probe),
    facelib.Frame.of(view.photo.pixels, view.fit.pose).pixels,
)

# %% people
facelib.side_by_side(*(person.views[0].photo.pixels for person in gallery.people.values()), size=96)
