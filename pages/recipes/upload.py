import facelib
from facelib.figures import overlays

photos = facelib.SAMPLES / "photos"
gallery = facelib.Gallery()  # Or a folder with a subfolder for each person: Gallery.from_folder("people")
gallery = gallery.enrol("Ada", photos / "Alder/train-01.jpg", photos / "Alder/train-02.jpg")
gallery = gallery.enrol("Bob", photos / "Oak/train-01.jpg")
# From a group photo: gallery.enrol("Cy", facelib.find_faces("party.jpg")[2])

# %% who_is_who
views = [view for _, view in gallery.enrolments()]
facelib.side_by_side(*(overlays.with_fit(facelib.Frame.of(v.photo.pixels, v.fit.pose), v.fit) for v in views))

# %% recognise
matches = gallery.identify_all(photos / "Oak/left-25-1.jpg")  # One for each face.
print([(match.box, str(match.decision)) for match in matches])

# %% save_and_load
gallery.save("people.gallery")
print(list(facelib.Gallery.load("people.gallery").people))
