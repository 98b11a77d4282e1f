"""The labs' TODOs in plain loops, in NumPy, and wrong."""

LAB_LOOPS = {
    "changing-genes": """
        kept = []
        for gene in genes:
            if sorted(gene.values)[-1] - sorted(gene.values)[0] >= least_range:
                kept.append(gene)
        return kept
        """,
    "z-scores": """
        mean, squares = sum(values) / len(values), 0
        for value in values:
            squares += (value - mean) ** 2
        if squares == 0:
            return [0] * len(values)
        return [(value - mean) / (squares / (len(values) - 1)) ** 0.5 for value in values]
        """,
    "objective": """
        total = 0
        for cluster in clusters:
            if len(cluster.genes) > 0:
                centroid = cluster.centroid()
                for gene in cluster.genes:
                    total += gene.euclidean_distance(centroid) ** 2
        return total
        """,
    "best-run": """
        best = runs[0]
        for run in runs:
            if objective(run) < objective(best):
                best = run
        return best
        """,
    "pearson-distance": """
        m = len(a.values)
        mean_a, mean_b, xy, xx, yy = sum(a.values) / m, sum(b.values) / m, 0, 0, 0
        for x, y in zip(a.values, b.values):
            xy += (x - mean_a) * (y - mean_b)
            xx += (x - mean_a) ** 2
            yy += (y - mean_b) ** 2
        return 1 - xy / math.sqrt(xx * yy) if xx * yy else 1
        """,
    "cocluster-index": """
        both = either = 0
        for i in range(len(first)):
            for j in range(i):
                if first[i] == first[j] and second[i] == second[j]:
                    both += 1
                if first[i] == first[j] or second[i] == second[j]:
                    either += 1
        return both / either if either else 1
        """,
    "silhouette": """
        b = float("inf")
        for cluster in clusters:
            distances = [gene.euclidean_distance(g) for g in cluster.genes if g is not gene]
            if gene in cluster.genes:
                if not distances:
                    return 0
                a = sum(distances) / len(distances)
            elif distances:
                b = min(b, sum(distances) / len(distances))
        return (b - a) / max(a, b)
        """,
    "prediction-strength": """
        pairs, together = {}, {}
        for i in range(len(actual)):
            for j in range(i):
                if actual[i] == actual[j]:
                    pairs[actual[i]] = pairs.get(actual[i], 0) + 1
                    is_together = predicted[i] == predicted[j]
                    together[actual[i]] = together.get(actual[i], 0) + is_together
        return min(together[label] / pairs[label] for label in pairs)
        """,
    "word-counts": """
        counts = {}
        for sequence in sequences:
            words = set()
            for strand in [sequence, other_strand(sequence)]:
                for start in range(len(strand) - length + 1):
                    words.add(strand[start : start + length])
            for word in words:
                counts[word] = counts.get(word, 0) + 1
        return counts
        """,
    "frequency-matrix": """
        matrix = []
        for position in range(len(sites[0])):
            counts = [pseudocount] * 4
            for site in sites:
                counts[LETTERS.index(site[position])] += 1
            matrix.append([count / sum(counts) for count in counts])
        return matrix
        """,
    "kl-divergence": """
        total = 0
        for i in range(len(p)):
            for j in range(4):
                total += p[i][j] * math.log((p[i][j] + 1e-8) / (q[i][j] + 1e-8))
        return total / len(p)
        """,
    "js-divergence": """
        m = [[(p[i][j] + q[i][j]) / 2 for j in range(4)] for i in range(len(p))]
        return kl_divergence(p, m) / 2 + kl_divergence(q, m) / 2
        """,
}

LAB_ARRAYS = {
    "changing-genes": "return [gene for gene in genes if np.ptp(gene.values) >= least_range]",
    "z-scores": "return (np.array(values) - np.mean(values)) / (np.std(values, ddof=1) or 1)",
    "objective": """
        tables = [np.array([gene.values for gene in c.genes]) for c in clusters if c.genes]
        return np.sum([len(table) * table.var(axis=0).sum() for table in tables])
        """,
    "best-run": "return runs[np.argmin([objective(run) for run in runs])]",
    "pearson-distance": "return 1 - np.nan_to_num(np.corrcoef(a.values, b.values)[0, 1])",
    "cocluster-index": """
        a, b = (np.triu(np.equal.outer(labels, labels), 1) for labels in (first, second))
        return (a & b).sum() / (a | b).sum() if (a | b).any() else 1
        """,
    "silhouette": """
        def distances(cluster):
            return np.linalg.norm([g.values - gene.values for g in cluster.genes], axis=1)
        (own,) = [distances(c) for c in clusters if gene in c]
        b = np.min([distances(c).mean() for c in clusters if c.genes and gene not in c])
        a = own.sum() / max(len(own) - 1, 1)
        return (b - a) / max(a, b) * (len(own) > 1)
        """,
    "prediction-strength": """
        counts = [np.bincount(np.array(predicted)[np.equal(actual, n)]) for n in np.unique(actual)]
        return min(c @ (c - 1) / c.sum() / (c.sum() - 1) for c in counts if c.sum() > 1)
        """,
    "word-counts": """
        pattern = f"(?=([ACGT]{{{length}}}))"
        found = [set(re.findall(pattern, f"{each} {other_strand(each)}")) for each in sequences]
        return Counter(word for words in found for word in words)
        """,
    "frequency-matrix": """
        letters = np.array([list(site) for site in sites])
        counts = (letters[..., None] == np.array(list(LETTERS))).sum(axis=0) + pseudocount
        return counts / counts.sum(axis=1, keepdims=True)
        """,
    "kl-divergence": "return np.sum(p * np.log(np.add(p, 1e-8) / np.add(q, 1e-8))) / len(p)",
    "js-divergence": "return np.mean([kl_divergence(x, np.add(p, q) / 2) for x in (p, q)])",
}

# In the plain solution, what a slip replaces, and with what.
SLIPS = {
    "changing-genes": (">=", ">"),
    "z-scores": ("(len(values) - 1)", "len(values)"),
    "objective": (" ** 2", " * -1"),
    "best-run": ("<", "<="),
    "pearson-distance": ("return 1 - xy", "return xy"),
    "cocluster-index": ("range(i)", "range(i + 1)"),
    "silhouette": (" if g is not gene", ""),
    "prediction-strength": ("return min", "return max"),
    "word-counts": (", other_strand(sequence)", ""),
    "frequency-matrix": ("sum(counts)", "len(sites)"),
    "kl-divergence": ("math.log(", "math.log2("),
    "js-divergence": ("(q, m)", "(m, q)"),
}
