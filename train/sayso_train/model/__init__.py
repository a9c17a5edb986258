"""The network, and the file that it is written to."""
