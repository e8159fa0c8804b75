import facelib
from facelib.experiments.export import rates_table
from facelib.experiments.sweep import sweep
from facelib.figures import charts, experiments
from facelib.files.protocols import read_rows
from facelib.settings import Experiment, Method, Vary

rows = read_rows(facelib.SAMPLES / "protocol.csv")  # Or your own folder or ZIP.
asked = Experiment(Vary.SLANT, (Method.SYNTHESIS, Method.EIGENFACES), training=1, tests=6, gallery=3)
run = sweep(rows, asked, synthetic=True)

# %% rates
print(rates_table(run))
experiments.curves(run)

# %% mistakes
experiments.pose_map(run.at("all")[Method.EIGENFACES].results)

# %% ranks
experiments.cmc(run.at("all"))

# %% similarity
charts.similarity(run.at("all")[Method.SYNTHESIS].results)

# %% compare
other = Experiment(Vary.SLANT, asked.methods, training=3, tests=6, gallery=3)
experiments.curves(sweep(rows, other, synthetic=True), pinned=run)
