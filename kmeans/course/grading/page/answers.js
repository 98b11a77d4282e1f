"use strict";

const { columns, commentColumn, teams, imported } = JSON.parse(
  document.getElementById("data").textContent,
);
const articles = [...document.querySelectorAll("article")];
const form = document.querySelector("form");
const STORAGE_KEY = `gene-kmeans marks ${location.pathname}`;

// What was typed here and has not reached grades.csv yet, as `grade` reads it.
let edits = storedEdits();
let savedAt = 0;
let current = 0;

function storedEdits() {
  let stored = [];
  try {
    stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    // Without storage the marks last until a reload, which `store` then says.
  }
  const logins = new Set(teams.flatMap((team) => team.members.map((member) => member.login)));
  const isImported = (edit) => edit.time <= (imported[edit.login]?.[edit.column]?.[0] ?? 0);
  return stored.filter((edit) => logins.has(edit.login) && !isImported(edit));
}

function store() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(edits));
  } catch {
    onbeforeunload = (event) => event.preventDefault();
  }
}

function editOf(member, column) {
  return edits.find((edit) => edit.login === member.login && edit.column === column);
}

function textOf(team, column) {
  const texts = team.members.map((member) => editOf(member, column)?.text ?? member.cells[column]);
  return texts.find(Boolean) ?? "";
}

function type(team, column, text) {
  // Another tab may have marked others meanwhile.
  edits = [...storedEdits().filter((edit) => !isKnown(edit)), ...edits];
  for (const member of team.members) {
    const earlier = editOf(member, column);
    edits = edits.filter((edit) => edit !== earlier);
    edits.push({ login: member.login, column, was: member.cells[column], text, time: Date.now() });
  }
  store();
  showProgress();
}

function isKnown(stored) {
  return editOf(stored, stored.column) !== undefined;
}

function isValid(column, text) {
  if (column.maximum === null || !text.trim()) return true;
  const number = Number(text.replace(",", "."));
  return number >= 0 && number <= column.maximum;
}

function isUnmarked(team) {
  const required = columns.filter((column) => column.isRequired);
  const isEmpty = (column) => !textOf(team, column.name).trim();
  if (!columns.every((column) => isValid(column, textOf(team, column.name)))) return true;
  return team.needsMarks && (required.length ? required.some(isEmpty) : columns.every(isEmpty));
}

function addField(label, tag, column) {
  const wrapper = form.appendChild(document.createElement("label"));
  wrapper.textContent = label;
  const field = wrapper.appendChild(document.createElement(tag));
  field.name = column.name;
  field.addEventListener("input", () => {
    type(teams[current], column.name, field.value);
    showValidity();
  });
  if (tag === "input") field.addEventListener("focus", () => showModelAnswer(column.name));
  return { field, column };
}

// A column that has none gets those of the columns that the rubric has renamed or dropped.
function showModelAnswer(name) {
  const sections = [...document.querySelectorAll("#model section")];
  const own = sections.filter((section) => section.dataset.column === name);
  const isLoose = (section) => !columns.some((column) => column.name === section.dataset.column);
  const shown = own.length ? own : sections.filter(isLoose);
  for (const section of sections) section.hidden = !shown.includes(section);
  document.getElementById("model").hidden = !shown.length;
}

const fields = [
  ...columns.map((column) => {
    const range = column.maximum === null ? "" : `, 0 to ${column.maximum}`;
    return addField(column.name + range, "input", column);
  }),
  addField(`${commentColumn} (Ctrl+Enter: next)`, "textarea", { name: commentColumn, maximum: null }),
];

const buttons = teams.map((team, number) => {
  const button = document.querySelector("nav").appendChild(document.createElement("button"));
  button.textContent = team.members.map((member) => member.name || member.login).join(" + ");
  button.title = team.members.map((member) => member.login).join(" + ");
  button.tabIndex = -1;
  button.addEventListener("click", () => show(number));
  return button;
});

function showValidity() {
  for (const { field, column } of fields) {
    const advice = `Give a number from 0 to ${column.maximum}.`;
    field.setCustomValidity(isValid(column, field.value) ? "" : advice);
  }
}

function showProgress() {
  const unmarked = teams.map(isUnmarked);
  buttons.forEach((button, number) => button.classList.toggle("unmarked", unmarked[number]));
  const left = unmarked.filter(Boolean).length;
  document.getElementById("progress").textContent = `${left} of ${teams.length} left to mark`;
  const isSaved = edits.every((edit) => edit.time <= savedAt);
  const advice = isSaved ? "Saved. Put the file beside this page, and grade again." : "Not in grades.csv yet";
  document.getElementById("saved").textContent = edits.length ? advice : "";
}

function show(number) {
  current = Math.min(Math.max(number, 0), teams.length - 1);
  articles.forEach((article, place) => (article.hidden = place !== current));
  buttons.forEach((button, place) => button.setAttribute("aria-current", place === current));
  buttons[current].scrollIntoView({ block: "nearest" });
  for (const { field, column } of fields) field.value = textOf(teams[current], column.name);
  showValidity();
  fields[0].field.focus();
  fields[0].field.select();
  history.replaceState(null, "", `#${encodeURIComponent(teams[current].members[0].login)}`);
}

function showNextUnmarked() {
  const following = teams.map((_, step) => (current + 1 + step) % teams.length);
  show(following.find((number) => isUnmarked(teams[number])) ?? current);
}

function save() {
  const text = JSON.stringify({ format: 1, edits }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "marks.json";
  link.click();
  savedAt = Date.now();
  showProgress();
}

function onKey(event) {
  const hasControl = event.ctrlKey || event.metaKey;
  const movesOn = event.key === "Enter" && (hasControl || event.target.tagName === "INPUT");
  if (movesOn) {
    if (form.reportValidity()) show(current + (event.shiftKey ? -1 : 1));
  } else if (event.altKey && event.code === "KeyU") {
    showNextUnmarked();
  } else if (hasControl && event.key === "s") {
    save();
  } else {
    return;
  }
  event.preventDefault();
}

document.getElementById("save").addEventListener("click", save);
showProgress();
showModelAnswer(columns[0]?.name);
if (teams.length) {
  addEventListener("keydown", onKey);
  const login = decodeURIComponent(location.hash.slice(1));
  const linked = teams.findIndex((team) => team.members.some((member) => member.login === login));
  show(linked >= 0 ? linked : teams.findIndex(isUnmarked));
}
