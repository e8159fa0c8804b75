"""What delighting and a person's own shape are worth: `python -m tools.benchmarks.light PROTOCOL.csv`.

The protocol enrols scans. Every variant of `fisherfaces` is scored on the same probes.
"""

import argparse
from pathlib import Path

from facelib import Discriminating, Method, read_rows
from facelib.experiments.metrics import Claims
from facelib.experiments.study import Study

VARIANTS = {
    "generic shape, no delighting": Discriminating(delight=False, own_shape=False),
    "generic shape, delit": Discriminating(own_shape=False),
    "own scan, no delighting": Discriminating(delight=False),
    "own scan, delit": Discriminating(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protocol", type=Path)
    study = Study.of(read_rows(parser.parse_args().protocol))
    for name, settings in VARIANTS.items():
        results = study.run(Method.FISHERFACES, settings=settings)
        rates = "  ".join(f"{group} {results.rate(group):5.1f}" for group in sorted(results.groups))
        print(f"{name:30}{rates}  equal error {Claims.of(results).equal_error.rate:4.1f}", flush=True)


if __name__ == "__main__":
    main()
