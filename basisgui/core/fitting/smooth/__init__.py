"""The smooth family: penalised fits whose smoothness is chosen by the evidence."""
