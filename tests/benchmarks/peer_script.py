"""The main command's files from pandas, scikit-learn and Pillow: peer_script.py FILE K"""

import sys

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.cluster import KMeans

table, k = pd.read_csv(sys.argv[1], sep="\t", header=None, index_col=0), int(sys.argv[2])
values = np.ascontiguousarray(table.to_numpy())
options = {"n_init": 1, "tol": 0, "max_iter": 100_000, "algorithm": sys.argv[3]}
labels = KMeans(k, init=values[:k], **options).fit(values).labels_

lines = []
for label in range(k):
    genes = table[labels == label].sort_index()
    lines += [f"Cluster {label + 1}", *genes.index]
    cells = genes.to_numpy()
    levels = (np.minimum(np.abs(cells) / 2, 1) * 255 + 0.5).astype(np.uint8)
    colours = np.dstack([levels * (cells > 0), levels * (cells < 0), np.zeros_like(levels)])
    size = 8 * cells.shape[1], min(4, 65_500 // len(cells)) * len(cells)
    Image.fromarray(colours).resize(size, Image.NEAREST).save(f"out_{label + 1}.jpg")
with open("out.txt", "w") as file:
    print(*lines, sep="\n", file=file)
print(*lines, sep="\n")
