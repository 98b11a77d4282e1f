// The dialog that lists all of a cluster's terms, each with its genes, or all of its markers.

function termItem(term, isOpen) {
  const item = element("details", ""), summary = element("summary", "");
  const facts = `${term.heading}: ${count(term.genes.length, "gene")}, ${term.fold} times the expected, FDR ${term.fdr}`;
  summary.append(element("b", term.name), " ", element("span", facts, "chance"));
  const button = element("button", "Copy genes");
  button.addEventListener("click", async () => {
    const isCopied = await copy(term.genes.map((name) => `${name}\n`).join(""), count(term.genes.length, "gene"));
    button.textContent = isCopied ? "Copied" : "Select the names to copy them";
  });
  item.append(summary, element("p", term.genes.join(" "), "genes"), button, " ", element("span", term.id, "chance"));
  item.open = isOpen;
  return item;
}

function markerItem([row, difference, t]) {
  const { names, symbols } = packed.genes, item = element("p", "");
  const id = symbols[row] && symbols[row] !== names[row] ? `${names[row]}: ` : "";
  const facts = `${id}${decimal(difference)} above the other samples, t = ${t}`;
  item.append(element("b", symbols[row] || names[row]), " ", element("span", facts, "chance"));
  return item;
}

function showList(title, items) {
  byId("list-title").textContent = title;
  byId("list-filter").value = "";
  byId("list-items").replaceChildren(...items);
  byId("list").showModal();
  items.find((item) => item.open)?.querySelector("summary").focus();
}

function setUpLists() {
  for (const button of document.querySelectorAll("[data-terms]")) {
    const { terms: label, term: id } = button.dataset;
    button.addEventListener("click", () => {
      const terms = packed.terms[label], chosen = terms.find((term) => term.id === id);
      showList(`Terms of ${titleOf(label)}`, terms.map((term) => termItem(term, term === chosen)));
    });
  }
  for (const button of document.querySelectorAll("[data-markers]")) {
    const label = button.dataset.markers;
    button.addEventListener("click", () => showList(`Markers of ${titleOf(label)}`, packed.markers[label].map(markerItem)));
  }
  byId("list-filter").addEventListener("input", ({ target }) => {
    const query = folded(target.value.trim());
    for (const item of byId("list-items").children) item.hidden = !folded(item.textContent).includes(query);
  });
}
