"""The student kit, its checks, comparison of results, and grading."""
