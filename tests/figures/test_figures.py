import io

import numpy as np
import pytest
import trimesh

from facelib.experiments.table1 import PAPER
from facelib.figures import charts, heads
from facelib.figures.overlays import Part, with_model
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import whole_texture
from facelib.geometry.pose import Pose
from facelib.matching.fit import Fit
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.recognition.naming import Candidate, Decision, Match, Thresholds
from facelib.synthesis.export import to_glb
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.render import portrait_pose


def position_texture():
    """Each texel's colour says where on the head it is."""
    return atlas().paint(head().mean) / 300 + 0.5


@pytest.mark.parametrize("whole", [False, True])
def test_a_frame_keeps_pixels_poses_and_clicks_together(whole):
    pose, nose = Pose(20, 5, 10, 2.5, 900, 500), head().mean[head().landmarks["nose_tip"]]
    x, y = pose.project(nose)[:2].round().astype(int)
    photo = np.zeros((1000, 1500, 3), np.uint8)
    photo[y - 4 : y + 5, x - 4 : x + 5] = 255
    frame = Frame.of(photo, None if whole else pose)
    spot = np.argwhere(frame.pixels[..., 0] > 100).mean(0)[::-1]
    assert spot == pytest.approx(frame.from_photo(pose).project(nose)[:2], abs=1)
    assert frame.to_photo(*(spot + 0.5) / len(frame.pixels)) == pytest.approx((x, y), abs=2)


def test_an_overlay_leaves_out_what_the_head_hides():
    def drawn(slant):
        blank = np.zeros((256, 256, 3), np.uint8)
        return with_model(blank, head().mesh(), portrait_pose(slant), [Part.COLOUR]).any(2).sum()

    assert drawn(0) > 300 and drawn(180) == 0


def test_only_unseen_skin_is_marked():
    weight = np.zeros((256, 256), np.float32)
    weight[:, :128] = 1
    face = FaceMap(np.full((256, 256, 3), 0.5, np.float32), weight)
    marked = (whole_texture(face) != whole_texture(face, marked=False)).any(2)
    assert np.array_equal(marked, ~face.seen)


def test_the_3d_head_has_its_texture_in_the_right_place():
    (surface,) = heads.textured(head().mesh(), (255 * position_texture()).astype(np.uint8)).data
    places = 300 * (np.asarray(surface.vertexcolor) - 0.5)
    assert np.median(np.abs(places - np.c_[surface.y, surface.z, surface.x])) < 1.5


def test_a_glb_opens_in_metres_with_its_texture_in_the_right_place():
    mesh = trimesh.load(io.BytesIO(to_glb(head().mesh(), position_texture())), "glb").to_mesh()
    assert len(mesh.faces) == len(head().triangles)
    places = 0.3 * (mesh.visual.material.to_color(mesh.visual.uv)[:, :3] / 255 - 0.5)
    assert np.median(np.abs(places - mesh.vertices)) < 0.0015


def match_of(*candidates, threshold=0.5):
    fit = Fit(Pose(), head().mean, np.zeros(len(head().expressions)))
    ranking = tuple(Candidate(*each) for each in candidates)
    return Match(ranking, threshold, Decision(ranking, Thresholds(2, 0)), fit, 1, None)


def test_a_ranking_shows_negative_evidence_and_no_threshold_and_colours_only_a_name():
    unnamed, named = (charts.ranking(match_of(("A", n), ("B", -7)), method="combined") for n in (1, 9))
    assert "evidence" in named.layout.xaxis.title.text and not named.layout.shapes
    assert named.layout.xaxis.range[0] < -7 and named.layout.xaxis.range[1] > 9
    assert [len(set(each.data[0].marker.color)) for each in (unnamed, named)] == [1, 2]


def test_names_are_no_markup_in_charts():
    figure = charts.ranking(match_of(("<b>$x$</b>", 0.9), ("007", 0.2)))
    assert figure.data[0].y == ("&lt;b&gt;&#36;x&#36;&lt;/b&gt;", "007")
    assert figure.layout.yaxis.type == "category"


def test_rates_draws_each_test_with_its_own_symbol():
    figure = charts.rates(PAPER)
    assert [list(trace.y) for trace in figure.data] == [list(row.values()) for row in PAPER.values()]
    assert len({trace.marker.symbol for trace in figure.data}) == 3
