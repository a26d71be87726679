"""What the drawer's tabs show of one card."""
