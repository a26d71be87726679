"""The menu bar, and the menus that buttons and plots open."""
