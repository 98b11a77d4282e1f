"""What KMeans runs on: its data, starts and steps. Students need not read any of it."""
