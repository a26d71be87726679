"""The pictures of fits in three or more inputs."""
