"""The cheapest cut, when edges have costs. docs/least-cost.md explains the method."""
