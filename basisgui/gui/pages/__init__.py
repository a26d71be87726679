"""What each page shows for a study. All of it runs on a worker, or with no window at all."""
