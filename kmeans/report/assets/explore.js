// Explore: one cluster, with a heatmap that zooms and scrolls. Only the visible rows are painted.

const NAMED_ROW = 18, MIN_NAMED_ROW = 11, TALLEST_ROW = 28;

const isUnclustered = () => view.gene !== null && packed.labels[view.gene] < 0;

function showCluster(label) {
  if (label === view.label && !isUnclustered()) return;
  byId("zoom").value = 0;
  look({ label, gene: null, column: null });
  byId("scroller").scrollTop = 0;
}

/** Marks a gene, close enough to read its neighbours' names. */
function zoomToGene(gene, column = null) {
  byId("zoom").value = byId("zoom").max;
  markGene(gene, column);
  const row = markedIn(view.label) === null ? 0 : gene - clusters[view.label].first;
  byId("scroller").scrollTop = (row + 0.5) * rowHeight() - byId("scroller").clientHeight / 2;
}

/** Takes the reader to a gene. */
function showGene(gene, column = null) {
  visit("explore", () => zoomToGene(gene, column));
  scrollToSection("explore");
  byId("scroller").focus({ preventScroll: true });
}

/** From fitting the whole cluster, at no zoom, to readable names. */
function rowHeight() {
  const zoom = byId("zoom");
  const fit = Math.min(TALLEST_ROW, byId("scroller").clientHeight / clusters[view.label].drawn);
  return fit * Math.max(1, NAMED_ROW / fit) ** (zoom.value / zoom.max);
}

/** Beside a row there is room for a symbol or an id, but not for a whole description. */
function rowName(gene) {
  const [first, second] = nameParts(gene);
  return second && first === packed.names[gene] ? `${first} · ${shorten(second, 16)}` : first;
}

function describeGene() {
  const { gene, column } = view, facts = [];
  if (gene === null) {
    facts.push(`Search for a ${noun}, or click a row of the heatmap, to mark it here and in the overview.`);
  } else if (isUnclustered()) {
    if (!geneFacts(gene).length) facts.push("Not clustered, so it has no profile here; Data and method says why.");
  } else {
    const fit = packed.silhouettes[gene], fits = Number.isFinite(fit) ? [`silhouette ${decimal(fit)}`] : [];
    facts.push([titleOf(view.label), ...levelsAt(report.classes, gene), ...fits].join(", "));
    if (!hasValues(gene)) facts.push(`This ${noun} is not among those whose values the page holds.`);
    else if (column !== null) facts.push(cellText(gene, column));
  }
  byId("gene").classList.toggle("screen-only", gene === null);
  showGeneCard(gene, gene === null ? facts : [...facts, ...geneFacts(gene)]);
}

