"""The compiled loops. They check nothing: their callers do."""

from upsolve.runtime.levels import prefer_widest

prefer_widest(__path__)
