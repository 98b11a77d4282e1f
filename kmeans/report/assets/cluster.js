// A cluster's two pictures, its profiles and its heatmap, as the overview and Explore draw them.

/** What the reader is looking at. `gene` and `column` are null until something is marked. */
const view = { label: 0, gene: null, column: null };
const viewListeners = [];

function look(changes) {
  const before = { ...view };
  Object.assign(view, changes);
  byId("tip").hidden = true;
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

/** For each line of a cluster's profile, the mean and the two edges of its band. */
function bandsOf(label) {
  const deviations = linesOf(packed.deviations, label);
  return linesOf(packed.means, label).map((mean, line) =>
    [0, 1, -1].map((side) => mean.map((value, at) => value + side * deviations[line][at])));
}

function drawProfiles(chart, label, maxGenes) {
  const { colour, first, drawn } = clusters[label], { by } = report;
  if (!drawn) return;
  const pixels = (values) => chart.points(report.points.positions, values);
  const bold = (values, ink, width) => {
    chart.path(pixels(values), ink, { width: POINTS > 100 ? 0.5 * width : width });
    if (POINTS > 1 && POINTS <= 12) chart.dots(pixels(values), width + 0.6, ink);
  };
  chart.clipped(() => {
    const genes = by || POINTS > 300 ? 0 : Math.min(drawn, maxGenes); // or they would hide the means
    const faint = { width: 0.8, alpha: Math.min(0.5, 1 / Math.sqrt(genes)) };
    for (const at of range(genes)) {
      chart.path(pixels(geneLines(first + Math.floor(((at + 0.5) * drawn) / genes))[0]), QUIET, faint);
    }
    bandsOf(label).forEach(([mean, upper, lower], line) => {
      const ink = by ? by.colours[line] : colour;
      chart.path([...pixels(upper), ...pixels(lower).reverse()], ink, { alpha: 0.33 / LINES ** 0.8 });
      bold(mean, ink, 2.2);
    });
    const gene = markedIn(label);
    if (gene === null) return;
    geneLines(gene).forEach((values, line) => {
      chart.path(pixels(values), "#fff", { width: POINTS > 100 ? 0.1 : 3.5, alpha: 0.7 });
      chart.pen.setLineDash(by ? [4, 3] : []);
      bold(values, by ? by.colours[line] : "#000", 1.5);
      chart.pen.setLineDash([]);
    });
  });
}

function describeProfiles(label, chart, x) {
  if (!clusters[label].size) return null;
  const point = chart.nearest(report.points.positions, x), gene = markedIn(label);
  const listed = (lines, spreads) => lines.flatMap((values, line) => {
    const name = [report.points.titles[point], report.by?.levels[line]].filter(Boolean).join(", ");
    const spread = spreads ? ` ± ${number(spreads[line][point], 3)}` : "";
    return isNaN(values[point]) ? [] : `${name}: ${number(values[point])}${spread}`;
  });
  const means = listed(linesOf(packed.means, label), clusters[label].size > 1 && linesOf(packed.deviations, label));
  return [titleOf(label), ...means, ...(gene === null ? [] : [fullName(gene), ...listed(geneLines(gene))])];
}

// The last colour is that of a missing cell.
const HEAT = report.heat.colours.map((hex) => [
  ...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)),
  255,
]);
const HEAT_PIXELS = new Uint32Array(Uint8Array.from(HEAT.flat()).buffer);
const SHADES = HEAT.length - 1;
const STRIPE = 9, STRIPES = STRIPE * report.classes.length; // known classes, left of their samples

/** Paints `genes` rows from the gene `first` on. Cells that share a pixel are averaged. */
function drawCells(chart, first, genes, top, height) {
  const { values, missing } = packed, [low, high] = report.heat.limits;
  const width = chart.right - chart.left;
  const rows = clamp(Math.round(height * chart.density), 1, genes);
  const columns = clamp(Math.round(width * chart.density), 1, WIDTH);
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
  report.classes.forEach(({ codes, colours }, place) => range(genes).forEach((row) => {
    const [x, y] = [chart.left - STRIPES + place * STRIPE, top + (row * height) / genes];
    chart.box(x, y, STRIPE - 2, Math.ceil(height / genes), colours.at(codes[first + row]));
  }));
}

/** A black frame with a white lining, which shows on any colour. */
function drawFrame(chart, x, y, width, height) {
  const spare = Math.max(0, 4 - height) / 2;
  const [top, bottom] = [y - spare, y + height + spare];
  const corners = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
  chart.path([...corners, ...corners], "#fff", { width: 3.5 });
  chart.path([...corners, ...corners], "#000", { width: 1.5 });
}

function fillKey(key) {
  const { limits: [low, high], colours } = report.heat, digits = 3 + (report.shapes ? 0 : report.extraDigits);
  const ends = [`≤ ${number(low, digits)}`, low === -high ? "0" : "", `≥ ${number(high, digits)}`];
  key.style.backgroundImage = `linear-gradient(to right, ${colours.slice(0, SHADES)})`;
  key.replaceChildren(...ends.map((text) => element("span", text)));
}

const describeCell = (gene, column) => [fullName(gene), ...levelsAt(report.classes, gene), cellText(gene, column)];
