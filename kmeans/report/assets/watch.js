// Watch: the rounds of the run. Frame 0 is the start, before any gene has a cluster.

const BADGE_RADIUS = 10, MAX_RINGS = 300, MAX_NAMED_POINTS = 200;

/** `places` in pixels, nudged until no badge covers another. */
function apart(places) {
  const moved = places.map(([x, y], at) => [x + 0.01 * Math.cos(2.4 * at), y + 0.01 * Math.sin(2.4 * at)]);
  for (let pass = 0; pass < 20; pass++) {
    for (const a of moved) {
      for (const b of moved) {
        const dx = a[0] - b[0], dy = a[1] - b[1], gap = Math.sqrt(dx * dx + dy * dy);
        const push = (2.15 * BADGE_RADIUS - gap) / gap / 2;
        if (a === b || !(push > 0)) continue;
        a[0] += push * dx, a[1] += push * dy, b[0] -= push * dx, b[1] -= push * dy;
      }
    }
  }
  return moved;
}

/** Names each point on whichever side is free; one with no free side is left to the tooltip. */
function namePoints(chart, places, names, badges) {
  const taken = [...places.map((place) => [...place, 4, 4]), ...badges.map((place) => [...place, 11, 11])];
  places.forEach(([x, y], at) => {
    const half = textWidth(names[at]) / 2 + 1, sides = [[half + 5, 0], [-half - 5, 0], [0, -11], [0, 11]];
    const isFree = ([a, b]) => a - half > chart.left && a + half < chart.right && b > 6 && b < chart.bottom - 6
      && taken.every(([c, d, width, height]) => Math.abs(a - c) >= half + width || Math.abs(b - d) >= 6 + height);
    const place = sides.map(([across, down]) => [x + across, y + down]).find(isFree);
    if (!place) return;
    taken.push([...place, half, 6]);
    chart.text(names[at], ...place);
  });
}

