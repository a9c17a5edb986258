"""Puts the real binary through crashes, outages and crowds. The tests and `make bench` share these parts."""
