"""What the three pages about fits share: captions, curves and maps."""
