"""The building blocks of the app. Nothing else in facelib imports Streamlit."""
