// The numbers that payload.py packed, and how the page words them.
// Names from files reach the page only as textContent or as canvas text, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("payload").textContent);
const { clusters, conditions } = report;
const WIDTH = conditions.titles.length;

/** An array from its base64, deflated, little-endian bytes. */
async function unpack({ type, bytes, offset, unit }) {
  const text = atob(bytes);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const response = new Response(stream);
  if (type === "json") return response.json();
  const buffer = await response.arrayBuffer();
  if (type === "int16") return new Int16Array(buffer);
  return new Float64Array(new Float32Array(buffer)).map((value) => offset + unit * value);
}

// Filled in by main.js. Genes are numbered cluster by cluster, and those without values come last.
const packed = {};

const rowOf = (matrix, row, width = WIDTH) => matrix.subarray(row * width, (row + 1) * width);
const hasValues = (gene) => gene * WIDTH < packed.values.length;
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
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const fullName = (gene) => [packed.names[gene], packed.commonNames[gene]].filter(Boolean).join(" · ");

function cellText(gene, column) {
  const cell = gene * WIDTH + column;
  const value = number(packed.values[cell]);
  return `${conditions.titles[column]}: ${packed.missing[cell] ? `missing, filled in as ${value}` : value}`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}
