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
    chart.text(clusters[label].number, 18, middle, { align: "right", colour: INK, font: BOLD });
    const text = curve.length ? decimal(means[label]) : "empty";
    chart.text(text, chart.width, middle, { align: "right", colour: INK });
  });
  chart.pen.setLineDash([3, 3]);
  chart.path([[chart.x(mean), chart.top], [chart.x(mean), chart.bottom]], INK, { width: 1 });
}

function drawElbow(canvas) {
  const { ks, distances, k, own } = report.elbow;
  const limits = padded(extent(distances, [own]), 0.12), ticks = roundTicks(limits, 5);
  const chart = new Chart(canvas, { left: gutterFor(ticks) + 18, right: 4, top: 6, bottom: 34 });
  chart.limits(padded(extent(ks)), limits).yAxis(ticks, "Mean distance to the centroid");
  chart.xAxis(roundTicks(extent(ks), 9, 1), "Number of clusters, K");
  const points = ks.map((each, at) => [chart.x(each), chart.y(distances[at])]), ours = [chart.x(k), chart.y(own)];
  chart.path(points, QUIET, { width: 1.5 });
  chart.dots(points, 2.5, QUIET);
  chart.dots([ours], 6.5, INK, { width: 1.5 });
  chart.dots([ours], 2.8, INK);
  const side = ours[0] < chart.right - 100 ? 1 : -1;
  const style = { align: side > 0 ? "left" : "right", colour: INK, font: BOLD };
  chart.text("This clustering", ours[0] + 8 * side, ours[1] - 14, style);
}

function describeElbow(chart, x) {
  const { ks, distances } = report.elbow, at = chart.nearest(ks, x);
  return [`K = ${ks[at]}`, `Mean distance ${number(distances[at], 4)}`];
}

function drawOverlap(canvas) {
  const { table, columns, ours, theirs } = report.overlap, K = clusters.length;
  canvas.style.height = `${clamp(17 * K + 34, 260, 800)}px`;
  const chart = new Chart(canvas, { left: 48, bottom: 34 }).limits([0, columns.length], [K, 0]);
  const width = chart.x(1) - chart.x(0), height = chart.y(1) - chart.y(0), gap = K > 60 ? 0 : 1;
  const showsCounts = height >= LINE_HEIGHT && width >= textWidth(`${extent(...table)[1]}`) + 2;
  table.forEach((row, label) => {
    const y = chart.y(label);
    chart.box(chart.left - 7, y, 4, height - gap, clusters[label].colour);
    if ((label + 1) % Math.ceil(LINE_HEIGHT / height) === 0) {
      chart.text(clusters[label].number, chart.left - 11, y + height / 2, { align: "right", colour: INK, font: BOLD });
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
  const label = Math.floor((Math.max(0, y) / chart.bottom) * K), at = chart.column(x, columns.length);
  return [count(table[label][at], noun), `in cluster ${clusters[label].number}, and in ${theirs} cluster ${columns[at] + 1}`];
}

const boxOf = (column) => rowOf(packed.boxes, column, 5);

function drawBoxes(canvas) {
  const chart = namedChart(canvas, report.boxes, padded(extent(packed.boxes)), "", { height: 200, asColumns: true });
  const width = Math.min(36, 0.68 * (chart.x(1) - chart.x(0)));
  for (const column of range(report.boxes.titles.length)) {
    const [low, lower, median, upper, high] = boxOf(column).map((value) => chart.y(value));
    const x = chart.x(column + 0.5);
    chart.box(x - 0.5, high, 1, low - high, "#8d99aa");
    chart.box(x - width / 2, upper, width, lower - upper, "#b3bdca");
    chart.box(x - width / 2, median - 1, width, 2, INK);
  }
}

function describeBox(chart, x) {
  const column = chart.column(x, report.boxes.titles.length);
  const [low, lower, median, upper, high] = Array.from(boxOf(column), (value) => number(value));
  return [report.boxes.titles[column], `Median ${median}`, `Middle half ${lower} to ${upper}`, `Middle 90% ${low} to ${high}`];
}

// Each chart's values as a table, for the keyboard and for screen readers. The headings come first.

function silhouetteRows() {
  const { extremes, means } = report.silhouettes;
  const rows = clusters.map(({ number: name, size }, label) => {
    return [name, number(size), ...[means[label], ...extremes[label]].map((value) => (size ? decimal(value) : "–"))];
  });
  return [["Cluster", "Size", "Mean", "High", "Low"], ...rows];
}

function elbowRows() {
  const { ks, distances, k, own } = report.elbow;
  const rows = ks.map((each, at) => [each, number(distances[at], 4)]);
  return [["K", "Mean distance"], [`This clustering (${k})`, number(own, 4)], ...rows];
}

function overlapRows() {
  const { table, columns, theirs } = report.overlap;
  const shared = (row) => row.flatMap((genes, at) => (genes ? `${number(genes)} in ${columns[at] + 1}` : []));
  return [["Cluster", `Under ${theirs}`], ...table.map((row, label) => [clusters[label].number, shared(row).join("; ")])];
}

function boxRows() {
  const rows = report.boxes.titles.map((title, at) => [title, ...Array.from(boxOf(at), (value) => (isNaN(value) ? "–" : number(value)))]);
  return [["Name", "5%", "25%", "Median", "75%", "95%"], ...rows];
}

function addValues(canvas, rowsOf) {
  const details = element("details", ""), table = element("table", ""), frame = element("div", "");
  frame.tabIndex = 0;
  frame.append(table);
  details.append(element("summary", "Values"), frame);
  details.addEventListener("toggle", () => {
    rowsOf().forEach((row, at) => table.insertRow().append(...row.map((cell) => element(at ? "td" : "th", cell))));
  }, { once: true });
  canvas.closest(".card").append(details);
}

function setUpTrust() {
  const charts = [
    [byId("silhouettes"), drawSilhouettes, silhouetteRows],
    [byId("elbow"), drawElbow, elbowRows, describeElbow],
    [byId("overlap"), drawOverlap, overlapRows, describeOverlap],
    [byId("boxes"), drawBoxes, boxRows, describeBox],
  ].filter(([canvas]) => canvas);
  for (const [canvas, , rowsOf, describe] of charts) {
    addValues(canvas, rowsOf);
    if (describe) onHover(canvas, describe);
  }
  return () => charts.forEach(([canvas, draw]) => draw(canvas));
}
