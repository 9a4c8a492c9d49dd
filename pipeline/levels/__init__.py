"""Checks and compiles map text."""
