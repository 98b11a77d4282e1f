"""From values as measured to the genes that are worth clustering."""
