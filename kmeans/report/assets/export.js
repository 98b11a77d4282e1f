// Copying and downloading. payload.py has already made the text safe for spreadsheets.

let toastTimer;

function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 2500);
}

/** Gives whether it worked. */
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
    return true;
  } catch {
    toast("This browser does not let the page copy");
    return false;
  }
}

async function download(table, name) {
  const file = new Blob([await unpack(table)], { type: "text/tab-separated-values" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = `${report.stem}_${name}.tsv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function setUpExport() {
  const guarded = new Map(report.guardedNames);
  const actions = {
    copy() {
      const names = packed.names.filter((_, gene) => packed.labels[gene] === view.label).sort();
      copy(names.map((name) => `${guarded.get(name) ?? name}\n`).join(""), count(names.length, noun));
    },
    download: () => download(clusters[view.label].table, `cluster_${clusters[view.label].number}`),
    "download-left-out": () => download(report.leftOutTable, "not_clustered"),
    "copy-command": () => copy(byId("command").textContent, "the command"),
  };
  for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", action);
}
