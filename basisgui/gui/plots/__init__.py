"""Drawing: these modules know arrays and pictures, and nothing of studies."""
