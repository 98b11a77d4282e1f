"""The HTML report: what it says, the data that it draws, and its scripts and styles."""
