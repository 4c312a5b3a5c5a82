"""Runs source on real LangGraph in worker processes, and records it."""
