// Drawing on a canvas in data units, axes, and the tooltip.

const INK = "#1c2430", QUIET = "#5b6573", RULE = "#c9ced6", GRID = "#eceef1";
const FAMILY = getComputedStyle(document.body).fontFamily;
const FONT = `11px ${FAMILY}`, BOLD = `bold ${FONT}`;
const LINE_HEIGHT = 13;

const measurer = document.createElement("canvas").getContext("2d");
function textWidth(text, font = FONT) {
  measurer.font = font;
  return measurer.measureText(text).width;
}

/** `text` without as much of its middle as it takes to fit: names often differ at the end. */
function fitted(text, width, font = FONT) {
  let shown = text;
  for (let half = Math.min(60, text.length >> 1); half && textWidth(shown, font) > width; half--) {
    shown = `${text.slice(0, half)}…${text.slice(-half)}`;
  }
  return shown;
}

/** Limits with a little room at both ends, and never of length zero. */
function padded([low, high], share = 0.04) {
  const room = high - low > 1e-13 * Math.abs(high) ? share * (high - low) : Math.abs(high) / 2 || 1;
  return [low - room, high + room];
}

/** Up to about `limit` round numbers between the limits, as [value, label]. */
function roundTicks([low, high], limit, minStep = 0) {
  const rough = Math.max(minStep, (high - low) / Math.max(1, limit));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((base) => base * power >= 0.8 * rough);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((index) => {
    const value = (first + index) * step;
    const label = Math.abs(value) >= 1e6 && step >= 1e4 && Math.abs(value) < 1e15
      ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 12 })
      : number(value, 14);
    return [value, label];
  });
}

const gutterFor = (ticks) => Math.ceil(Math.max(0, ...ticks.map(([, label]) => textWidth(label)))) + 9;

class Chart {
  /** Clears `canvas`, and plots within its margins. */
  constructor(canvas, { left = 0, right = 0, top = 0, bottom = 0 } = {}) {
    this.width = Math.max(1, canvas.clientWidth);
    this.height = Math.max(1, canvas.clientHeight);
    this.density = document.body.classList.contains("printing") ? 2.5 : devicePixelRatio;
    canvas.width = Math.round(this.width * this.density);
    canvas.height = Math.round(this.height * this.density);
    this.pen = canvas.getContext("2d");
    this.pen.scale(this.density, this.density);
    this.pen.lineJoin = "round";
    Object.assign(this, { left, top, right: this.width - right, bottom: this.height - bottom });
    canvas.chart = this;
  }

  limits(xLimits, yLimits) {
    return Object.assign(this, { xLimits, yLimits });
  }

  x(value) {
    const [low, high] = this.xLimits;
    return this.left + ((value - low) / (high - low)) * (this.right - this.left);
  }

  y(value) {
    const [low, high] = this.yLimits;
    return this.bottom - ((value - low) / (high - low)) * (this.bottom - this.top);
  }

  /** The index of the value in `xs` that is drawn nearest to the pixel `x`. */
  nearest(xs, x) {
    const gap = (index) => Math.abs(this.x(xs[index]) - x);
    return range(xs.length).reduce((best, index) => (gap(index) < gap(best) ? index : best));
  }

  /** The index of the equal slice, out of `many` from left to right, that holds the pixel `x`. */
  column(x, many) {
    return clamp(Math.floor(((x - this.left) / (this.right - this.left)) * many), 0, many - 1);
  }

  // These take pixels.

  text(text, x, y, { align = "center", colour = QUIET, font = FONT, upright = false } = {}) {
    const { pen } = this;
    pen.save();
    Object.assign(pen, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    pen.translate(x, y);
    if (upright) pen.rotate(-Math.PI / 2);
    pen.fillText(text, 0, 0.5);
    pen.restore();
  }

  box(x, y, width, height, colour, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha });
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  /** Outlines `points` in `colour`, or with no `width` fills them. */
  path(points, colour, style) {
    this.paint([points], colour, style, () => points.forEach(([x, y]) => this.pen.lineTo(x, y)));
  }

  /** A path each: browsers are slow to fill one path of thousands of overlapping circles. */
  dots(points, radius, colour, style) {
    this.paint(points, colour, style, ([x, y]) => this.pen.arc(x, y, radius, 0, 2 * Math.PI));
  }

