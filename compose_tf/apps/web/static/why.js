// The "why" panel: where the model looked as it wrote the suggestion.

import { call } from "./api.js";

const COLUMNS = 16; // the heatmap has room for the most attended pieces only
const LETTERS = 30;
const SETTLE_MS = 200; // typing goes first
const $ = (id) => document.getElementById(id);

const visible = (label) => label.replaceAll(" ", "␣").replaceAll("\n", "↵");
const percent = (share) => `${Math.round(share * 100)}%`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const columnMeans = (rows) => rows[0].map((_, i) => sum(rows.map((row) => row[i])) / rows.length);

function strongest(weights) {
  const ranked = [...weights.keys()].sort((a, b) => weights[b] - weights[a]);
  return ranked.slice(0, COLUMNS).sort((a, b) => a - b);
}

// Scattered letters cannot be read, so a character model gets one unbroken stretch.
function strongestRun(weights) {
  const sums = weights.map((_, start) => sum(weights.slice(start, start + LETTERS)));
  const start = sums.indexOf(Math.max(...sums));
  return [...weights.keys()].slice(start, start + LETTERS);
}

function make(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

// Transformers park spare attention on the first position, so it does not set the scale.
function shade(elements, weights) {
  const top = Math.max(...weights.slice(1), 1e-6);
  elements.forEach((element, i) => element.style.setProperty("--heat", Math.min(weights[i] / top, 1)));
}

export class WhyPanel {
  #question = null;
  #timer;
  #turn = 0;

  constructor() {
    for (const picker of [$("layer"), $("head")]) {
      picker.addEventListener("change", () => this.#load());
    }
  }

  set open(open) {
    $("why").hidden = !open;
    $("why-toggle").setAttribute("aria-expanded", open);
    this.#load();
  }

  get open() {
    return !$("why").hidden;
  }

  /** `word` is what was typed of the word that the completion goes on from. */
  explain(question, word, confidence) {
    if (question.model !== this.#question?.body.model) $("layer").value = $("head").value = "";
    this.#question = { body: question, word, confidence };
    this.#turn += 1;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), SETTLE_MS);
  }

  clear() {
    this.#question = null;
    this.#turn += 1;
    this.#say("Start typing. When grey text appears, this shows where the model looked.");
  }

  #say(note) {
    $("why-note").textContent = note;
    $("why-picture").hidden = Boolean(note);
  }

  async #load() {
    if (!this.open || !this.#question) return;
    const turn = ++this.#turn;
    const { body, word, confidence } = this.#question;
    const picked = (id) => ($(id).value === "" ? null : Number($(id).value));
    try {
      const seen = await call("/v1/attention", { ...body, layer: picked("layer"), head: picked("head") });
      if (turn !== this.#turn) return;
      this.#say("");
      $("why-word").textContent = word;
      $("why-text").textContent = body.completion;
      $("why-confidence").textContent = `${percent(confidence)} sure`;
      this.#offer($("layer"), seen.layers);
      this.#offer($("head"), seen.heads);
      this.#draw(seen);
    } catch (error) {
      if (turn === this.#turn) this.#say(error.message);
    }
  }

  #offer(picker, count) {
    picker.parentElement.hidden = count === 1;
    if (picker.length === count + 1) return;
    const numbers = Array.from({ length: count }, (_, i) => new Option(i + 1, i));
    picker.replaceChildren(new Option("All", ""), ...numbers);
  }

  #draw({ typed, predicted, weights }) {
    const means = columnMeans(weights);
    const pieces = typed.map((label) => make("span", label));
    $("why-read").replaceChildren(...pieces);
    shade(pieces, means);

    const byLetter = typed.slice(1).every((label) => label.length === 1 || label.startsWith("<"));
    const columns = byLetter ? strongestRun(means) : strongest(means);
    $("heatmap").classList.toggle("letters", byLetter);
    const top = make("tr");
    top.append(make("td"), ...columns.map((column) => make("th", visible(typed[column]))));
    const rows = weights.map((row, i) => {
      const cells = columns.map((column) => Object.assign(make("td"), { title: percent(row[column]) }));
      shade(cells, columns.map((column) => row[column]));
      const line = make("tr");
      line.append(make("th", visible(predicted[i])), ...cells);
      line.addEventListener("pointerenter", () => shade(pieces, row));
      line.addEventListener("pointerleave", () => shade(pieces, means));
      return line;
    });
    $("heatmap").tHead.replaceChildren(top);
    $("heatmap").tBodies[0].replaceChildren(...rows);
    $("why-read").scrollTop = $("why-read").scrollHeight;
  }
}
