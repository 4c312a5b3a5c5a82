"""Reducers side by side on the same updates, and tests of how one behaves."""
