"""Small worlds, their exact values, and the linear learning of values and of policies."""
