"""Turns users' files and objects into the solver's input."""