function setUpExplore() {
  const [scroller, canvas, zoom, curve] = ["scroller", "explore-cells", "zoom", "explore-curve"].map(byId);
  const chips = [...document.querySelectorAll(".chips button")];
  const nameWidths = new Map();

  function nameWidth() {
    const { first, drawn } = clusters[view.label];
    if (!nameWidths.has(view.label)) {
      const names = range(drawn).map((row) => rowName(first + row));
      const longest = names.sort((a, b) => b.length - a.length).slice(0, 50);
      nameWidths.set(view.label, Math.max(0, ...longest.map((name) => textWidth(name, BOLD))) + 10);
    }
    return Math.min(nameWidths.get(view.label), 220, 0.42 * canvas.clientWidth);
  }

  function drawVisibleRows() {
    const { first, drawn } = clusters[view.label], height = rowHeight();
    const isNamed = height >= MIN_NAMED_ROW, gene = markedIn(view.label);
    const chart = new Chart(canvas, { left: STRIPES + (isNamed ? nameWidth() : 0) });
    const yOf = (row) => row * height - scroller.scrollTop;
    const start = clamp(Math.floor(scroller.scrollTop / height), 0, drawn);
    const rows = Math.min(drawn - start, Math.ceil(chart.height / height) + 1);
    if (rows) drawCells(chart, first + start, rows, yOf(start), rows * height);
    for (let row = start; isNamed && row < start + rows; row++) {
      const style = { align: "right", colour: INK, font: first + row === gene ? BOLD : FONT };
      const name = fitted(rowName(first + row), chart.left - STRIPES - 8, style.font);
      chart.text(name, chart.left - STRIPES - 7, yOf(row + 0.5), style);
    }
    if (gene === null) return;
    const width = chart.right - chart.left, y = yOf(gene - first);
    drawFrame(chart, chart.left + 1, y, width - 2, height);
    if (view.column === null) return;
    drawFrame(chart, chart.left + (view.column * width) / WIDTH, y, width / WIDTH, height);
  }

  function drawHeatmap() {
    const { drawn } = clusters[view.label];
    byId("sheet").style.height = `${Math.floor(drawn * rowHeight())}px`;
    zoom.disabled = byId("names").disabled = drawn * NAMED_ROW <= scroller.clientHeight;
    byId("names").textContent = zoom.value === zoom.max && !zoom.disabled ? "Show all" : "Show names";
    drawVisibleRows();
    const { left, width } = canvas.chart;
    new NameAxis(conditions, width - left, true).fill(byId("explore-ruler"), left, report.bars);
  }

  /** Zooms about the marked gene if it is in sight, and otherwise about the top row. */
  function setZoom(level) {
    const { first, drawn } = clusters[view.label], gene = markedIn(view.label);
    const before = parseFloat(byId("sheet").style.height) / drawn, { scrollTop } = scroller;
    const marked = gene === null ? -1 : (gene - first + 0.5) * before - scrollTop;
    const anchor = marked >= 0 && marked <= scroller.clientHeight ? marked : 0;
    zoom.value = level;
    drawHeatmap();
    scroller.scrollTop = ((scrollTop + anchor) / before) * rowHeight() - anchor;
    drawVisibleRows();
  }

  /** As much of the overview's scale as this cluster uses. */
  function ownLimits() {
    const { first, drawn } = clusters[view.label], { profileLimits } = report;
    if (!drawn) return profileLimits;
    const edges = bandsOf(view.label).flat();
    const values = report.group ? [] : packed.values.subarray(first * WIDTH, (first + drawn) * WIDTH);
    return extent(values, ...edges).map((end) => clamp(end, ...profileLimits));
  }

  /** Paper cannot zoom, so a cluster whose rows are too thin to name gets a list. */
  function listNamesForPaper() {
    const isNeeded = document.body.classList.contains("printing") && rowHeight() < MIN_NAMED_ROW;
    const genes = isNeeded ? range(packed.names.length).filter((gene) => packed.labels[gene] === view.label) : [];
    byId("explored-names").textContent = genes.map((gene) => nameParts(gene)[0]).join(", ");
  }

  function draw() {
    const { size, drawn } = clusters[view.label], gene = markedIn(view.label);
    chips.forEach((chip, label) => chip.setAttribute("aria-pressed", label === view.label && !isUnclustered()));
    byId("explore").classList.toggle("unclustered", isUnclustered());
    describeGene();
    if (isUnclustered()) return;
    const sampled = drawn < size ? `, ${number(drawn)} drawn` : "";
    byId("explored").replaceChildren(`${titleOf(view.label)} `, element("span", count(size, noun) + sampled));
    byId("copy").disabled = byId("download").disabled = !size;
    drawHeatmap();
    listNamesForPaper();
    const marked = gene === null ? [] : rowOf(packed.values, gene);
    const chart = namedChart(curve, report.points, padded(extent(ownLimits(), marked)), report.unit);
    drawProfiles(chart, view.label, 2 * report.geneLines);
    if (gene === null || view.column === null) return;
    const x = report.points.positions[report.group?.codes[view.column] ?? view.column];
    const dot = [[chart.x(x), chart.y(marked[view.column])]];
    chart.dots(dot, 5.5, "#fff");
    chart.dots(dot, 4, "#000");
  }

  function cellAt(chart, x, y) {
    const { first, drawn } = clusters[view.label];
    const row = Math.floor((Math.max(0, y) + scroller.scrollTop) / rowHeight());
    return row < drawn ? [first + row, x < chart.left ? null : chart.column(x, WIDTH)] : null;
  }

  function onKey(event) {
    const { first, drawn } = clusters[view.label];
    if (!drawn || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor(scroller.clientHeight / rowHeight());
    const down = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -drawn, End: drawn };
    const across = { ArrowLeft: -1, ArrowRight: 1 }, closer = { "+": 4, "=": 4, "-": -4 };
    if (event.key in closer) {
      setZoom(Number(zoom.value) + closer[event.key]);
    } else if (event.key in down || event.key in across) {
      const step = (at, by, many) => clamp(at === null ? (by > 1 ? by : 0) : at + by, 0, many - 1);
      const gene = markedIn(view.label);
      const row = step(gene === null ? null : gene - first, down[event.key] ?? 0, drawn);
      const y = row * rowHeight();
      scroller.scrollTop = clamp(scroller.scrollTop, y + rowHeight() - scroller.clientHeight, y);
      markGene(first + row, step(view.column, across[event.key] ?? 0, WIDTH));
      byId("gene").scrollIntoView({ block: "nearest" });
    } else if (event.key === "Escape") {
      look({ gene: null, column: null });
    } else {
      return;
    }
    event.preventDefault();
  }

  view.label = clusters.findIndex(({ size }) => size);
  chips.forEach((chip, label) => chip.addEventListener("click", () => visit("explore", () => showCluster(label))));
  zoom.addEventListener("input", () => setZoom(zoom.value));
  byId("names").addEventListener("click", () => setZoom(zoom.value === zoom.max ? 0 : zoom.max));
  scroller.addEventListener("scroll", () => isUnclustered() || drawVisibleRows());
  scroller.addEventListener("keydown", onKey);
  canvas.addEventListener("click", (event) => {
    const cell = cellAt(canvas.chart, ...pointOf(event));
    if (cell) visit("explore", () => markGene(...cell));
  });
  onHover(canvas, (...place) => {
    const cell = cellAt(...place);
    return cell && (cell[1] === null ? [fullName(cell[0])] : describeCell(...cell));
  });
  onHover(curve, (chart, x) => describeProfiles(view.label, chart, x));
  viewListeners.push(draw);
  return draw;
}
