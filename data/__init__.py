"""The shipped tables, installed as kmeans.data. CREDITS.txt says whose they are."""
