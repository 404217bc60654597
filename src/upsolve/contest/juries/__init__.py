"""A jury makes the tests of a problem, knows their answers, judges outputs, and offers smaller inputs."""
