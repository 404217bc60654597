"""Compiles programs, and runs them within limits. Knows nothing of problems or verdicts."""
