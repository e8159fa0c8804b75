import facelib
from facelib.figures import charts, features, overlays, surfaces, syntheses
from facelib.matching import correction, finding, paper

probe = facelib.sample_probe("Hazel", "left-25-1")
photo, frame = probe.photo, facelib.Frame.of(probe.photo.pixels, probe.fit.pose)

# %% network
face = finding.with_landmarks(photo.pixels, next(finding.candidates(photo.pixels)))
facelib.side_by_side(
    surfaces.places(frame, face),
    surfaces.key(face.pose.slant),
    surfaces.doubts(frame, face),
    surfaces.second_opinion(frame, face),
)

# %% profiles
person = facelib.sample_person("Hazel")
turned = syntheses.portrait(person.mesh, syntheses.whole_texture(person.texture(), marked=False), slant=90)
face = next(finding.candidates(turned))
print(face.pose.slant)
facelib.side_by_side(turned, surfaces.places(facelib.Frame.of(turned), face))

# %% regions
found = paper.find_features(photo, paper.PaperMatching(canny_threshold=0.18))
facelib.side_by_side(features.skin(found), features.regions(found), features.edges(found))

# %% potentials
found = paper.find_features(photo, paper.PaperMatching(field_width=2.5))
fields = (features.edge_field, features.colour_field)
facelib.side_by_side(*(field(found, found.levels[i]) for field in fields for i in (0, -1)))

# %% both
fits = [facelib.match(photo, facelib.Matching(matcher)) for matcher in facelib.Matcher]
print([fit.pose.slant for fit in fits])
facelib.side_by_side(*(overlays.with_fit(frame, fit) for fit in fits))

# %% iterations
charts.energies(paper.match_paper(photo).history, iteration=5)

# %% by_hand
x, y = probe.fit.landmarks()["nose_tip"]
mended = correction.pin(probe.fit, {"nose_tip": (x + 5, y)})
facelib.side_by_side(overlays.with_landmarks(frame, mended, "nose_tip"))
