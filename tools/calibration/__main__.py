"""Chooses every weight and threshold of naming, and measures the background models that they rest on."""

import argparse
import json
from pathlib import Path

from facelib.landmarks.identity import fetch_network
from facelib.recognition import calibration
from tools.calibration import background, thresholds, weights
from tools.calibration.sets import tuning_sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="Holds lfw-tune.csv, cfp-tune.csv, london.csv and their photos."
    )
    data, network = parser.parse_args().data, fetch_network()
    if not network.is_sface:
        parser.error("the shipped figures are for SFace")
    sets, chosen = tuning_sets(data), calibration.calibration()
    background.measure_skin(sets)
    background.measure_nuisance(sets, network)
    # Each step runs the library's own code on what the steps before it chose, and none on what follows.
    for step in (
        weights.skin,
        weights.skin_evidence,
        weights.network,
        weights.network_evidence,
        thresholds.naming,
        thresholds.renders,
        thresholds.claims,
    ):
        step(sets, chosen)
    rounded = json.loads(json.dumps(chosen, default=list), parse_float=lambda text: round(float(text), 4))
    calibration.FILE.write_text(json.dumps(rounded, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
