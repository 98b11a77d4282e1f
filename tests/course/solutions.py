"""Correct solutions in different styles, and a way to put code into a kit's TODOs.

A solution has the code for each TODO's `raise` line, or a list where a TODO has several.
"""

import re
import shutil
import subprocess
import sys
import textwrap

from kmeans.course.grading.archives import unpack
from kmeans.course.grading.submissions import make_submission
from kmeans.course.kit.assignment import load_assignment

LOOPS = {
    "gene-equality": [
        """
        if not isinstance(other, Gene):
            return False
        return self.name == other.name
        """,
        "return hash(self.name)",
    ],
    "euclidean": """
        total = 0
        for i in range(len(self.values)):
            total += (self.values[i] - other.values[i]) ** 2
        return math.sqrt(total)
        """,
    "spearman": """
        total = 0
        for i in range(m):
            total += (self.ranks[i] - other.ranks[i]) ** 2
        return 6 * total / (m * (m**2 - 1))
        """,
    "cluster-set": ["self.genes = set()", "self.genes.add(gene)"],
    "cluster-equality": """
        if not isinstance(other, Cluster):
            return False
        return self.genes == other.genes
        """,
    "print-names": """
        names = []
        for gene in self.genes:
            names.append(gene.name)
        names.sort()
        for name in names:
            print(name)
        """,
    "centroid": """
        genes = list(self.genes)
        means = []
        for i in range(len(genes[0].values)):
            total = 0
            for gene in genes:
                total += gene.values[i]
            means.append(total / len(genes))
        return means
        """,
    "first-start": "return self.genes[:k]",
    "random-start": """
        random.seed(seed)
        return random.sample(self.genes, k)
        """,
    "assign": """
        centroids = [cluster.centroid() for cluster in clusters]
        new = [Cluster(centroid) for centroid in centroids]
        for gene in self.genes:
            best, smallest = 0, float("inf")
            for i in range(len(centroids)):
                d = distance(gene, centroids[i])
                if d < smallest:
                    best, smallest = i, d
            new[best].add_gene(gene)
        return new
        """,
    "loop": """
        while True:
            old = clusters
            clusters = self.assign_genes(old, distance)
            if clusters == old:
                break
        """,
    "main": """
        clusters = KMeans(path).perform_clustering(k, metric, init, seed)
        for i in range(k):
            print("Cluster", i + 1)
            clusters[i].print_gene_names()
            clusters[i].create_jpg(prefix, i + 1)
        save_listing(prefix, clusters)
        """,
}

ARRAYS = {
    "gene-equality": [
        "return self.name == other.name if isinstance(other, Gene) else NotImplemented",
        "return hash(('gene', self.name))",
    ],
    "euclidean": "import numpy as np\nreturn np.linalg.norm(self.values - other.values)",
    "spearman": """
        rho = 1 - 6 * ((self.ranks - other.ranks) ** 2).sum() / (m**3 - m)
        return 1 - rho
        """,
    "cluster-set": ["self.genes = set()", "self.genes |= {gene}"],
    "cluster-equality": "return isinstance(other, Cluster) and not self.genes ^ other.genes",
    "print-names": "print(*sorted(gene.name for gene in self), sep='\\n')",
    "centroid": "import numpy as np\nreturn np.mean([gene.values for gene in self], axis=0)",
    "first-start": "return tuple(self.genes[:k])",
    "random-start": """
        import numpy as np
        return np.random.default_rng(seed).choice(np.array(self.genes), k, replace=False)
        """,
    "assign": """
        import numpy as np
        centroids = [cluster.centroid() for cluster in clusters]
        new = tuple(map(Cluster, centroids))
        table = np.array([[distance(gene, each) for each in centroids] for gene in self.genes])
        for gene, label in zip(self.genes, table.argmin(axis=1)):
            new[label].add_gene(gene)
        return new
        """,
    "loop": """
        previous = None
        while previous is None or any(a != b for a, b in zip(previous, clusters)):
            previous, clusters = clusters, self.assign_genes(clusters=clusters, distance=distance)
        """,
    "main": """
        kmeans = KMeans(path)
        clusters = kmeans.perform_clustering(k, metric, seed=seed, init=init)
        save_listing(prefix, clusters)
        for n, cluster in enumerate(clusters, start=1):
            cluster.create_jpg(prefix, n)
            print(f"Cluster {n}")
            cluster.print_gene_names()
        """,
}

