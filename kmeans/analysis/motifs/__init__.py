"""DNA motifs in promoters, and the comparison of any motifs."""
