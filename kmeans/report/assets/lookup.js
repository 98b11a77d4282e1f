// The page of an analysis without clusters: its samples, and a search for genes.

function showGene(gene) {
  showGeneCard(gene, geneFacts(gene));
  byId("gene").scrollIntoView({ block: "center" });
}

async function main() {
  await unpackAll();
  setUpGenes();
  setUpSearch();
  const draw = setUpSamples();
  draw();
  addEventListener("resize", draw);
  document.querySelector("main").setAttribute("aria-busy", false);
}

main().catch(showTrouble);