function setUpWatch() {
  const { frames, moved, objectives, axisNames, equalUnits } = report.watch;
  const { followed, xs, ys, frameLabels, centroids, centroidXs, centroidYs } = packed;
  const [slider, play] = [byId("round"), byId("play")];
  const K = clusters.length, last = frames.length - 1, rounds = moved.length;
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const planeLimits = [extent(xs, centroidXs), extent(ys, centroidYs)].map((ends) => padded(ends, 0.05));
  const settledLimits = extent(centroids.subarray(last ? K * LINES * POINTS : 0));
  const largestSize = extent(...frames.map(({ sizes }) => sizes))[1];
  const labelsIn = (frame) => rowOf(frameLabels, frame, followed.length);
  const isShown = (label) => frames[now].sizes[label] > 0 || frames[now].number === 0;
  let now = last, playing = null;

  function planeChart() {
    const canvas = byId("plane");
    let limits = planeLimits;
    const left = gutterFor(roundTicks(limits[1], 6)) + 22, bottom = 34;
    const sides = [canvas.clientWidth - left, canvas.clientHeight - bottom];
    const scales = limits.map(([low, high], axis) => (high - low) / sides[axis]);
    const scale = Math.max(...scales);
    if (equalUnits && scale < 8 * Math.min(...scales)) {
      limits = limits.map(([low, high], axis) => [-1, 1].map((side) => (low + high + side * scale * sides[axis]) / 2));
    }
    const chart = new Chart(canvas, { left, bottom }).limits(...limits);
    const xTicks = roundTicks(limits[0], 6);
    for (const [value] of xTicks) chart.box(Math.round(chart.x(value)), 0, 1, chart.bottom, value ? GRID : RULE);
    chart.yAxis(axisNames[1] ? roundTicks(limits[1], 6) : [], axisNames[1]);
    chart.xAxis(xTicks, axisNames[0]);
    return chart;
  }

  /** `arrived` is how far the centroids have come from the frame before, from 0 to 1. */
  function drawPlane(arrived) {
    const chart = planeChart(), labels = labelsIn(now), before = labelsIn(Math.max(0, now - 1));
    const radius = clamp(14 / followed.length ** 0.27, 1.4, 4);
    const groups = range(K + 1).map(() => []), movers = [];
    labels.forEach((label, point) => {
      const place = [chart.x(xs[point]), chart.y(ys[point])];
      groups[label + 1].push(place);
      if (now > 1 && label !== before[point]) movers.push(place);
    });
    groups.forEach((places, at) => chart.dots(places, radius, clusters[at - 1]?.colour ?? "#a9b0ba", { alpha: 0.75 }));
    if (movers.length <= MAX_RINGS) chart.dots(movers, radius + 1, INK, { width: 0.8, alpha: 0.8 });

    const shown = range(K).filter(isShown);
    const trails = shown.map((label) => {
      const cells = range(now + 1).map((frame) => frame * K + label);
      const trail = cells.map((cell) => [chart.x(centroidXs[cell]), chart.y(centroidYs[cell])]);
      if (now) trail[now] = trail[now].map((end, axis) => end + (1 - arrived) * (trail[now - 1][axis] - end));
      return trail;
    });
    const badges = apart(trails.map((trail) => trail[now]));
    trails.forEach((trail, at) => {
      chart.path([...trail, badges[at]], INK, { width: 1, alpha: K > 12 ? 0.35 : 0.7 });
      chart.dots([trail[now]], 2, INK, { alpha: 0.7 });
      if (last) chart.box(trail[0][0] - 3, trail[0][1] - 3, 6, 6, INK);
    });
    badges.forEach((place, at) => {
      chart.dots([place], BADGE_RADIUS + 1, INK);
      chart.dots([place], BADGE_RADIUS, clusters[shown[at]].colour);
      chart.dots([place], BADGE_RADIUS - 2.5, "#fff");
      chart.text(clusters[shown[at]].number, ...place, { colour: INK, font: BOLD });
    });
    if (noun === "gene" || followed.length > MAX_NAMED_POINTS) return;
    const places = followed.map((_, point) => [chart.x(xs[point]), chart.y(ys[point])]);
    namePoints(chart, places, followed.map((gene) => shorten(packed.names[gene], 20)), badges);
  }

  function drawMeans(arrived) {
    const [current, before] = [now, Math.max(0, now - 1)].map((frame) => rowOf(centroids, frame, K * LINES * POINTS));
    const limits = padded(now ? settledLimits : extent(settledLimits, current));
    const chart = namedChart(byId("means"), report.points, limits, report.unit, { height: 160 });
    const between = current.map((value, cell) => value + (1 - arrived) * (before[cell] - value));
    chart.clipped(() => {
      for (const label of range(K).filter(isShown)) {
        for (const values of linesOf(between, label)) {
          const width = K * LINES > 12 || POINTS > 100 ? 1.1 : 1.8;
          chart.path(chart.points(report.points.positions, values), clusters[label].colour, { width });
        }
      }
    });
  }

  function drawSizes() {
    const canvas = byId("sizes"), { sizes } = frames[now];
    const hasRoom = canvas.clientWidth / K > textWidth(number(largestSize)) + 3;
    const ticks = hasRoom ? [] : roundTicks([0, largestSize], 3, 1);
    const chart = new Chart(canvas, { left: hasRoom ? 0 : gutterFor(ticks), top: 14, bottom: 18 });
    chart.limits([0, K], [0, largestSize]).yAxis(hasRoom ? [[0, ""]] : ticks);
    const width = Math.min(48, 0.76 * (chart.x(1) - chart.x(0)));
    sizes.forEach((size, label) => {
      const x = chart.x(label + 0.5), y = chart.y(size);
      chart.box(x - width / 2, y, width, chart.bottom - y, clusters[label].colour);
      if (hasRoom) chart.text(number(size), x, y - 7, { colour: INK });
    });
    chart.xAxis(range(K).map((label) => [label + 0.5, `${clusters[label].number}`]));
    canvas.setAttribute("aria-label", `Cluster sizes: ${sizes.join(", ")}`);
  }

  /** A value for each round: pale for the rounds still to come. */
  function drawByRound(canvas, values, limits, ticks) {
    const chart = new Chart(canvas, { left: gutterFor(ticks), right: 5, top: 6, bottom: 32 });
    chart.limits(padded([1, rounds]), limits).yAxis(ticks);
    chart.xAxis(roundTicks([1, rounds], 5, 1), "Round");
    const points = values.map((value, round) => [chart.x(round + 1), chart.y(value)]);
    const past = points.slice(0, frames[now].number);
    chart.path(points, RULE, { width: 1.5 });
    chart.path(past, INK, { width: 1.5 });
    chart.dots(past.slice(-1), 3.5, INK);
  }

  function draw() {
    drawSizes();
    drawMeans(1);
    drawPlane(1);
    if (!rounds) return;
    const log = (genes) => Math.log10(1 + genes), top = log(moved[0]);
    const powers = range(Math.floor(Math.log10(moved[0])) + 1).map((power) => 10 ** power);
    const marks = [0, ...powers.slice(1).filter((_, at) => top < 4.5 || at % 2)];
    drawByRound(byId("moved"), moved.map(log), [0, top], marks.map((genes) => [log(genes), number(genes)]));
    const limits = padded(extent(objectives));
    drawByRound(byId("objective"), objectives, limits, roundTicks(limits, 3));

    const round = frames[now].number, name = round ? `Round ${round} of ${rounds}` : "Start";
    const changed = round && `${count(moved[round - 1], noun)} ${round > 1 ? "moved" : "assigned"}`;
    byId("round-name").textContent = name;
    byId("round-facts").textContent = round
      ? `${changed}; objective ${number(objectives[round - 1], 6)}`
      : `${count(K, "centroid")}; no ${noun} assigned yet`;
    slider.value = now;
    slider.setAttribute("aria-valuetext", name);
  }

  function pause() {
    cancelAnimationFrame(playing);
    playing = null;
    play.textContent = "Play";
    draw();
  }

  function start() {
    let shownAt = performance.now();
    if (now === last) now = 0;
    let arrived = 1;
    const tick = (time) => {
      // Later rounds change little, so they pass faster.
      const duration = clamp(3600 / (now + 3), last > 60 ? 80 : 250, 900);
      if (time - shownAt >= duration) {
        if (now === last) return pause();
        now++, (shownAt = time), (arrived = isStill ? 1 : 0);
        draw();
      }
      if (arrived < 1) {
        arrived = clamp((time - shownAt) / (0.7 * duration), 0, 1);
        const eased = arrived * arrived * (3 - 2 * arrived);
        drawPlane(eased);
        drawMeans(eased);
      }
      playing = requestAnimationFrame(tick);
    };
    play.textContent = "Pause";
    draw();
    playing = requestAnimationFrame(tick);
  }

  function pointAt(chart, x, y) {
    const gaps = xs.map((_, point) => Math.hypot(chart.x(xs[point]) - x, chart.y(ys[point]) - y));
    const [nearest] = extent(gaps);
    return nearest < 8 ? gaps.indexOf(nearest) : null;
  }

  slider.max = last;
  slider.addEventListener("input", () => {
    now = Number(slider.value);
    pause();
  });
  play.addEventListener("click", () => (playing === null ? start() : pause()));
  onHover(byId("plane"), (...place) => {
    const point = pointAt(...place), label = labelsIn(now)[point];
    return point === null ? null : [fullName(followed[point]), ...levelsAt(report.classes, followed[point]), label < 0 ? "No cluster" : titleOf(label)];
  });
  onHover(byId("sizes"), (chart, x) => {
    const label = chart.column(x, K);
    return [titleOf(label), count(frames[now].sizes[label], noun)];
  });
  return draw;
}
