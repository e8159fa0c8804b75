"""The app's pages. Start it with `facelib`, or with `streamlit run app.py`."""

import streamlit as st

from facelib.ui.server.addresses import keep_offline
from facelib.ui.server.memory import sweeping
from facelib.ui.shell import run


def main() -> None:
    run(
        st.Page("pages/start.py", title="Start", default=True),
        st.Page("pages/upload.py", title="Upload"),
        groups={
            "Lee and Ranganath": [
                st.Page("pages/face_model.py", title="Face model"),
                st.Page("pages/pose_matching.py", title="Pose matching"),
                st.Page("pages/synthesis.py", title="Synthesis"),
                st.Page("pages/recognition.py", title="Recognition"),
            ],
            "Kittler et al.": [
                st.Page("pages/scan.py", title="3D scan"),
                st.Page("pages/delighting.py", title="Delighting"),
                st.Page("pages/fisherfaces.py", title="Fisherfaces"),
            ],
            "Beyond": [
                st.Page("pages/network.py", title="Network"),
                st.Page("pages/skin.py", title="Skin"),
                st.Page("pages/experiments.py", title="Experiments"),
            ],
        },
    )


keep_offline()
# Without this wrapper, a link into `pages/` on a server that has just started would bypass `main`.
app = st.App(main, lifespan=sweeping)

if __name__ == "__main__":
    main()
