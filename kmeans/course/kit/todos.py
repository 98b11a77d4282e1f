"""What the kit leaves out of each method, and the hint that it puts there instead."""

# A method's body is blanked but for its docstring, and the statements that start like these.
# They all come before the TODO, since an editor shows lines after a `raise` as safe to delete.
KEPT = {
    "Gene.spearman_distance": ("m =", "if m < 2"),
    "Cluster.__init__": ("self._centroid =",),
    "KMeans.perform_clustering": ("distance =", "clusters ="),
    "main": ("prefix =",),
}

HINTS = {
    "Gene.__eq__": """
        return True if `other` is a Gene with the same name, and False
        otherwise (also if it is no Gene at all). The values play no part.
        Example: Gene("a", [1]) == Gene("a", [2]), but Gene("a", [1]) != Gene("b", [1]).""",
    "Gene.__hash__": """
        return a whole number by which a set can find this gene.
        Rule: equal genes must have equal hashes. Python's built-in hash() works on text.
        Example: len({Gene("a", [1]), Gene("a", [2])}) is 1.""",
    "Gene.euclidean_distance": """
        the x are self.values, and the y are other.values.
        In Python a power is **, not ^.
        Example: from (1, 2, 3) to (3, 5, 9) it is sqrt(4 + 9 + 36) = 7.""",
    "Gene.spearman_distance": """
        work out rho from self.ranks and other.ranks over the m conditions,
        as in the handout, and turn it into a distance.
        Example: ranks (0, 1, 2) and (0, 2, 1) have rho 0.5, and are at distance 0.5;
        (2, 0, 1) and (0, 2, 1) have rho -1, and are at distance 2.""",
    "Cluster.__init__": """
        give this cluster an empty set of its own, called self.genes.
        Example: len(Cluster().genes) is 0.""",
    "Cluster.add_gene": """
        put the gene into self.genes.
        Example: after adding Gene("a", [1]) twice, len(cluster.genes) is 1.""",
    "Cluster.mean_values": """
        return a list with one number for each condition:
        (the sum of that condition's values over self.genes) / (the number of genes).
        There is at least one gene, and next(iter(self.genes)) shows you one.
        `centroid`, below, turns your list into a Gene.
        Example: genes (1, 1, 4) and (3, 0, 4) give [2, 0.5, 4].""",
    "Cluster.print_gene_names": """
        print the name of each gene on a line of its own, in the order
        that Python sorts text.
        Example: genes named b, a and Z print as Z, then a, then b.""",
    "Cluster.__eq__": """
        return True if `other` is a Cluster with the same genes,
        and False otherwise (also if it is no Cluster at all).
        Example: {a, b} equals {b, a}, but not {a, c} or {a, b, c}.""",
    "KMeans.perform_clustering": """
        repeat rounds until one changes nothing. A round is a call of
        self.assign_genes, with the latest clusters and `distance`; it returns new ones.
        Rule: stop when every new cluster equals the old one at its place in the list.
        Store the last round's list in self.clusters, and return it.
        Setting self.iterations and self.stop_reason is optional.
        Example: {a} {b c d}, then {a b} {c d}, then {a b} {c d}: stop after 3 rounds.""",
    "KMeans.assign_genes": """
        return a list of new Clusters, one for each old one and in the same
        order, with each of self.genes in the one whose old centroid is nearest.
        - Ask each old cluster for its centroid() once; distance(gene, centroid) measures.
        - Cluster(centroid) makes an empty cluster that keeps that centroid if no gene arrives.
        - On a tie the first cluster wins.
        - Leave the old clusters as they are: the loop compares old with new.
        Example: with centroids 0 and 4, genes 1 and 2 go to the first, and 3 to the second.""",
    "KMeans.first_genes": """
        return a list of the first k Genes of self.genes, in order.
        Example: for genes a, b, c, d and k = 2 it is [a, b].""",
    "KMeans.random_genes": """
        return a list of k different Genes of self.genes, with every choice
        equally likely, and leave self.genes as it is. The `random` module is imported for you.
        Rule: the same seed (0 too) gives the same genes; seed None gives new ones each time.
        Example: for genes a, b, c, d and k = 2 it may be [d, b], but never [b, b].""",
    "main": """
        make a KMeans from `path`, and cluster it with k, metric, init and seed.
        For each cluster n = 1, 2, ... print the line "Cluster n" and then its gene names,
        and have the cluster draw its JPG, given `prefix` and n.
        Last, hand `prefix` and the list of clusters to save_listing.
        Example: clusters {b, a} and {c} print as Cluster 1, a, b, Cluster 2, c (a line each).""",
}
