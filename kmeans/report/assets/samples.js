// Samples: their principal components, and their correlations.

const MAX_NAMED_SAMPLES = 30;

function drawSamplePlane(canvas) {
  const { points, samples, sampleColours, axisNames } = report.study;
  const [xLimits, yLimits] = [0, 1].map((axis) => padded(extent(points.map((point) => point[axis])), 0.12));
  const ticks = roundTicks(yLimits, 6);
  const chart = new Chart(canvas, { left: gutterFor(ticks) + 18, right: 4, top: 6, bottom: 34 });
  chart.limits(xLimits, yLimits).yAxis(ticks, axisNames[1]);
  chart.xAxis(roundTicks(xLimits, 7), axisNames[0]);
  const pixels = points.map(([x, y]) => [chart.x(x), chart.y(y)]), named = [];
  pixels.forEach((pixel, sample) => chart.dots([pixel], 5, sampleColours[sample], { alpha: 0.85 }));
  if (samples.length > MAX_NAMED_SAMPLES) return;
  pixels.forEach(([x, y], sample) => {
    const name = shorten(samples[sample], 18), half = textWidth(name) / 2;
    const middle = clamp(x, chart.left + half, chart.right - half);
    const overlaps = ([atX, atY, its]) => Math.abs(atX - middle) < half + its + 2 && Math.abs(atY - y) < LINE_HEIGHT;
    if (named.some(overlaps)) return;
    named.push([middle, y, half]);
    chart.text(name, middle, y - 12);
  });
}

function describeSamplePoint(chart, x, y) {
  const { points, samples } = report.study;
  const gaps = points.map((point) => Math.hypot(chart.x(point[0]) - x, chart.y(point[1]) - y));
  return [samples[gaps.indexOf(Math.min(...gaps))]];
}

function drawCorrelations(canvas) {
  const { samples, sampleColours } = report.study, table = packed.correlations, many = samples.length;
  const [low, high] = extent(...table.map((row, sample) => row.filter((_, other) => other !== sample)));
  const isNamed = (canvas.clientHeight - 8) / many >= 11;
  const left = 10 + (isNamed ? Math.min(130, extent(samples.map((name) => textWidth(name)))[1] + 6) : 0);
  const chart = new Chart(canvas, { left, top: 8 }).limits([0, many], [many, 0]);
  const width = Math.ceil(chart.x(1) - chart.x(0)), height = Math.ceil(chart.y(1) - chart.y(0));
  table.forEach((row, sample) => {
    chart.box(left - 8, chart.y(sample), 6, height, sampleColours[sample]);
    chart.box(chart.x(sample), 0, width, 6, sampleColours[sample]);
    if (isNamed) chart.text(fitted(samples[sample], left - 14), left - 12, chart.y(sample + 0.5), { align: "right" });
    row.forEach((r, other) => {
      const lightness = 95 - 70 * clamp((r - low) / (high - low || 1), 0, 1);
      chart.box(chart.x(other), chart.y(sample), width, height, `hsl(215 45% ${lightness}%)`);
    });
  });
  if (many > 1) byId("correlation-range").textContent = `from ${number(low, 3)} (pale) to ${number(high, 3)} (dark)`;
}

function describeCorrelation(chart, x, y) {
  const { samples } = report.study, column = chart.column(x, samples.length);
  const row = clamp(Math.floor(((y - chart.top) / (chart.bottom - chart.top)) * samples.length), 0, samples.length - 1);
  return [`${samples[row]} and ${samples[column]}`, `r = ${number(packed.correlations[row][column], 4)}`];
}

function setUpSamples() {
  const charts = [
    [byId("sample-plane"), drawSamplePlane, describeSamplePoint],
    [byId("sample-correlations"), drawCorrelations, describeCorrelation],
  ].filter(([canvas]) => canvas);
  for (const [canvas, , describe] of charts) onHover(canvas, describe);
  return () => charts.forEach(([canvas, draw]) => draw(canvas));
}
