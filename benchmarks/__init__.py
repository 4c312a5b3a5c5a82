"""Times the product beside `langgraph dev`, bare LangGraph and an empty Streamlit page. See docs/speed.md."""
