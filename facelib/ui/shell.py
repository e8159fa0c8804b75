"""What surrounds every page: the navigation, the style, and news of the networks and the gallery."""

from collections.abc import Mapping, Sequence
from itertools import chain

import streamlit as st
from PIL import Image
from streamlit.navigation.page import StreamlitPage

from facelib.errors import FacelibError, ModelsMissing
from facelib.figures.overlays import clay
from facelib.landmarks.identity import identity_network, why_no_network
from facelib.landmarks.networks import models_present
from facelib.model.head import head
from facelib.settings import Matcher
from facelib.synthesis.render import portrait_pose
from facelib.ui import tour
from facelib.ui.lessons.lab.running import opening_run
from facelib.ui.server.jobs import once
from facelib.ui.server.networks import best_matcher, why_missing
from facelib.ui.state import samples
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import saving
from facelib.ui.widgets.cells import aside, notice
from facelib.ui.widgets.components import WEB, follow_scroll
from facelib.ui.widgets.controls import prepare_controls


@once
def _icon() -> Image.Image:
    """Our own, because Streamlit fetches its named icons from another host."""
    return Image.fromarray(clay(head().mesh(), portrait_pose(25, size=64), 64))


@once
def warm_up(matcher: Matcher) -> None:
    """Prepare the samples in the background, one job after the other so as to leave a core to the pages."""
    samples.warm_up(matcher).outcome.add_done_callback(lambda done: done.exception() or opening_run(matcher))


def _identity_news(page: str) -> bool:
    """Say on a visit's first page if there is no identity network. False if the one named is unusable."""
    first_page = st.session_state.setdefault("first-page", page)
    try:
        with st.spinner("Fetching the identity network. This happens once, and takes 11 MB."):
            network = identity_network()
    except ModelsMissing as error:
        notice(f"{error} Mend that, or set FACELIB_NETWORK to none to do without, and start the app again.")
        return False
    if page != first_page:
        st.session_state["first-page"] = ""
    elif not network:
        aside(str(why_no_network()).replace("`", ""))
    return True


def _news() -> None:
    if not models_present():
        with st.spinner("Fetching the face-finding networks. This happens once, and takes 36 MB."):
            if reason := why_missing():
                notice(f"{reason} The app uses it now, and it needs a plain background.")
    workspace().refresh()
    saving.news()


def run(*pages: StreamlitPage, groups: Mapping[str, Sequence[StreamlitPage]]) -> None:
    """Show the page that is asked for. The `pages` have a link each, and the `groups` a menu each."""
    page = st.navigation({"": list(pages), **groups}, position="top")
    st.set_page_config(f"{page.title} · facelib", _icon(), layout="wide")
    st.html(WEB / "style.css")
    prepare_controls(page.title)
    with st.container(key="news"):  # Always there, so that news does not restart the page's 3D views.
        _news()
        usable = _identity_news(page.title)
        tour.guide(page.url_path or "start")
        follow_scroll()
    if not usable:
        return
    warm_up(best_matcher())
    try:
        page.run()
    except FacelibError as error:
        notice(str(error))
    lessons = list(chain(*groups.values()))
    if page in lessons[:-1]:
        following = lessons[lessons.index(page) + 1]
        st.page_link(following, label=f"**Next: {following.title}** →")
