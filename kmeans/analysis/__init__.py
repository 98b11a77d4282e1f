"""From a table or a clustering to conclusions. Everything here returns data."""
