"""python -m tests.benchmarks [WORD ...]: run the benchmarks whose names hold any WORD, or all."""

import importlib
import sys
import tempfile
from pathlib import Path

words = sys.argv[1:] or [""]
print("| Work | Ours | Best peer | Peer / ours | Target | Note |\n" + "| --- " * 6 + "|")
with tempfile.TemporaryDirectory() as scratch:
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        module = importlib.import_module(f"tests.benchmarks.{path.stem}")
        for name, benchmark in vars(module).items():
            if name.startswith("bench_") and any(word in f"{path.stem}.{name}" for word in words):
                for result in benchmark(Path(scratch)):
                    print(result.row(), flush=True)
