"""Turns a visit into HTML."""
