"""Converts whole libraries of takes: in parallel, resumably, here or on a cluster."""
