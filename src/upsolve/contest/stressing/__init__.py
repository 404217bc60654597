"""Runs a program on many cases, within limits, and shrinks what fails."""