  paint(shapes, colour, { width = 0, alpha = 1 } = {}, trace) {
    const { pen } = this;
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    for (const shape of shapes) {
      pen.beginPath();
      trace(shape);
      if (width) pen.stroke();
      else pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /** Whatever `draw` puts outside the plot is cut off. */
  clipped(draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(this.left, this.top, this.right - this.left, this.bottom - this.top);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  // These take data units.

  /** Pixels for a line, without NaN. A single value makes no line, so it becomes a short level one. */
  points(xs, ys) {
    const points = Array.from(ys, (y, index) => [this.x(xs[index]), this.y(y)]).filter(([, y]) => !isNaN(y));
    return points.length === 1 ? [-20, 20].map((side) => [points[0][0] + side, points[0][1]]) : points;
  }

  yAxis(ticks, title = "") {
    for (const [value, label] of ticks) {
      const y = Math.round(this.y(value));
      this.box(this.left, y, this.right - this.left, 1, value ? GRID : RULE);
      this.text(label, this.left - 6, clamp(y, 6, this.height - 6), { align: "right" });
    }
    this.text(fitted(title, this.height), 7, (this.top + this.bottom) / 2, { upright: true });
  }

  /** Labels below the plot, without those that would touch the one before. */
  xAxis(ticks, title = "") {
    let end = -Infinity;
    for (const [value, label] of ticks) {
      const half = textWidth(label) / 2;
      const x = clamp(this.x(value), half, this.width - half);
      if (x - half < end + 3) continue;
      this.text(label, x, this.bottom + 10);
      end = x + half;
    }
    this.text(fitted(title, this.right - this.left), (this.left + this.right) / 2, this.bottom + 26);
  }
}

/** Names along `width` pixels: level if they fit, and thinned if they must be. */
class NameAxis {
  constructor(names, width, asColumns = false) {
    const many = names.labels.length, all = range(many);
    names.widest ??= extent(names.labels.map((name) => textWidth(name)))[1];
    const longest = names.widest;
    Object.assign(this, { labels: names.labels, width });
    this.xs = asColumns ? all.map((column) => column + 0.5) : names.positions;
    const room = many > 4 ? (longest < 36 ? longest / 2 + 3 : 7) / width : 0.15;
    this.limits = asColumns ? [0, many] : padded([this.xs[0], this.xs.at(-1)], room);
    const scale = width / (this.limits[1] - this.limits[0]);
    const spaced = (size, gap, columns = all) => {
      let last = -Infinity;
      return columns.filter((column) => {
        const x = clamp((this.xs[column] - this.limits[0]) * scale, size / 2, width - size / 2);
        if (x - last < size + gap) return false;
        last = x;
        return true;
      });
    };
    const [level, upright] = [spaced(longest, 4), spaced(LINE_HEIGHT - 2, 1)];
    this.upright = !names.numbered && level.length < upright.length;
    this.shown = this.upright ? upright : level;
    if (names.numbered && level.length < many) {
      const round = roundTicks([1, many], width / (longest + 18), 2).map(([value]) => value - 1);
      this.shown = spaced(longest, 2, round[0] * scale > 1.5 * longest ? [0, ...round] : round);
    }
    const tallest = Math.max(...this.shown.map((column) => textWidth(this.labels[column])));
    this.height = Math.ceil(this.upright ? tallest : LINE_HEIGHT) + 8;
  }

  /** Draws below `chart`'s plot. */
  draw(chart) {
    for (const column of this.shown) {
      const x = chart.x(this.xs[column]), label = this.labels[column];
      const inside = clamp(x, this.halfOf(label), chart.width - this.halfOf(label));
      chart.box(x - 0.5, chart.bottom, 1, 3, RULE);
      if (this.upright) chart.text(label, inside, chart.bottom + 6, { upright: true, align: "right" });
      else chart.text(label, inside, chart.bottom + 11);
    }
  }

  halfOf(label) {
    return (this.upright ? LINE_HEIGHT - 2 : textWidth(label)) / 2;
  }

  /** Fills an element beside the plots that it serves. Unlike a canvas, text can repeat on paper. */
  fill(ruler, left, bars = []) {
    const [low, high] = this.limits, names = element("div", "", this.upright ? "names upright" : "names");
    names.style.height = `${this.height}px`;
    for (const column of this.shown) {
      const label = element("span", this.labels[column]), half = this.halfOf(this.labels[column]);
      const x = ((this.xs[column] - low) / (high - low)) * this.width;
      label.style.left = `${clamp(x, half - left, this.width - half)}px`;
      names.append(label);
    }
    ruler.replaceChildren(names, ...bars.map(({ name, codes, colours }) => {
      const bar = element("div", "", "annotation"), share = 100 / codes.length;
      const stops = codes.map((code, at) => `${colours.at(code)} ${at * share}% ${(at + 1) * share}%`);
      bar.style.background = `linear-gradient(to right, ${stops})`;
      bar.append(element("span", name));
      return bar;
    }));
    Object.assign(ruler.style, { marginLeft: `${left}px`, width: `${this.width}px` });
  }
}

/** A chart of values against names, with both axes. `height` leaves out the names. */
function namedChart(canvas, names, yLimits, yTitle, { height = 0, asColumns = false } = {}) {
  const ticks = roundTicks(yLimits, (height || canvas.clientHeight) / 36);
  const left = gutterFor(ticks) + (yTitle ? 16 : 0), right = 4;
  const axis = new NameAxis(names, canvas.clientWidth - left - right, asColumns);
  if (height) canvas.style.height = `${height + axis.height}px`;
  const chart = new Chart(canvas, { left, right, top: 4, bottom: axis.height });
  chart.limits(axis.limits, yLimits).yAxis(ticks, yTitle);
  axis.draw(chart);
  return chart;
}

/** Where a pointer event is within its canvas. */
function pointOf(event) {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Shows the lines that `describe(chart, x, y)` gives for the place under the pointer. */
function onHover(canvas, describe) {
  const tip = byId("tip");
  const show = (event) => {
    const lines = describe(canvas.chart, ...pointOf(event));
    tip.hidden = !lines;
    if (!lines) return;
    tip.replaceChildren(...lines.map((line) => element("div", shorten(line, 300))));
    const beside = (pointer, size, room) =>
      `${Math.max(4, pointer + 16 + size < room ? pointer + 14 : pointer - 14 - size)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, document.documentElement.clientWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
  };
  canvas.addEventListener("mousemove", show); // a tap sends one too
  canvas.addEventListener("mouseleave", () => (tip.hidden = true));
}
