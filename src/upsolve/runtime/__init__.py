"""What every kernel stands on: memory, threads and C primitives."""
