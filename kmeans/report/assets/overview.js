// The overview: a band for each cluster.

function setUpOverview() {
  const limits = padded(report.profileLimits);
  const bands = clusters.map(({ number }) => {
    const band = byId(`cluster-${number}`);
    const [curve, cells] = band.querySelectorAll("canvas");
    return { band, curve, cells };
  });
  let ticks, gutter, axis;
  document.querySelectorAll(".key").forEach(fillKey);

  function drawBand(label) {
    const { band, curve, cells } = bands[label], { first, drawn } = clusters[label];
    const chart = new Chart(curve, { left: gutter }).limits(axis.limits, limits);
    chart.yAxis(ticks);
    drawProfiles(chart, label, report.geneLines);
    const heat = new Chart(cells, { left: STRIPES }), gene = markedIn(label), row = heat.height / drawn;
    if (drawn) drawCells(heat, first, drawn, 0, heat.height);
    if (gene !== null) drawFrame(heat, STRIPES + 1, (gene - first) * row, heat.width - STRIPES - 2, row);
    const isHere = view.gene !== null && packed.labels[view.gene] === label;
    band.querySelector(".found").textContent = isHere ? nameParts(view.gene)[0] : "";
  }

  bands.forEach(({ band, curve, cells }, label) => {
    const { first, drawn } = clusters[label];
    const cellAt = (chart, x, y) => [
      first + clamp(Math.floor((y / chart.height) * drawn), 0, drawn - 1),
      chart.column(x, WIDTH),
    ];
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
    axis = new NameAxis(report.points, curve.clientWidth - gutter);
    const columns = new NameAxis(conditions, cells.clientWidth - STRIPES, true);
    for (const [id, isTop] of [["top-ruler", true], ["bottom-ruler", false]]) {
      const [left, right] = byId(id).children;
      axis.fill(left, gutter);
      columns.fill(right, STRIPES, isTop ? report.bars : []);
    }
    for (const own of document.querySelectorAll(".own-axis > :first-child")) axis.fill(own, gutter);
    byId("top-ruler").classList.toggle("short", byId("top-ruler").offsetHeight < 70);
    range(bands.length).forEach(drawBand);
  };
}
