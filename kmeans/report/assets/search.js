// The search box: find a gene by its id or its common name.

const MATCHES_PER_PAGE = 40;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const hasWord = (text, word) => text === word || text.split(/[\s,;|/]+/).includes(word);

/** The genes that match, best first. Case counts first: to a fly, Dl and dl are different genes. */
function findGenes(query) {
  packed.folded ??= [packed.names, packed.commonNames].map((all) => all.map(folded));
  const [ids, names] = packed.folded, loose = folded(query), found = range(6).map(() => []);
  ids.forEach((id, gene) => {
    const name = names[gene];
    if (!id.includes(loose) && !name.includes(loose)) return;
    const isStart = id.startsWith(loose) || name.startsWith(loose);
    const isWord = hasWord(name, loose), isExactWord = isWord && hasWord(packed.commonNames[gene], query);
    found[[packed.names[gene] === query, isExactWord, id === loose, isWord, isStart, true].indexOf(true)].push(gene);
  });
  // Among equals, DUSP1 comes before DUSP10, and a gene before its repeats.
  const length = (gene) => ids[gene].length + names[gene].length;
  for (const genes of found.slice(0, 5)) genes.sort((a, b) => length(a) - length(b));
  return found.flat();
}

/** The gene whose id or symbol this is, or -1. */
function geneCalled(name) {
  const [gene = -1] = name ? findGenes(name) : [];
  const isWhole = gene >= 0 && nameParts(gene).some((part) => folded(part) === folded(name));
  return isWhole ? gene : -1;
}

function setUpSearch() {
  const [input, results, list] = ["search", "search-results", "matches"].map(byId);
  let matches = [], active = 0;

  function open(isOpen) {
    results.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }

  function choose(gene) {
    input.value = nameParts(gene)[0];
    input.blur();
    showGene(gene);
  }

  function option(gene, index) {
    const item = Object.assign(document.createElement("li"), { id: `match-${index}` });
    const label = packed.labels[gene], [name, ...others] = nameParts(gene);
    const { number, colour, ink } = clusters[label] ?? { number: "–", colour: RULE, ink: INK };
    const badge = element("span", number, "badge");
    Object.assign(badge.style, { background: colour, color: ink });
    badge.title = label < 0 ? "Not clustered" : titleOf(label);
    item.setAttribute("role", "option");
    item.append(badge, element("b", name), element("i", others.join(" · ")));
    item.addEventListener("click", () => choose(gene));
    return item;
  }

  /** The list grows as the reader nears its end, so that thousands of matches cost nothing. */
  function extend() {
    const start = list.children.length;
    list.append(...matches.slice(start, start + MATCHES_PER_PAGE).map((gene, at) => option(gene, start + at)));
  }

  function highlight(index) {
    list.children[active]?.setAttribute("aria-selected", false);
    active = clamp(index, 0, matches.length - 1);
    if (active >= list.children.length) extend();
    const item = list.children[active];
    item?.setAttribute("aria-selected", true);
    input.setAttribute("aria-activedescendant", item?.id ?? "");
    if (item) list.scrollTop = clamp(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight, item.offsetTop);
  }

  function update() {
    const query = input.value.trim();
    matches = query ? findGenes(query) : [];
    list.replaceChildren();
    const total = matches.length === 1 ? "1 match" : `${number(matches.length)} matches`;
    byId("match-count").textContent = matches.length ? total : report.study ? "Nothing in the table matches" : `No ${noun} matches`;
    open(Boolean(query));
    highlight(0);
  }

  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("blur", () => open(false));
  results.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("scroll", () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && extend());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 }[event.key];
    if (!matches.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) highlight(active + step);
    else choose(matches[active]);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.type === "search" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  });
}