# As a Java programmer writes: counters, flags, sentinels, and no tool that Java lacks.
JAVA = {
    "gene-equality": [
        """
        if other is self:
            return True
        if other is None or type(other) != type(self):
            return False
        return other.name == self.name
        """,
        """
        code = 0
        for letter in self.name:
            code = (31 * code + ord(letter)) % 4294967296
        return code
        """,
    ],
    "euclidean": """
        i, total = 0, 0.0
        while i < len(other.values):
            total = total + math.pow(other.values[i] - self.values[i], 2)
            i += 1
        return math.pow(total, 0.5)
        """,
    "spearman": """
        rho = 1.0
        for mine, theirs in zip(self.ranks, other.ranks):
            rho -= 6.0 * (mine - theirs) * (mine - theirs) / ((m - 1) * m * (m + 1))
        return 1.0 - rho
        """,
    "cluster-set": ["self.genes = set([])", "if gene not in self.genes:\n    self.genes.add(gene)"],
    "cluster-equality": """
        if type(other) is not Cluster or len(self) != len(other):
            return False
        for gene in self:
            if gene not in other:
                return False
        return True
        """,
    "print-names": """
        left = [gene.name for gene in self.genes]
        while len(left) > 0:
            print(left.pop(left.index(min(left))))
        """,
    "centroid": """
        some = self.genes.pop()
        self.genes.add(some)
        sums = [0.0] * len(some.values)
        for gene in self.genes:
            for j in range(0, len(sums)):
                sums[j] += gene.values[j]
        return [value / len(self.genes) for value in sums]
        """,
    "first-start": """
        chosen = []
        for i in range(k):
            chosen.append(self.genes[i])
        return chosen
        """,
    "random-start": """
        generator, pool, chosen = random.Random(seed), list(self.genes), []
        for _ in range(k):
            chosen.append(pool.pop(generator.randint(0, len(pool) - 1)))
        return chosen
        """,
    "assign": """
        new = []
        for cluster in clusters:
            new.append(Cluster(cluster.centroid()))
        for gene in self.genes:
            best = 0
            for i in range(1, len(clusters)):
                so_far = distance(gene, clusters[best].centroid())
                if distance(gene, clusters[i].centroid()) < so_far:
                    best = i
            new[best].add_gene(gene)
        return new
        """,
    "loop": """
        changed = True
        while changed:
            new = self.assign_genes(clusters, distance)
            changed = False
            for i in range(k):
                if not new[i] == clusters[i]:
                    changed = True
            clusters = new
        """,
    "main": """
        kmeans = KMeans(path)
        kmeans.perform_clustering(k, metric, init, seed)
        number = 0
        for cluster in kmeans.clusters:
            number += 1
            print("Cluster " + str(number))
            cluster.print_gene_names()
            cluster.create_jpg(prefix, number)
        save_listing(prefix, kmeans.clusters)
        """,
}

# Debug prints, a helper module, state of its own, sums in reverse, and a loop that also assigns.
CHATTY = {
    **LOOPS,
    "euclidean": """
        from kmeans.helpers import squares
        print("comparing", self.name, other.name)
        return squares(self.values, other.values) ** 0.5
        """,
    "spearman": """
        from kmeans.helpers import squares
        return squares(self.ranks, other.ranks) * 6 / m / (m * m - 1)
        """,
    "cluster-set": [
        "self.genes, self.names = set(), []",
        """
        if gene not in self.genes:
            self.names.append(gene.name)
        self.genes.add(gene)
        """,
    ],
    "print-names": """
        print("DEBUG:", len(self.genes), "genes")
        for name in sorted(self.names):
            print(name)
        """,
    "centroid": """
        rows = [gene.values.tolist() for gene in sorted(self.genes, key=lambda g: g.name)]
        return tuple(sum(value / len(rows) for value in column[::-1]) for column in zip(*rows))
        """,
    "random-start": """
        generator, chosen = random.Random(seed), []
        while len(chosen) < k:
            gene = generator.choice(self.genes)
            if gene not in chosen:
                chosen.append(gene)
        return chosen
        """,
    "loop": """
        import time
        while True:
            new = [Cluster(cluster.centroid()) for cluster in clusters]
            centroids = [cluster.centroid() for cluster in new]
            for gene in self.genes:
                distances = tie_close_distances([distance(gene, each) for each in centroids])
                new[distances.index(min(distances))].add_gene(gene)
            print("sizes", [len(cluster) for cluster in new])
            time.sleep(0.001)
            if new == clusters:
                break
            clusters = new
        """,
}
HELPERS = (
    "def squares(a, b):\n    return sum((x - y) ** 2 for x, y in zip(a.tolist(), b.tolist()))\n"
)
CORRECT = {"loops": LOOPS, "arrays": ARRAYS, "java": JAVA, "chatty": CHATTY}
SOURCES = ("gene.py", "cluster.py", "k_means.py", "main.py")


def filled(source, solution):
    waiting = {
        task: [code] if isinstance(code, str) else list(code) for task, code in solution.items()
    }

    def answer(match):
        code = (waiting.get(match[2]) or [None]).pop(0)
        if not code:
            return match[0]
        code = textwrap.dedent(code).strip("\n")
        if match[2] == "loop" and "self.clusters = clusters" not in source:  # as kits once had it
            code += "\nself.clusters = clusters\nreturn clusters"
        return textwrap.indent(code, match[1])

    return re.sub(r'( +)raise NotStarted\("([a-z-]+)"\)', answer, source)


def fill_in(kit, folder, solution, login="", partner=""):
    """A copy of the kit with these TODOs done. Code that is None leaves its `raise` line."""
    shutil.copytree(kit, folder)
    for name in SOURCES:
        path = folder / "kmeans" / name
        text = filled(path.read_text(), solution)
        if login:
            header = f"# Names: Student One\n# Logins: {login} {partner}\n"
            text = text.replace("# Names:\n# Logins:\n", header)
        path.write_text(text)
    (folder / "kmeans" / "helpers.py").write_text(HELPERS)
    (folder / "readme.txt").write_text(readme(kit, login, partner))
    return folder


def make_results(folder):
    """Do the runs that are to be handed in."""
    for run in load_assignment(folder).runs:
        command = [sys.executable, *run.command.split()[1:]]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def one_submission(folder, staging):
    return make_submission(folder.name, unpack(folder, staging), {})


def readme(kit, login, partner=""):
    text = (kit / "readme.txt").read_text()
    text = text.replace("Name:", "Name: Student One" if login else "Name:")
    text = text.replace("Login:", f"Login: {login}")
    return text.replace("Partner's login:", f"Partner's login: {partner}")
