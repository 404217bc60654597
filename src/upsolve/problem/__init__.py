"""What a problem offers the tools, and what the problems share in offering it."""
