"""The pages: Streamlit hosts them, Python renders them, and the browser adds gestures and stepping."""
