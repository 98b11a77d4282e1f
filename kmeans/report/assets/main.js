// Unpack the data, draw every section, and draw again whenever the page changes width.

async function main() {
  byId("trouble").hidden = true;
  const arrays = Object.entries(report.packed);
  await Promise.all(arrays.map(async ([name, array]) => (packed[name] = await unpack(array))));
  packed.values = drawnValues();
  const sections = [setUpOverview(), setUpExplore(), setUpWatch(), setUpTrust()];
  setUpSearch();
  setUpExport();

  const page = document.querySelector("main"), [zoom, scroller] = ["zoom", "scroller"].map(byId);
  let drawnFor, onScreen;
  function draw(always = false) {
    const size = `${page.clientWidth} ${scroller.clientHeight} ${devicePixelRatio}`;
    if (always || size !== drawnFor) for (const drawSection of sections) drawSection();
    drawnFor = size;
  }
  draw();
  setUpAddress();
  addEventListener("resize", () => onScreen || draw());

  // Paper gets one fixed width, whatever the window's, and the whole of the explored cluster.
  addEventListener("beforeprint", () => {
    onScreen ??= [zoom.value, scroller.scrollTop, scrollY];
    zoom.value = scroller.scrollTop = 0;
    document.body.classList.add("printing");
    draw(true);
  });
  addEventListener("afterprint", () => {
    document.body.classList.remove("printing");
    zoom.value = onScreen[0];
    draw(true);
    scroller.scrollTop = onScreen[1];
    scrollTo(0, onScreen[2]);
    onScreen = null;
  });
  addEventListener("scroll", () => (byId("tip").hidden = true), { capture: true, passive: true });
  page.setAttribute("aria-busy", false);
}

main().catch((error) => {
  byId("trouble").hidden = false;
  throw error;
});
