"""A sample head drawn from profile to profile, and what the surface network makes of each picture."""

from facelib.figures import surfaces
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import portrait, whole_texture
from facelib.matching.finding import candidates
from facelib.settings import Matcher
from facelib.ui.server.jobs import once
from facelib.ui.state import samples
from facelib.ui.widgets.cells import Tile
from facelib.ui.widgets.pickers import FIRST_PERSON

SLANTS = (90, 60, 30, 0, -30, -60, -90)


@once
def turntable() -> list[Tile]:
    person = samples.person(FIRST_PERSON, samples.FIRST_PHOTOS, Matcher.DEFAULT)
    texture, tiles = whole_texture(person.texture(), marked=False), []
    for slant in SLANTS:
        frame, title = Frame.of(portrait(person.mesh, texture, slant), size=320), f"{slant}°"
        if face := next(candidates(frame.pixels), None):
            found = f"found at {round(face.pose.slant)}°"
            tiles.append(Tile(surfaces.places(frame, face), title, found))
        else:
            tiles.append(Tile(frame.pixels, title, "not found"))
    return tiles
