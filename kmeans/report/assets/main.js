// Unpack the data, draw every section, and draw again whenever the page changes width.

async function main() {
  await unpackAll();
  packed.values = drawnValues();
  setUpGenes();
  const sections = [setUpOverview(), setUpExplore(), setUpSamples(), setUpWatch(), setUpTrust()];
  setUpSearch();
  setUpExport();
  setUpLists();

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

main().catch(showTrouble);
