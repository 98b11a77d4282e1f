"""The stages of `read_table`: lines, their dialect, the header, the columns, and the body."""
