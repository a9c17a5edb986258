"""Measures the built product through its own interfaces: `make bench`."""
