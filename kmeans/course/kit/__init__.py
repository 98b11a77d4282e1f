"""What only the kit needs: its own modules, and the text of its other files."""
