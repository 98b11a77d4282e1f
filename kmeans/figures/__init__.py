"""Figures, the animation and the report. They draw what `analysis` has worked out."""
