import facelib
from facelib.experiments.metrics import Claims
from facelib.figures import discriminants, verification
from facelib.recognition.discriminant import similarities

names = ("Hazel", "Alder", "Oak")  # The page takes all fifteen.
method = facelib.sample_gallery(*names, photos=10).recogniser("fisherfaces")
probe = facelib.sample_probe("Hazel", "left-25-1")

# %% axes
facelib.side_by_side(*map(discriminants.fisherface, method.space.axes))

# %% space
point, means = method.place(probe, probe.fit)
discriminants.space(method, point, means, [0, 1], towards_leaders=True)

# %% three_scores
scores = similarities(*method.place(probe, method.fit_for(probe, claimed=0)))
discriminants.scores({"Hazel": {kind: each[0] for kind, each in scores.items()}}, method.threshold)

# %% verify
print("Accepted as Hazel:", method.score(probe, claimed=0) >= method.threshold)
claims = Claims.of(facelib.sample_study(*names).run(facelib.Method.FISHERFACES))
verification.histograms(claims, method.threshold)
