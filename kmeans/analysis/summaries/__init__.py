"""Numbers that figures draw: densities, group means, projections and recorded rounds."""
