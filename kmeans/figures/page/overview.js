// The overview: a band for each cluster.

function setUpOverview() {
  const limits = padded(report.profileLimits);
  const bands = clusters.map((_, label) => {
    const band = byId(`cluster-${label + 1}`);
    const [curve, cells] = band.querySelectorAll("canvas");
    return { band, curve, cells };
  });
  let ticks, gutter, axis;

  function drawBand(label) {
    const { band, curve, cells } = bands[label], { first, drawn } = clusters[label];
    const chart = new Chart(curve, { left: gutter }).limits(axis.limits, limits);
    chart.yAxis(ticks);
    drawProfiles(chart, label, report.geneLines);
    const heat = new Chart(cells), gene = markedIn(label), row = heat.height / drawn;
    if (drawn) drawCells(heat, first, drawn, 0, heat.height);
    if (gene !== null) drawFrame(heat, 1, (gene - first) * row, heat.width - 2, row);
    const isHere = view.gene !== null && packed.labels[view.gene] === label;
    band.querySelector(".found").textContent = isHere ? packed.names[view.gene] : "";
  }

  bands.forEach(({ band, curve, cells }, label) => {
    const { first, drawn } = clusters[label];
    const cellAt = (chart, x, y) => [
      first + clamp(Math.floor((y / chart.height) * drawn), 0, drawn - 1),
      chart.column(x, WIDTH),
    ];
    band.querySelector(".who").addEventListener("click", () => showCluster(label));
    if (!drawn) return;
    onHover(curve, (chart, x) => describeProfiles(label, chart, x));
    onHover(cells, (chart, x, y) => describeCell(...cellAt(chart, x, y)));
    cells.addEventListener("click", (event) => showGene(...cellAt(cells.chart, ...pointOf(event))));
  });

  viewListeners.push((before) => {
    if (before.gene === view.gene) return;
    const labels = new Set([before.gene, view.gene].map((gene) => packed.labels[gene]));
    for (const label of labels) if (label >= 0) drawBand(label);
  });

  return function draw() {
    const { curve, cells } = bands[0];
    ticks = roundTicks(limits, curve.clientHeight / 24);
    gutter = gutterFor(ticks);
    document.querySelector(".bands").style.setProperty("--gutter", `${gutter}px`);
    axis = new ConditionAxis(curve.clientWidth - gutter);
    const columns = new ConditionAxis(cells.clientWidth, true);
    for (const id of ["top-ruler", "bottom-ruler"]) {
      axis.drawAlone(byId(id).children[0], { left: gutter }, id === "top-ruler");
      columns.drawAlone(byId(id).children[1], {}, id === "top-ruler");
    }
    byId("top-ruler").classList.toggle("short", Math.max(axis.height, columns.height) < 60);
    range(bands.length).forEach(drawBand);
    document.querySelectorAll(".key").forEach(drawKey);
  };
}
