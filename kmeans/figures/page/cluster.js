// A cluster's two pictures, its profiles and its heatmap, as the overview and Explore draw them.

/** What the reader is looking at. `gene` and `column` are null until something is marked. */
const view = { label: 0, gene: null, column: null };
const viewListeners = [];

function look(changes) {
  const before = { ...view };
  Object.assign(view, changes);
  for (const listener of viewListeners) listener(before);
}

function markGene(gene, column = null) {
  const label = packed.labels[gene];
  look({ label: label < 0 ? view.label : label, gene, column });
}

/** The marked gene, if it is one of this cluster's and the page has its values. */
function markedIn(label) {
  const { gene } = view;
  return gene !== null && packed.labels[gene] === label && hasValues(gene) ? gene : null;
}

function drawProfiles(chart, label, mostGenes) {
  const { colour, first, drawn } = clusters[label], xs = conditions.positions;
  if (!drawn) return;
  const mean = rowOf(packed.means, label), deviation = rowOf(packed.deviations, label);
  const edge = (side) => chart.points(xs, mean.map((value, at) => value + side * deviation[at]));
  const bold = (values, ink, width) => {
    const points = chart.points(xs, values);
    chart.path(points, ink, { width: WIDTH > 100 ? 0.65 * width : width });
    if (WIDTH > 1 && WIDTH <= 12) chart.dots(points, width + 0.6, ink);
  };
  chart.clipped(() => {
    const lines = Math.min(drawn, mostGenes, Math.ceil(30000 / WIDTH));
    const faint = { width: 0.8, alpha: Math.min(0.5, 1 / Math.sqrt(lines)) };
    for (const line of range(lines)) {
      const gene = first + Math.floor(((line + 0.5) * drawn) / lines);
      chart.path(chart.points(xs, rowOf(packed.values, gene)), QUIET, faint);
    }
    chart.path([...edge(1), ...edge(-1).reverse()], colour, { alpha: 0.33 });
    bold(mean, colour, 2.2);
    const gene = markedIn(label);
    if (gene === null) return;
    chart.path(chart.points(xs, rowOf(packed.values, gene)), "#fff", { width: 3.5, alpha: 0.7 });
    bold(rowOf(packed.values, gene), "#000", 1.5);
  });
}

function describeProfiles(label, chart, x) {
  if (!clusters[label].size) return null;
  const column = chart.nearest(conditions.positions, x), cell = label * WIDTH + column;
  const spread = clusters[label].size > 1 ? ` ± ${number(packed.deviations[cell], 3)}` : "";
  const lines = [`Cluster ${label + 1}`, `${conditions.titles[column]}: ${number(packed.means[cell])}${spread}`];
  const gene = markedIn(label);
  return gene === null ? lines : [...lines, packed.names[gene], cellText(gene, column)];
}

// The last colour is that of a missing cell.
const HEAT = report.heat.colours.map((hex) => [
  ...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)),
  255,
]);
const HEAT_PIXELS = new Uint32Array(Uint8Array.from(HEAT.flat()).buffer);
const SHADES = HEAT.length - 1;

/** Paints `genes` rows from the gene `first` on. Cells that share a pixel are averaged. */
function drawCells(chart, first, genes, top, height) {
  const { values, missing } = packed, [low, high] = report.heat.limits;
  const width = chart.right - chart.left;
  const rows = clamp(Math.round(height * devicePixelRatio), 1, genes);
  const columns = clamp(Math.round(width * devicePixelRatio), 1, WIDTH);
  const image = new ImageData(columns, rows), pixels = new Uint32Array(image.data.buffer);
  const pixelOf = Int32Array.from(range(WIDTH), (column) => (column * columns) / WIDTH);
  const [sums, present, absent] = range(3).map(() => new Float64Array(columns));
  for (let row = 0, gene = first; row < rows; row++) {
    for (const totals of [sums, present, absent]) totals.fill(0);
    for (const end = first + Math.floor(((row + 1) * genes) / rows); gene < end; gene++) {
      for (let column = 0, cell = gene * WIDTH; column < WIDTH; column++, cell++) {
        const pixel = pixelOf[column];
        if (missing[cell]) absent[pixel]++;
        else (sums[pixel] += values[cell]), present[pixel]++;
      }
    }
    for (let pixel = 0; pixel < columns; pixel++) {
      const shade = Math.floor(((sums[pixel] / present[pixel] - low) / (high - low)) * SHADES);
      const isMissing = absent[pixel] > present[pixel];
      pixels[row * columns + pixel] = HEAT_PIXELS[isMissing ? SHADES : clamp(shade, 0, SHADES - 1)];
    }
  }
  const tile = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  tile.getContext("2d").putImageData(image, 0, 0);
  chart.pen.imageSmoothingEnabled = false;
  chart.pen.drawImage(tile, chart.left, top, width, height);
}

/** A black frame with a white lining, which shows on any colour. */
function drawFrame(chart, x, y, width, height) {
  const spare = Math.max(0, 4 - height) / 2;
  const [top, bottom] = [y - spare, y + height + spare];
  const corners = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
  chart.path([...corners, ...corners], "#fff", { width: 3.5 });
  chart.path([...corners, ...corners], "#000", { width: 1.5 });
}

function drawKey(canvas) {
  const { limits, colours } = report.heat, hasMissing = packed.missing.length > 0;
  const chart = new Chart(canvas, { right: hasMissing ? 66 : 0, top: 4, bottom: 16 }).limits(limits);
  const shades = chart.pen.createLinearGradient(0, 0, chart.right, 0);
  for (const shade of range(SHADES)) shades.addColorStop(shade / (SHADES - 1), colours[shade]);
  chart.box(0, 4, chart.right, 8, shades);
  const [low, high] = limits, digits = 3 + report.extraDigits;
  const ends = [[low, `≤ ${number(low, digits)}`], [high, `≥ ${number(high, digits)}`]];
  chart.xAxis(low === -high ? [ends[0], [0, "0"], ends[1]] : ends);
  if (!hasMissing) return;
  chart.box(chart.right + 12, 4, 8, 8, colours[SHADES]);
  chart.text("missing", chart.right + 24, 8, { align: "left" });
}

const describeCell = (gene, column) => [fullName(gene), cellText(gene, column)];
