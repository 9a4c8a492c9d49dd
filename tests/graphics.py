"""Fixtures for tests that draw or need a window."""
