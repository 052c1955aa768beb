// The composer: joins the fields, the server, the pickers and what the browser remembers.

import { address, call } from "./api.js";
import { Field } from "./field.js";
import { WhyPanel } from "./why.js";

const ANNOUNCE_MS = 500; // a screen reader hears a suggestion only once typing pauses
const SAVE_MS = 1000; // storing the draft at every key would delay the grey text
const TEXTS = ["to", "subject", "previous", "body"];
const $ = (id) => document.getElementById(id);

const settings = { sender: "", model: "", style: "words", why: false, saved: 0, ...stored(localStorage, "settings") };
const why = new WhyPanel();
const subject = new Field($("subject"));
const body = new Field($("body"));
let paused = false;
let announcement;
let toast;
let saving = null;

function stored(storage, key) {
  return JSON.parse(storage.getItem(key));
}

function remember(changes) {
  Object.assign(settings, stored(localStorage, "settings"), changes);
  localStorage.setItem("settings", JSON.stringify(settings));
}

// Each tab keeps its own draft, and a new tab starts from the one edited last.
function saveDraft() {
  clearTimeout(saving);
  saving = null;
  const draft = JSON.stringify(currentDraft());
  sessionStorage.setItem("draft", draft);
  localStorage.setItem("draft", draft);
}

function currentDraft() {
  return { ...Object.fromEntries(TEXTS.map((id) => [id, $(id).value])), paused };
}

function showDraft(draft) {
  for (const id of TEXTS) $(id).value = draft[id] ?? "";
  $("reply").open = Boolean(draft.previous);
  subject.draw("");
  body.draw("");
  pause(Boolean(draft.paused));
}

function announce(text, delay = 0) {
  clearTimeout(announcement);
  announcement = setTimeout(() => ($("announcer").textContent = text), delay);
}

function notify(text, undo) {
  $("toast-text").textContent = text;
  $("toast-undo").hidden = !undo;
  $("toast-undo").onclick = undo;
  $("toast").hidden = false;
  announce(text);
  clearTimeout(toast);
  toast = setTimeout(() => ($("toast").hidden = true), undo ? 15_000 : 2500);
}

function showProblem(text) {
  if ($("problem").textContent !== text) $("problem").textContent = text;
}

function showSaved() {
  $("saved").textContent = settings.saved.toLocaleString();
  $("saved-unit").textContent = settings.saved === 1 ? "keystroke saved" : "keystrokes saved";
}

function pause(value) {
  paused = value;
  for (const ghost of ghosts) ghost.paused = paused;
  $("pause").setAttribute("aria-checked", !paused);
  document.body.classList.toggle("paused", paused);
}

function togglePause() {
  pause(!paused);
  saveDraft();
  announce(paused ? "Suggestions paused for this message." : "Suggestions on.");
}

function context() {
  return {
    previous: $("previous").value,
    sender: $("sender").value,
    to: $("to").value,
    model: $("model").value || undefined,
  };
}

const bodyQuestion = (caret) => ({ ...context(), ...caret, subject: $("subject").value, quotes: true });
const subjectQuestion = ({ draft, after }) => ({ ...context(), subject: draft, after });

async function suggest(path, question) {
  try {
    const { suggestion } = await call(path, { ...question, style: $("style").value });
    showProblem("");
    if (!$("model").length) listModels();
    return suggestion;
  } catch (error) {
    showProblem(error.message);
    return null;
  }
}

async function listModels() {
  try {
    const { models } = await call("/v1/models");
    $("model").replaceChildren(...models.map((name) => new Option(name)));
    if (models.includes(settings.model)) $("model").value = settings.model;
  } catch (error) {
    showProblem(error.message);
  }
}

function attachGhost(field, ask, explain) {
  const ghost = new Ghost(field, ask, {
    offered(suggestion, caret) {
      const word = caret.draft.slice(-40).match(/\S*$/)[0];
      announce(`Suggestion: ${word}${suggestion.text}. Press Tab to accept.`, ANNOUNCE_MS);
      explain?.(suggestion, caret, word);
    },
    cleared: () => announce(""),
    taken(text) {
      const before = stored(localStorage, "settings")?.saved ?? 0;
      remember({ saved: before + [...text].length - 1 }); // the key that took it counts too
      showSaved();
    },
    paused: togglePause,
  });
  // Only a touch screen, which has no Tab key, lets the grey text be pressed.
  field.grey.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    ghost.take();
  });
  return ghost;
}

function mailto() {
  const encode = (text) => encodeURIComponent(text.toWellFormed().replaceAll("\n", "\r\n"));
  const to = encode($("to").value).replaceAll("%40", "@").replaceAll("%2C", ",");
  const line = $("subject").value.replaceAll("\n", " ");
  return `mailto:${to}?subject=${encode(line)}&body=${encode($("body").value)}`;
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied.`);
  } catch {
    notify("The browser did not allow copying.");
  }
}

function startOver() {
  const discarded = currentDraft();
  const replace = (draft) => {
    showDraft(draft);
    saveDraft();
    why.clear();
    $("toast").hidden = true;
    $("to").focus();
  };
  replace({});
  notify("Draft discarded.", () => replace(discarded));
}

function resumeTyping() {
  $("body").focus();
  for (const ghost of ghosts) ghost.refresh();
}

const ghosts = [
  attachGhost(subject, (caret) => suggest("/v1/suggest-subject", subjectQuestion(caret))),
  attachGhost(
    body,
    (caret) => suggest("/v1/suggest", bodyQuestion(caret)),
    ({ text, confidence }, caret, word) =>
      why.explain({ ...bodyQuestion(caret), completion: text }, word, confidence),
  ),
];

for (const id of TEXTS) $(id).addEventListener("input", () => (saving ??= setTimeout(saveDraft, SAVE_MS)));
document.addEventListener("visibilitychange", () => saving && saveDraft()); // on leaving, too
$("sender").addEventListener("input", () => remember({ sender: $("sender").value }));
for (const id of ["model", "style"]) {
  $(id).addEventListener("change", () => {
    remember({ [id]: $(id).value });
    // Someone who steps through the list with the arrow keys has to stay in it.
    if (!$(id).dataset.keyboard) resumeTyping();
  });
  $(id).addEventListener("keydown", () => ($(id).dataset.keyboard = "yes"));
  $(id).addEventListener("pointerdown", () => delete $(id).dataset.keyboard);
}
$("subject").addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  event.preventDefault();
  $("body").focus();
});
$("why-toggle").addEventListener("click", () => {
  why.open = !why.open;
  remember({ why: why.open });
});
// A click on these leaves the caret, and with it the grey text, where it is.
for (const id of ["why-toggle", "pause"]) {
  $(id).addEventListener("mousedown", (event) => event.preventDefault());
}
$("pause").addEventListener("click", togglePause);
$("copy").addEventListener("click", () => copy($("body").value, "Message"));
$("copy-address").addEventListener("click", () => copy(address, "Address"));
$("open").addEventListener("click", () => ($("open").href = mailto()));
$("discard").addEventListener("click", startOver);

$("sender").value = settings.sender;
$("style").value = settings.style;
why.clear();
why.open = settings.why;
showSaved();
showDraft(stored(sessionStorage, "draft") ?? stored(localStorage, "draft") ?? {});
await listModels();
if (document.activeElement === document.body) $($("body").value ? "body" : "to").focus();
