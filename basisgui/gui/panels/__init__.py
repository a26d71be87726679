"""The parts of the window: each shows the study or a scene, and edits through the store."""
