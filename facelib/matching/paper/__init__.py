"""Lee and Ranganath's own matcher (§3.2): regions, edges and potential fields, with no neural network.

`skin` finds where to look, `features` what is there, and `fields` how strongly it attracts. `template`
is the model's side of the match, and `search` tries it everywhere. `match` refines the best tries by
their `energy`, and `verdict` says whether the result is a face.
"""

from facelib.matching.paper.features import Features, find_features
from facelib.matching.paper.match import match_paper
from facelib.matching.paper.settings import PaperMatching

__all__ = ["Features", "PaperMatching", "find_features", "match_paper"]
