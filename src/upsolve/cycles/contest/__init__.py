"""The judges' format, rules and test cases."""
