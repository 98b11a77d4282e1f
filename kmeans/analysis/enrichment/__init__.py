"""Which functions a cluster is rich in: gene sets, the matching of names, and the test."""
