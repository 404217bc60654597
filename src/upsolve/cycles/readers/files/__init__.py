"""Reads the files that hold networks: one module for each format, and `network.read` for them all."""
