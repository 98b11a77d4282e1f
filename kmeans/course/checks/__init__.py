"""The checks of a solution. They hold no solution, and are copied into the kit as they are."""
