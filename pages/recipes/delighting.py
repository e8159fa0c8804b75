import facelib
from facelib.experiments import agreement
from facelib.figures import charts, lights

probe = facelib.sample_probe("Hazel", "lit-left-1")
face, delit = lights.CloseUp(probe), agreement.delight_probe(probe)

# %% overview
light, shading = face.sphere(delit.light), face.shading(delit.shading)
facelib.side_by_side(face.photo, face.normals(), light, shading, face.skin(delit.albedo))

# %% basis
print(delit.light.coefficients.mean(1))
facelib.side_by_side(*face.basis(), size=128)

# %% rounds
plain = agreement.delight_probe(probe, facelib.Delighting(plain=True, colour=False))
facelib.side_by_side(*(face.skin(each.at(step).albedo) for each in (delit, plain) for step in (1, 3)))

# %% lamp
light = facelib.Light.from_angles(-55, 25, ambient=0.05)
facelib.side_by_side(face.sphere(light), face.skin(facelib.relight(delit.albedo, face.mesh, light)))

# %% enrolment_light
then = agreement.delight_probe(facelib.sample_probe("Hazel", "train-01")).light
facelib.side_by_side(face.skin(delit.texture), face.skin(facelib.relight(delit.albedo, face.mesh, then)))

# %% matrices
probes = [facelib.sample_probe("Hazel", photo) for photo in ("front-1", "lit-left-1", "lit-right-1")]
found = agreement.Agreement.of(agreement.laid_on(probes, facelib.sample_person("Hazel")))
charts.correlations({"Before": found.before, "Ours": found.after})

# %% own_shape
probes = [facelib.sample_probe("Hazel", photo) for photo in ("front-1", "lit-left-1", "lit-right-1")]
scanned = facelib.Gallery().enrol("Hazel", facelib.SAMPLES / "scans/Hazel/booth.glb").person("Hazel")
generic, own = agreement.by_shape(probes, [scanned])
charts.correlations({"The generic head": generic.after, "Their own scan": own.after})
