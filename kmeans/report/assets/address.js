// The address holds the section, cluster and gene, as in #explore&cluster=3&gene=YAL001C.
// So Back returns to the section before, and a link or a reload shows the same thing.

const addressed = () => new URLSearchParams(`section=${location.hash.slice(1)}`);

function addressOf(section) {
  const parts = new URLSearchParams({ cluster: clusters[view.label].number });
  if (view.gene !== null) parts.set(noun, packed.names[view.gene]);
  return `#${section}&${parts}`;
}

let addressTimer;

function saveAddress() {
  clearTimeout(addressTimer);
  history.replaceState(null, "", addressOf(addressed().get("section") || "overview"));
}

/** Makes `section` the current one, with a step in the history if it was not. */
function enter(section) {
  if (addressed().get("section") === section) return;
  history.pushState(null, "", addressOf(section));
}

function scrollToSection(section) {
  byId(section)?.scrollIntoView();
  if (section === "explore" && view.gene !== null) byId("gene").scrollIntoView({ block: "nearest" });
}

function followAddress(isFromExplore) {
  clearTimeout(addressTimer);
  const address = addressed(), section = address.get("section") || "overview";
  const gene = packed.names.indexOf(address.get(noun));
  const label = clusters.findIndex(({ number }) => `${number}` === address.get("cluster"));
  if (gene >= 0 && gene !== view.gene) zoomToGene(gene);
  if (gene < 0 && label >= 0) {
    showCluster(label);
    look({ gene: null, column: null });
  }
  scrollToSection(section);
  if (section === "overview" && isFromExplore) {
    byId(`cluster-${clusters[view.label].number}`).scrollIntoView({ block: "nearest" });
  }
  saveAddress();
}

function setUpAddress() {
  history.scrollRestoration = "manual";
  // Browsers limit how often the address may change, and a held arrow key would pass that.
  viewListeners.push(() => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(saveAddress, 150);
  });
  addEventListener("hashchange", ({ oldURL }) => followAddress(new URL(oldURL).hash.startsWith("#explore")));
  if (location.hash) followAddress(false);
}
