// Trust, and the conditions' distributions.

function drawSilhouettes(canvas) {
  const { curves, means, mean } = report.silhouettes, K = clusters.length;
  canvas.style.height = `${Math.max(260, 15 * K + 52)}px`;
  const limits = [Math.min(-0.1, extent(...curves)[0]), 1];
  const chart = new Chart(canvas, { left: 24, right: 40, top: 16, bottom: 34 }).limits(limits, [K, 0]);
  const ticks = roundTicks(limits, 6);
  for (const [value] of ticks) {
    chart.box(Math.round(chart.x(value)), chart.top, 1, chart.bottom - chart.top, value ? GRID : RULE);
  }
  chart.xAxis(ticks, "Silhouette; the dashed line is the mean");
  chart.text("Mean", chart.width, 6, { align: "right" });
  curves.forEach((curve, label) => {
    const yOf = (step) => chart.y(label + 0.07 + (0.86 * step) / curve.length);
    const steps = curve.flatMap((value, at) => [at, at + 1].map((step) => [chart.x(value), yOf(step)]));
    const middle = chart.y(label + 0.5), zero = chart.x(0);
    chart.path([[zero, yOf(0)], ...steps, [zero, yOf(curve.length)]], clusters[label].colour);
    chart.text(label + 1, 18, middle, { align: "right", colour: INK, font: BOLD });
    const text = curve.length ? decimal(means[label]) : "empty";
    chart.text(text, chart.width, middle, { align: "right", colour: INK });
  });
  chart.pen.setLineDash([3, 3]);
  chart.path([[chart.x(mean), chart.top], [chart.x(mean), chart.bottom]], INK, { width: 1 });
}

function drawElbow(canvas) {
  const { ks, distances } = report.elbow, K = clusters.length;
  const limits = padded(extent(distances), 0.1), ticks = roundTicks(limits, 5);
  const chart = new Chart(canvas, { left: gutterFor(ticks) + 18, right: 4, top: 6, bottom: 34 });
  chart.limits(padded(extent(ks)), limits).yAxis(ticks, "Mean distance to the centroid");
  chart.xAxis(ks.map((k) => [k, `${k}`]), "Number of clusters, K");
  const points = ks.map((k, at) => [chart.x(k), chart.y(distances[at])]), ours = points[ks.indexOf(K)];
  chart.path(points, QUIET, { width: 1.5 });
  chart.dots(points, 2.8, QUIET);
  chart.dots([ours], 6.5, INK, { width: 1.5 });
  const side = ours[0] < chart.right - 60 ? 1 : -1;
  const style = { align: side > 0 ? "left" : "right", colour: INK, font: BOLD };
  chart.text(`K = ${K}`, ours[0] + 8 * side, ours[1] - 14, style);
}

function describeElbow(chart, x) {
  const { ks, distances } = report.elbow, at = chart.nearest(ks, x);
  return [`K = ${ks[at]}`, `Mean distance ${number(distances[at], 4)}`];
}

function drawOverlap(canvas) {
  const { table, columns, ours, theirs } = report.overlap, K = clusters.length;
  canvas.style.height = `${clamp(17 * K + 34, 260, 800)}px`;
  const chart = new Chart(canvas, { left: 48, bottom: 34 }).limits([0, K], [K, 0]);
  const width = chart.x(1) - chart.x(0), height = chart.y(1) - chart.y(0), gap = K > 60 ? 0 : 1;
  const showsCounts = height >= LINE_HEIGHT && width >= textWidth(`${extent(...table)[1]}`) + 2;
  table.forEach((row, label) => {
    const y = chart.y(label);
    chart.box(chart.left - 7, y, 4, height - gap, clusters[label].colour);
    if ((label + 1) % Math.ceil(LINE_HEIGHT / height) === 0) {
      chart.text(label + 1, chart.left - 11, y + height / 2, { align: "right", colour: INK, font: BOLD });
    }
    row.forEach((genes, at) => {
      const share = genes && genes / clusters[label].size;
      chart.box(chart.x(at), y, width - gap, height - gap, INK, genes ? 0.1 + 0.82 * share : 0.03);
      if (!genes || !showsCounts) return;
      chart.text(genes, chart.x(at + 0.5), y + height / 2, { colour: share > 0.52 ? "#fff" : "#000" });
    });
  });
  chart.yAxis([], `These clusters (${ours})`);
  chart.xAxis(columns.map((label, at) => [at + 0.5, `${label + 1}`]), `Clusters under ${theirs}`);
}

function describeOverlap(chart, x, y) {
  const { table, columns, theirs } = report.overlap, K = clusters.length;
  if (x < chart.left || y >= chart.bottom) return null;
  const label = Math.floor((Math.max(0, y) / chart.bottom) * K), at = chart.column(x, K);
  return [count(table[label][at], "gene"), `in cluster ${label + 1}, and in ${theirs} cluster ${columns[at] + 1}`];
}

const boxOf = (column) => rowOf(packed.boxes, column, 5);

function drawBoxes(canvas) {
  const chart = conditionChart(canvas, padded(extent(packed.boxes)), { height: 200, asColumns: true });
  const width = Math.min(36, 0.68 * (chart.x(1) - chart.x(0)));
  for (const column of range(WIDTH)) {
    const [low, lower, median, upper, high] = boxOf(column).map((value) => chart.y(value));
    const x = chart.x(column + 0.5);
    chart.box(x - 0.5, high, 1, low - high, "#8d99aa");
    chart.box(x - width / 2, upper, width, lower - upper, "#b3bdca");
    chart.box(x - width / 2, median - 1, width, 2, INK);
  }
}

function describeBox(chart, x) {
  const column = chart.column(x, WIDTH);
  const [low, lower, median, upper, high] = Array.from(boxOf(column), (value) => number(value));
  return [conditions.titles[column], `Median ${median}`, `Middle half ${lower} to ${upper}`, `Middle 90% ${low} to ${high}`];
}

function setUpTrust() {
  const charts = [
    [byId("silhouettes"), drawSilhouettes],
    [byId("elbow"), drawElbow, describeElbow],
    [byId("overlap"), drawOverlap, describeOverlap],
    [byId("boxes"), drawBoxes, describeBox],
  ].filter(([canvas]) => canvas);
  for (const [canvas, , describe] of charts) if (describe) onHover(canvas, describe);
  return () => charts.forEach(([canvas, draw]) => draw(canvas));
}
