"""One person's files: which face in each is theirs, and which files show someone else.

The person is whom the gallery already holds under the name, or else the face that most files share. A file is
left out only on evidence that it is someone else. One that is merely hard to recognise stays, with a note.
"""

from collections.abc import Sequence

import numpy as np

from facelib.recognition.likeness import REFERENCES, Bounds, clusters, evidence, pairwise
from facelib.recognition.naming import TIE
from facelib.recognition.sightings import Placement, Sighting, left_out
from facelib.recognition.views import View

MOST_COMPARED = 4 * REFERENCES


def _core(files: Sequence[Sighting]) -> dict[Sighting, int]:
    """The files that share the commonest face, and which of their views it is. Empty if two faces tie."""
    faces = [(file, n) for file in files for n in range(len(file.views))]
    faces.sort(key=lambda face: (face[1], len(face[0].views)))
    table = pairwise([file.views[n] for file, n in faces], [id(file) for file, _ in faces])
    best = np.fmax.reduce(table, axis=1, initial=-np.inf)

    def members(cluster: np.ndarray) -> dict[Sighting, int]:
        return dict(faces[n] for n in sorted(cluster, key=lambda n: best[n]))

    def support(cluster: np.ndarray) -> tuple[int, int]:
        own = members(cluster)
        return len(own), sum(file.has_subject and n == 0 for file, n in own.items())

    first, *others = sorted(clusters(table), key=lambda c: (support(c), best[c].max()), reverse=True)
    count, subjects = support(first)
    is_settled = subjects or count > max((support(other)[0] for other in others), default=1)
    return members(first) if is_settled else {}


def _choice(file: Sighting, scores: np.ndarray, least: float, bounds: Bounds) -> int | None:
    """Which view is the person's, given the evidence for each and the `least` that is no stranger's."""
    best, runner_up = scores.max(), np.sort(np.r_[-np.inf, scores])[-2]
    if best >= max(bounds.perhaps, runner_up + TIE):
        return int(scores.argmax())
    return 0 if file.has_subject and scores[0] >= max(least, best - TIE) else None


def _placed(name: str, file: Sighting, n: int, score: float, bounds: Bounds) -> Placement:
    faces, confirmed = len(file.views), bool(score >= bounds.same)
    placement = Placement(file.entry, name, file.views[n], file.numbers[n], faces, confirmed=confirmed)
    if faces > 1:
        placement = placement.noting(f"it has several faces, and face {file.numbers[n]} was taken for {name}")
    if not confirmed:
        placement = placement.noting(f"enrolled as {name}, though no other face of that name confirms it")
    return placement


def vet(name: str, files: Sequence[Sighting], held: Sequence[View] = ()) -> list[Placement]:
    """What becomes of each file. `held` are the views that the name already has. All must show skin."""
    bounds, chosen = Bounds.now(), {} if held else _core(files)
    scores = {file: np.full(len(file.views), -np.inf) for file in files}
    sure = set(chosen) if len(chosen) > 1 or len(files) == 1 else set()
    known = fresh = [*held, *(file.views[n] for file, n in chosen.items())]

    def least(file: Sighting) -> float:
        """A single photo may itself be a poor one, so it takes more to contradict it."""
        return bounds.least(file.views[0], known) if len(known) > 1 else bounds.different

    while fresh:  # Each face that is accepted may vouch for others, one step further round the head.
        references, fresh = fresh[:: -(-len(fresh) // MOST_COMPARED)], []
        for file in (file for file in files if file not in chosen):
            scores[file] = np.maximum(scores[file], [evidence(view, references).max() for view in file.views])
            if (n := _choice(file, scores[file], least(file), bounds)) is not None:
                chosen[file] = n
                fresh.append(file.views[n])

    strangers = {file for file in files if file not in chosen and scores[file].max() < least(file)}
    if chosen and not held and len(strangers) >= len(chosen):
        why = f"the files of “{name}” show different people, and nothing says which of them is {name}"
        return [left_out(file.entry, why) for file in files]

    def placement(file: Sighting) -> Placement:
        if file in chosen:
            n, own = chosen[file], scores[file][chosen[file]]
            if file not in sure and np.isinf(own):  # It was the start, so it has yet to be compared.
                others = [other.views[m] for other, m in chosen.items() if other is not file]
                own = evidence(file.views[n], others[:MOST_COMPARED]).max() if others else np.inf
            return _placed(name, file, n, np.inf if file in sure else own, bounds)
        if file in strangers and (held or chosen):
            whom = f"the {name} who is enrolled already" if held else f"the other files of {name}"
            return left_out(file.entry, f"it shows someone other than {whom}")
        return left_out(file.entry, f"it has several faces, and nothing says which is {name}: add a portrait")

    return list(map(placement, files))
