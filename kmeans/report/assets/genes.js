// What an analysis knows of every gene of its input, clustered or not.

/** Adds the genes that are in no cluster to those that can be found. */
function setUpGenes() {
  if (!report.study) return;
  const { names, symbols } = packed.genes, known = new Set(noun === "gene" ? packed.names : []);
  packed.rowOfGene = new Map(names.map((name, row) => [name, row]));
  packed.firstExtra = packed.names.length;
  packed.labels = Array.from(packed.labels);
  names.forEach((name, row) => {
    if (known.has(name)) return;
    packed.names.push(name);
    packed.commonNames.push(symbols[row] === name ? "" : symbols[row]);
    packed.labels.push(-1);
  });
}

function describeChange(difference) {
  const { groups, isLog2 } = report.study, size = Math.abs(difference);
  const amount = isLog2 ? `${number(2 ** size, 3)}-fold` : `${number(size, 3)} (in the table's own unit)`;
  const log = isLog2 ? ` (log2 fold change ${decimal(difference)})` : "";
  if (groups.length > 2) return `${amount} from its lowest group to its highest${log}`;
  return `${amount} ${difference < 0 ? "lower" : "higher"} in ${groups[1]} than in ${groups[0]}${log}`;
}

/** A line for each fact; none if this is a sample, or the page is of no analysis. */
function geneFacts(gene) {
  if (!report.study || (noun === "sample" && gene < packed.firstExtra)) return [];
  const { groups, unit } = report.study, { reasons, reasonOf, means } = packed.genes;
  const row = packed.rowOfGene.get(packed.names[gene]);
  const [difference, fdr, phase, amplitude] = ["difference", "fdr", "phase", "amplitude"]
    .map((key) => packed.genes[key]?.[row] ?? null);
  const test = [
    difference !== null && describeChange(difference),
    phase !== null && `Peaks at ${number(phase, 3)}, with an amplitude of ${number(amplitude, 3)}`,
    fdr !== null && `FDR ${number(fdr, 2)}`,
  ];
  const own = means.slice(row * groups.length, (row + 1) * groups.length)
    .map((mean, group) => `${groups[group]}: ${mean === null ? "missing" : number(mean, 3)}`);
  return [
    reasons[reasonOf[row]],
    markerFact(row),
    test.filter(Boolean).join("; "),
    own.length && `Means, in ${unit}. ${own.join("; ")}`,
  ].filter(Boolean);
}

function markerFact(row) {
  if (noun !== "sample") return "";
  for (const [label, markers] of packed.markers.entries()) {
    const [, difference, t] = markers.find(([own]) => own === row) ?? [];
    if (t) return `A marker of ${titleOf(label)}: ${difference} above the other samples, t = ${t}`;
  }
  return "Not a marker of any cluster.";
}

function showGeneCard(gene, facts) {
  const [name = "", ...others] = gene === null ? [] : nameParts(gene);
  byId("gene-name").textContent = name;
  byId("gene-common").textContent = shorten(others.join(" · "), 200);
  byId("gene-facts").textContent = facts.join("\n");
}
