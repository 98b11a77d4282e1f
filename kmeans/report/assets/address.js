// The address holds the section, cluster and gene, as in #explore&cluster=3&gene=YAL001C.
// Each place that the reader chooses is a step in the history, and a link or a reload shows it again.

const addressed = () => new URLSearchParams(`section=${location.hash.slice(1)}`);

function addressOf(section) {
  const parts = new URLSearchParams({ cluster: clusters[view.label].number });
  if (view.gene !== null) parts.set(noun, packed.names[view.gene]);
  return `#${section}&${parts}`;
}

let addressTimer;

function saveAddress() {
  clearTimeout(addressTimer);
  history.replaceState({ scrollY }, "", addressOf(addressed().get("section") || "overview"));
}

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
function saveAddressSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(saveAddress, 150);
}

/** Changes what is shown in `section`, as one step in the history. */
function visit(section, change) {
  saveAddress();
  change();
  if (location.hash !== addressOf(section)) history.pushState(null, "", addressOf(section));
}

function scrollToSection(section) {
  byId(section)?.scrollIntoView();
  if (section === "explore" && view.gene !== null) byId("gene").scrollIntoView({ block: "nearest" });
}

function showAddressedGene(address) {
  const name = address.get(noun) ?? address.get("gene");
  const exact = packed.names.indexOf(name), gene = exact >= 0 ? exact : geneCalled(name);
  const label = clusters.findIndex(({ number }) => `${number}` === address.get("cluster"));
  if (gene >= 0) {
    if (gene !== view.gene) zoomToGene(gene);
  } else if (label >= 0 || name) {
    if (label >= 0) showCluster(label);
    look({ gene: null, column: null });
  }
  if (gene < 0 && name) showGeneCard(null, [`This page has nothing called ${shorten(name, 60)}.`]);
  return gene >= 0 || !name;
}

function followAddress(isFromExplore) {
  clearTimeout(addressTimer);
  const address = addressed(), section = address.get("section") || "overview";
  const isKnown = showAddressedGene(address);
  scrollToSection(section);
  if (!isKnown) byId("gene").scrollIntoView({ block: "nearest" });
  if (section === "overview" && isFromExplore) {
    byId(`cluster-${clusters[view.label].number}`).scrollIntoView({ block: "nearest" });
  }
  if (history.state) scrollTo(0, history.state.scrollY); // been here before: Back, or a reload
  saveAddress();
}

/** So that the next Tab or arrow key goes on from where the reader now is. */
function focusSection() {
  const section = addressed().get("section");
  const target = section === "explore" && !isUnclustered() ? byId("scroller") : byId(section);
  if (target?.tagName === "SECTION") target.tabIndex = -1;
  target?.focus({ preventScroll: true });
}

function setUpAddress() {
  history.scrollRestoration = "manual";
  viewListeners.push(saveAddressSoon);
  addEventListener("scroll", saveAddressSoon, { passive: true });
  addEventListener("hashchange", ({ oldURL }) => {
    followAddress(new URL(oldURL).hash.startsWith("#explore"));
    focusSection();
  });
  // A link must not be overwritten by a change that is still waiting to be saved.
  addEventListener("click", ({ target }) => target.closest("a") && saveAddress());
  if (location.hash) followAddress(false);
}
