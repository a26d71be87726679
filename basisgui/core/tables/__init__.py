"""Reading tables of numbers from files, and turning their columns into observations."""
