"""Everything but the pages. Never imports Streamlit."""
