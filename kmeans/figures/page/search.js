// The search box: find a gene by its id or its common name.

const MOST_MATCHES = 8;

/** The genes that match, best first: by whole id, by a word of the name, by start, by any part. */
function findGenes(query) {
  packed.lowered ??= [packed.names, packed.commonNames].map((all) => all.map((text) => text.toLowerCase()));
  const [ids, names] = packed.lowered, ranks = [[], [], [], []];
  ids.forEach((id, gene) => {
    const name = names[gene];
    if (!id.includes(query) && !name.includes(query)) return;
    if (id === query) ranks[0].push(gene);
    else if (name === query || name.split(/[\s,;|/]+/).includes(query)) ranks[1].push(gene);
    else ranks[id.startsWith(query) || name.startsWith(query) ? 2 : 3].push(gene);
  });
  ranks[1].sort((a, b) => ids[a].length - ids[b].length); // a gene before its repeats
  return ranks.flat();
}

function setUpSearch() {
  const [input, results, list] = ["search", "search-results", "matches"].map(byId);
  let matches = [], active = 0;

  function open(isOpen) {
    results.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }

  function highlight(index) {
    active = index;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === active));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function choose(gene) {
    input.value = packed.names[gene];
    showGene(gene);
  }

  function option(gene, index) {
    const item = Object.assign(document.createElement("li"), { id: `match-${index}` });
    const label = packed.labels[gene], badge = element("span", label < 0 ? "–" : label + 1, "badge");
    const { colour, ink } = clusters[label] ?? { colour: RULE, ink: INK };
    Object.assign(badge.style, { background: colour, color: ink });
    badge.title = label < 0 ? "Not clustered" : `Cluster ${label + 1}`;
    item.setAttribute("role", "option");
    item.append(badge, element("b", packed.names[gene]), element("i", packed.commonNames[gene]));
    item.addEventListener("click", () => choose(gene));
    return item;
  }

  function update() {
    const query = input.value.trim().toLowerCase(), found = query ? findGenes(query) : [];
    const more = found.length - MOST_MATCHES;
    matches = found.slice(0, MOST_MATCHES);
    list.replaceChildren(...matches.map(option));
    byId("match-count").textContent = more > 0 ? `and ${number(more)} more` : found.length ? "" : "No gene matches";
    highlight(0);
    open(Boolean(query));
  }

  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("blur", () => open(false));
  results.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!matches.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) highlight((active + step + matches.length) % matches.length);
    else choose(matches[active]);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
