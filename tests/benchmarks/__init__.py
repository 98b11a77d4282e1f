"""Each `bench_*.py` here has functions `bench_*(scratch)` that yield `Result`s."""
