import numpy as np

import facelib
from facelib.figures import heads, syntheses
from facelib.recognition.by_synthesis import represent

person = facelib.sample_person("Hazel", photos=10)
texture = syntheses.whole_texture(person.texture())

# %% solid
heads.textured(person.mesh, texture)

# %% strip
facelib.side_by_side(*(syntheses.portrait(person.mesh, texture, slant) for slant in (70, 35, 0, -35, -70)))

# %% basis
mix = np.zeros(10)
mix[7] = 1  # The light of photo 8.
facelib.side_by_side(syntheses.relit(person.mesh, represent(person), mix, slant=0))
