import facelib
from facelib.experiments.table1 import table1
from facelib.figures import charts

names = ("Alder", "Hazel", "Oak")  # The page takes all fifteen.

# %% candidates
gallery = facelib.sample_gallery(*names, photos=10)
charts.ranking(gallery.rank(facelib.sample_probe("Hazel", "left-25-1"), "synthesis"))

# %% similarity
charts.similarity(facelib.sample_study(*names).run(facelib.Method.SYNTHESIS))

# %% rates
charts.rates(table1(facelib.sample_study(*names)))
