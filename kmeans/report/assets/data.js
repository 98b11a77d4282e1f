// The numbers that payload.py packed, and how the page words them.
// Names from files reach the page only as textContent or as canvas text, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("payload").textContent);
const { clusters, conditions, noun } = report;
const WIDTH = conditions.titles.length;
// A profile has a point for each condition or group, and a line for each level of a second factor.
const POINTS = report.points.titles.length, LINES = report.by?.levels.length ?? 1;

/** An array from its base64, deflated, little-endian bytes. */
async function unpack({ type, bytes }) {
  const text = atob(bytes);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const response = new Response(stream);
  if (type === "json") return response.json();
  const arrays = { int16: Int16Array, float32: Float32Array, float64: Float64Array };
  return new arrays[type](await response.arrayBuffer());
}

// Genes are numbered cluster by cluster, and those without values come last.
const packed = {};

async function unpackAll() {
  byId("trouble").hidden = true;
  const arrays = Object.entries(report.packed);
  await Promise.all(arrays.map(async ([name, array]) => (packed[name] = await unpack(array))));
}

function showTrouble(error) {
  byId("trouble").hidden = false;
  throw error;
}

const rowOf = (matrix, row, width = WIDTH) => matrix.subarray(row * width, (row + 1) * width);
const hasValues = (gene) => gene * WIDTH < packed.measured.length;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The least and greatest of some arrays' numbers, passing over NaN. */
function extent(...arrays) {
  let low = Infinity, high = -Infinity;
  for (const array of arrays) {
    for (const value of array) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return [low, high];
}

/** The values as they are drawn: z-scores, or as the table has them. */
function drawnValues() {
  if (!report.shapes) return packed.measured;
  const values = Float64Array.from(packed.measured);
  for (let gene = 0; hasValues(gene); gene++) {
    const row = rowOf(values, gene), [low, high] = extent(row);
    let sum = 0, squares = 0;
    for (let at = 0; at < WIDTH; at++) sum += row[at] = (row[at] - low) / (high - low || 1);
    for (let at = 0; at < WIDTH; at++) squares += (row[at] -= sum / WIDTH) ** 2;
    for (let at = 0; squares && at < WIDTH; at++) row[at] /= Math.sqrt(squares / (WIDTH - 1));
  }
  return values;
}

/** The lines of one profile in a matrix of them. */
const linesOf = (matrix, row) => range(LINES).map((line) => rowOf(matrix, row * LINES + line, POINTS));

/** A gene's own lines, with replicates averaged. A point that no sample has is NaN. */
function geneLines(gene) {
  const { group, by } = report, values = rowOf(packed.values, gene);
  if (!group) return [values];
  const sums = new Float64Array(LINES * POINTS), counts = sums.slice();
  group.codes.forEach((point, column) => {
    const line = by ? by.codes[column] : 0;
    if (point < 0 || line < 0) return;
    sums[line * POINTS + point] += values[column];
    counts[line * POINTS + point]++;
  });
  return linesOf(sums.map((sum, at) => sum / counts[at]), 0);
}

function number(value, digits = 4 + report.extraDigits) {
  const size = Math.abs(value);
  const text = size >= 1e15 || (size < 1e-4 && size > 0)
    ? Number(value.toPrecision(clamp(digits, 1, 17))).toExponential()
    : (value + 0).toLocaleString("en", {
      maximumSignificantDigits: clamp(Math.max(digits, Math.ceil(Math.log10(size + 1))), 1, 17),
    });
  return text.replace("-", "−");
}

const decimal = (value) => value.toFixed(2).replace("-", "−");
const count = (many, noun) => `${number(many)} ${noun}${many === 1 ? "" : "s"}`;
const shorten = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 1)}…` : text);
const titleOf = (label) => [`Cluster ${clusters[label].number}`, clusters[label].name].filter(Boolean).join(": ");

/** A gene's symbol, if it has one, then its id, and then any description. */
function nameParts(gene) {
  const id = packed.names[gene], [first, ...rest] = packed.commonNames[gene].split(" / ");
  return (/^\S{1,20}$/.test(first) ? [first, id, ...rest] : [id, first, ...rest]).filter(Boolean);
}
const fullName = (gene) => nameParts(gene).join(" · ");

/** The levels that a column has in `report.bars`, or a row in `report.classes`. */
const levelsAt = (factors, at) =>
  factors.filter(({ codes }) => codes[at] >= 0).map(({ name, levels, codes }) => `${name} ${levels[codes[at]]}`);

function cellText(gene, column) {
  const cell = gene * WIDTH + column, levels = levelsAt(report.bars, column).join(", ");
  const value = `${packed.missing[cell] ? "missing, filled in as " : report.valueName && `${report.valueName} `}${number(packed.measured[cell])}`;
  const score = report.shapes ? ` (z-score ${decimal(packed.values[cell])})` : "";
  return `${conditions.titles[column]}${levels && ` (${levels})`}: ${value}${score}`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}
