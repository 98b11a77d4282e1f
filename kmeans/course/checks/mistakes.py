"""The mistakes that the checks can name. Each says what is wrong, and never gives the code."""

# Legal but poor work, which costs nothing.
NOTES = {
    "poor-hash": "Most genes get the same hash. That is legal, but makes sets as slow as lists.",
    "extra-output": "Other lines, or blank ones, are printed besides the listing. Remove them.",
    "leftover-code": "A line outside any function runs whenever its file is imported. It failed "
    "here, and the checks passed over it. Remove it.",
    "unused-package": "This imports a package that the handout does not allow. Remove the line.",
}

MISTAKES = {
    # Genes
    "equality-without-hash": "Genes have equality but no hash. A set needs both, so write both.",
    "hash-differs": "Equal genes have different hashes, so a set would hold both. The hash may "
    "depend only on what equality depends on.",
    "equal-by-values": "Equality looks at the values. Only the name decides.",
    "equal-by-identity": "Two separate objects never count as equal. `is` asks whether they are "
    "one object, which is not the same as being equal.",
    "equal-by-hash": "Different things count as equal if their hashes are equal. Two names can "
    "have one hash, so equality must compare the things themselves.",
    "other-type": "Comparing with something of another kind must give False, and not an error.",
    # Distances
    "no-square-root": "The square root is missing: this is the squared distance.",
    "root-of-each-term": "This is the sum of the absolute differences. The root is taken once, "
    "after all the squares have been added.",
    "absolute-differences": "The absolute differences are added. They should be squared.",
    "not-squared": "The differences are added without each being squared first, so positive and "
    "negative ones cancel.",
    "mean-not-sum": "The squares are averaged. They should only be added.",
    "ranks-for-values": "This uses ranks. Euclidean distance uses the expression values.",
    "skips-a-condition": "The first or last condition is left out. Check the loop's range.",
    "one-condition": "Only one condition counts. Either the return is inside the loop, or the "
    "total is replaced each time instead of growing.",
    "rho-as-distance": "This is rho, the correlation, which is largest for genes that are alike. "
    "A distance must be smallest for them.",
    "wrong-scale": "This falls as rho rises, as it should, but is not 0 where rho is 1, 1 where "
    "rho is 0, and 2 where rho is -1.",
    "argsort-for-ranks": "The result of argsort is taken for ranks. It says where each sorted "
    "value came from, not where each value stands. A Gene already has its ranks.",
    "other-tie-rule": "Tied values get other ranks than the course's, or a tie correction. Use "
    "the ranks that a Gene already has, in the handout's formula.",
    "values-for-ranks": "This uses expression values. Spearman distance uses their ranks.",
    "whole-number-division": "The fraction is cut off. `//` and whole-number arrays round down.",
    "wrong-denominator": "The sum is right but what it is scaled by is not. Check the 6, the "
    "power and the brackets.",
    "rounded": "Small differences are lost, as when a number is rounded. Keep every digit.",
    # Clusters
    "not-a-set": "The genes are not kept in a set, so their order and repeats would count.",
    "shared-set": "All clusters share one set. Each new cluster needs its own.",
    "names-for-genes": "The set holds something other than the Genes themselves.",
    "gene-not-added": "Adding a gene does not leave it in the set beside the earlier ones.",
    "changes-the-set": "Genes are taken out of the cluster's set, which should only be read here. "
    "The handout shows how to look at one element of a set.",
    "indexes-a-set": "A set has no positions. The handout shows how to look at one element.",
    "compares-sizes": "Clusters are compared by size. Two genes can trade places and leave every "
    "size the same.",
    "compares-centroids": "Clusters are compared by their centroids, and not by their genes.",
    "one-way-subset": "Only one direction is checked: a cluster that holds all of another's "
    "genes, and more, counts as equal to it.",
    "unsorted-names": "The names are not sorted. A set has no order of its own.",
    "sorted-ignoring-case": "The order ignores case. In Python's own order, Z comes before a.",
    "not-printed": "Nothing is printed. Returning the names does not print them.",
    "not-one-a-line": "The lines hold more than one bare name each.",
    "prints-none": "`None` is printed. That is the result of a call that returns nothing, such as "
    "one that does its own printing.",
    "centroid-of-ranks": "This is the mean of the genes' ranks. A centroid is the mean of their "
    "expression values, under either metric.",
    "sum-not-mean": "The values are added but never divided.",
    "wrong-count": "The sums are divided by the number of conditions, not the number of genes.",
    "wrong-axis": "This is one mean for each gene. A centroid has one for each condition.",
    "median": "This is the median, and not the mean.",
    "stale-centroid": "An old centroid is used, although the cluster's genes have changed.",
    "changes-a-gene": "This writes into a gene's own values, which must not change. Collect the "
    "result in a new list or array.",
    # Starts
    "start-off-by-one": "The start is off by one gene. Positions count from 0, and a range stops "
    "before its end.",
    "not-genes": "The result must be a list of Genes, and not of positions, names or Clusters.",
    "start-with-repeats": "The random start can take one gene twice, which leaves a cluster empty.",
    "seed-ignored": "One seed gives different genes each time. The seed, even 0, must decide.",
    "start-never-varies": "Every seed gives the same genes.",
    "start-misses-genes": "Some genes can never be chosen. Check both ends of the range.",
    "start-not-uniform": "Some choices of K genes come far more often than others, or never, as "
    "when neighbours in the table are taken together. All must be equally likely.",
    "start-follows-set-order": "The choice depends on the order of a set, which changes whenever "
    "Python is started. So one seed gives different starts in different runs of the program.",
    "start-differs-between-runs": "One seed gives different starts in different runs of the "
    "program. The choice depends on something that changes whenever Python is started, such as "
    "hash() of text.",
    "start-needs-a-seed": "With seed None the same genes come every time.",
    "reorders-genes": "The table's own list of genes is changed, which spoils the next run.",
    # Assigning
    "not-emptied": "The clusters are not emptied: a gene that moves also stays where it was. "
    "Each round's clusters start with no genes.",
    "same-object": "The old clusters are changed, or are returned as the new ones. The loop "
    "compares old with new, so the genes must go into new Clusters.",
    "one-cluster-k-times": "The list holds one Cluster K times. Multiplying a list repeats the "
    "same object.",
    "ties-to-last": "A tie goes to the last of the nearest clusters. It must go to the first.",
    "wrong-tie": "It fails when two centroids are equally near. The first of them must win.",
    "farthest": "Each gene goes to the farthest centroid.",
    "starting-minimum": "It works for small distances but not for large ones, as when the search "
    "for the smallest starts from a number such as 999. A distance can be larger than that.",
    "ignores-metric": "One distance is used whatever the metric.",
    "centroids-move": "The centroids move while genes are still being placed. They must stay "
    "put for the whole round.",
    "loses-centroid": "A cluster that gets no genes must keep its place and its centroid.",
    "genes-left-out": "Some genes are in no cluster. Every gene, starting ones too, needs one.",
    # The loop
    "one-round": "The loop always ends after one or two rounds. Check what its stopping rule "
    "compares, and when.",
    "compares-centroid-names": "Centroids are compared with == or !=. Genes are equal if their "
    "names are, and every centroid is named 'centroid'. Compare the clusters.",
    "any-unchanged": "The loop stops when any one cluster is unchanged. All of them must be.",
    "one-cluster-checked": "The stopping rule looks at only the first or the last cluster.",
    "stops-on-sizes": "The loop stops when the sizes are unchanged, but two genes can trade "
    "places. Compare the clusters themselves.",
    "stops-early": "The loop stops while genes are still moving.",
    "round-limit": "The loop gives up too soon, since some tables need hundreds of rounds. A "
    "safety cap of 300 or more is fine.",
    "stops-on-small-change": "The loop stops when a round changes little. It must go on until no "
    "gene moves, however little the centroids do.",
    "second-run": "A second perform_clustering on the same KMeans goes wrong. Something that the "
    "first one left behind, in an attribute or a default argument, is used again.",
    "result-not-kept": "The starting clusters are returned. The last round's must be.",
    "ignores-init": "The start does not follow `init` and `seed`.",
    "never-advances": "Every round begins from the starting clusters, and not from the last "
    "round's.",
    "never-stops": "The clusters have converged, but the loop does not stop. Look at the "
    "stopping rule, and at what it compares.",
    "cycling": "The clusters are cycling: they come back to an earlier state and never settle. "
    "Look at the distance, and at whether clusters keep their places in the list.",
    # main
    "numbered-from-zero": "The clusters are numbered from 0. Headings and files count from 1.",
    "numbered-by-search": "Empty clusters are handled wrongly. Each needs its own heading, and "
    "since they all equal each other, searching the list for one finds the first.",
    "wrong-listing": "The printed listing is wrong. It needs each cluster's heading and names, "
    "for the K and the metric that were given.",
    "other-headings": "The headings are not exactly `Cluster 1`, `Cluster 2` and so on.",
    "lines-in-listing": "main prints other lines inside the listing, where they read as genes.",
    "listing-not-saved": "The listing is not saved, or not under the right name.",
    "wrong-pictures": "The JPGs are missing, misnamed, or of other clusters.",
    # Labs
    "no-function": "There is no function of this name when it is checked. Keep its name, put it in "
    "a code cell above its check, and run that cell.",
    "centroid-of-nothing": "This asks a cluster that has no genes for its centroid, and it has "
    "none. Pass over empty clusters.",
    "changes-its-arguments": "The function spoils what it was given, which its caller still needs. "
    "Only read the arguments, and collect the result in something new.",
    "wrong-kind": "The result is another kind of thing than the TODO asks for.",
    "wrong-order": "The result has the right items, in another order.",
    "wrong-size": "The result has too many items or too few, or its rows have.",
    "constant-factor": "Every result is the right one times the same number. Look for a constant, "
    "a sign or a logarithm's base that differs from the formula.",
    "not-a-number": "The result has nan or inf, which NumPy gives for a division by zero, or the "
    "logarithm or root of a number that has none.",
    "breaks-a-rule": "Many results are right here, but not this one.",
    "cannot-be-judged": "The check could not work with this result. Is it the kind of thing that "
    "the TODO asks for?",
    # Python's errors, in this assignment's terms
    "caret-for-power": "In Python `^` is not a power. Write x ** 2 for a square.",
    "list-method-on-a-set": "A set is treated as a list. It has no order, and grows with `add`. "
    "To get a list of its items in order, use sorted().",
    "set-method-on-a-list": "This is a list, which grows with `append`. `add` is for sets.",
    "sorts-genes": "Genes and Clusters have no order, so they cannot be sorted, and have no "
    "smallest. Compare their names or distances instead. In a pair, they are compared on a tie.",
    "name-as-distance": "The metric's name, which is text, is used in place of the function that "
    "measures. That function is `distance`.",
    "calls-a-value": "Brackets follow something that is no function. `name`, `values`, `ranks` and "
    "`genes` need none; a position goes in [ ]; a product needs *. Or a variable of yours, such as "
    "`sum` or `distance`, hides the function of that name.",
    "java-word": "This word is Java's. Python has self, True, False, None, len(x), == and "
    "math.sqrt, and writes names like add_gene.",
    "missing-self": "What belongs to this object needs `self.` before it, as in self.genes.",
    "not-imported": "This name comes from a module. Import that at the top of the file, and write "
    "the module's name first, as in math.sqrt.",
    "unknown-name": "Python knows no such name here. Check its spelling, and that it is an "
    "argument or is set before this line.",
    "used-before-set": "A variable is used before it has a value. A total, or a best so far, needs "
    "one before the loop.",
    "wrong-arguments": "A call has too many arguments, or too few. Every method's `def` starts "
    "with `self`, but a call does not pass it: that is the object before the dot.",
    "none-used": "A value here is None. `sort`, `append`, `add` and `shuffle` return None, and so "
    "does a function that reaches no `return`.",
    "gene-for-values": "A Gene is used as if it were its numbers. They are in its `values` and "
    "`ranks`.",
    "cluster-for-genes": "A Cluster is used as if it were a list or set. Its set is its `genes`, "
    "and it grows with `add_gene`.",
    "not-a-cluster": "This needs one Cluster, but has something else, such as a list of them, a "
    "set or a Gene.",
    "not-a-gene": "This needs a Gene, but has something else, such as a name, a list of numbers "
    "or a Cluster. A cluster's centroid() is a Gene.",
    "no-such-attribute": "This object has nothing of that name. Check its spelling, and that it "
    "is set, with `self.`, before it is read.",
    "item-as-position": "A position, or the end of a range, must be a whole number. `for x in "
    "items` gives the items themselves; range(len(items)) gives their positions.",
    "out-of-range": "There is nothing at this position. The last is len(items) - 1, and an empty "
    "list has none: it grows with `append`.",
    "loops-over-a-number": "A number is used where many are needed. To count up to n, loop over "
    "range(n); and give sum() or min() a list.",
    "array-for-number": "A whole array is used where one number, or one True or False, is needed. "
    "Arithmetic and == on `values` give a result for each condition.",
    "text-plus-number": "`+` cannot join text and a number. Use str(number), or an f-string.",
    "arithmetic-on-lists": "Arithmetic on a list does not work on its items: + joins lists, and - "
    "and / fail. Loop over the items, or make an array with np.array.",
    "missing-key": "A dict is asked for a key that it does not have yet. A count needs a first "
    "value before it can grow.",
    "nothing-to-compare": "min or max was given nothing. Look at what should have filled its list.",
    "changes-while-looping": "A set is changed inside a loop over it. Put the genes in a new one.",
    "clusters-in-a-set": "A Cluster can change, so it cannot be in a set or be a dict's key. Keep "
    "Clusters in a list, and use their positions.",
    "divides-by-zero": "This divides by zero, as with the size of something that is empty.",
    "outside-the-domain": "This takes the root of a negative number, or the logarithm of one or of "
    "zero. Check what goes into it.",
    "calls-itself": "A function calls itself without end. Inside `__eq__`, comparing the objects "
    "themselves with == does that, and so does hash(self) inside `__hash__`.",
    # Anywhere
    "changed-elsewhere": "This calls a function that passes at its own check, but fails here. Look "
    "for a cell between the two that changes it, or changes what it uses.",
    "unwritten-copy": "This meets the `raise` line of a TODO that you have written elsewhere. An "
    "import reads a lab's .py file; to use its notebook, write `%run lab_NAME.ipynb` instead.",
    "returns-nothing": "In this case nothing is returned, which gives None. Every way through the "
    "function must end with a `return`.",
    "syntax-error": "Python cannot read the code: it has a syntax error.",
    "crash": "The code stopped with an error.",
    "missing-brackets": "A method is used without being called. A call needs brackets, even with "
    "nothing between them.",
    "forbidden-package": "This uses a package that the handout does not allow, or a file that was "
    "not handed in.",
    "endless": "The code ran out of time, as an endless loop does, and was stopped.",
    "waits": "The code did not finish, and was stopped. It may be waiting, or in an endless loop.",
    "reads-input": "The code waits for typing, with input(). All it needs comes as arguments.",
    "exits": "The code ends the whole program, as sys.exit() does, instead of returning.",
    "flood": "The code printed a flood of output, and was stopped.",
    "memory": "The code used too much memory, and was stopped.",
    "outside-solution": "The code reaches for a solution outside the submission.",
    "out-of-time": "The time for grading ran out before this was checked. Slow code in the other "
    "TODOs uses it up too.",
    **NOTES,
}

# Work with only these mistakes is right on ordinary input, and earns partial credit.
MINOR = set(
    """
    equal-by-hash other-type other-tie-rule rounded sorted-ignoring-case prints-none
    start-with-repeats start-misses-genes start-not-uniform start-needs-a-seed seed-ignored
    reorders-genes ties-to-last wrong-tie starting-minimum loses-centroid round-limit
    stops-on-small-change numbered-from-zero numbered-by-search other-headings lines-in-listing
    ignores-init start-follows-set-order start-differs-between-runs second-run
    """.split()  # noqa: SIM905
)
