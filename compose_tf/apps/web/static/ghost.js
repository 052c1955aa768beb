// When grey text shows, and which keys take it. The web page and the Thunderbird add-on both load
// this file, as a classic script because Thunderbird's compose scripts cannot be modules.

class Ghost {
  #field;
  #ask;
  #report;
  #caret = null; // { draft, after } as last read, or null where nothing may be suggested
  #text = ""; // the grey text at that caret
  #turn = 0; // counts changes: an answer is shown only in the turn that asked for it
  #waiting = null; // the newest question that has not been sent yet
  #asking = false;
  #composing = false;
  #paused = false;

  /**
   * @param field   An editor: `element` gets its events, `read()` gives `{ draft, after }` or null,
   *                `draw(text)` shows grey text ("" for none), and `insert(text)` types undoably.
   * @param ask     From `{ draft, after }` to a promise of `{ text }` or null. It never rejects.
   * @param report  Optional callbacks: `offered(suggestion, caret)`, `cleared()`, `taken(text)`
   *                and `paused(isPaused)`.
   */
  constructor(field, ask, report = {}) {
    this.#field = field;
    this.#ask = ask;
    this.#report = report;

    const on = (type, listener) => field.element.addEventListener(type, listener, true);
    on("keydown", (event) => this.#press(event));
    on("input", () => this.#follow({ typed: true }));
    on("blur", () => this.#reset());
    on("focus", () => this.#enter());
    on("compositionstart", () => {
      this.#composing = true;
      this.#reset();
    });
    on("compositionend", () => {
      this.#composing = false;
      this.#follow({ typed: true });
    });
    document.addEventListener("selectionchange", () => this.#follow({ typed: false }));
    this.#enter(); // the field may have the focus already
  }

  get paused() {
    return this.#paused;
  }

  set paused(paused) {
    this.#paused = paused;
    this.refresh();
  }

  /** Ask again, because something other than the draft has changed. */
  refresh() {
    this.#reset();
    this.#follow({ typed: true });
  }

  /** Type the grey text, or the start of it. */
  take(text = this.#text) {
    this.#field.insert(text);
    this.#report.taken?.(text);
  }

  #enter() {
    this.#reset();
    this.#follow({ typed: this.#field.read()?.draft === "" });
  }

  #press(event) {
    if (event.isComposing || event.metaKey) return;
    const { key, ctrlKey, altKey, shiftKey } = event;
    // The selection's own event comes late, and a key must not act on a caret that has moved.
    if (this.#text) this.#follow({ typed: false });

    if (ctrlKey && !altKey && (key === "\\" || event.code === "Backslash")) {
      this.paused = !this.paused;
      this.#report.paused?.(this.paused);
    } else if (!this.#text || shiftKey) {
      return;
    } else if (key === "Tab" && !ctrlKey && !altKey) {
      this.take();
    } else if (key === "ArrowRight" && ctrlKey !== altKey) {
      this.take(this.#text.match(/^\s*\S*/)[0]);
    } else if (key === "Escape") {
      this.#show("");
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  // A caret that only moved gets no grey text, or the keys that move it would start to type. The
  // question is still sent, so that the server has read the context before the first key.
  #follow({ typed }) {
    const before = this.#caret;
    const now = this.#paused || this.#composing ? null : this.#field.read();
    if (!typed && now?.draft === before?.draft && now?.after === before?.after) return;
    const rest = typed && now && before ? this.#restAfterTyping(before, now) : "";
    this.#caret = now;
    this.#turn += 1;
    this.#waiting = now && !rest ? { caret: now, turn: this.#turn, typed } : null;
    this.#show(rest);
    this.#send();
  }

  #restAfterTyping(before, now) {
    const whole = before.draft + this.#text;
    const typedThrough =
      now.after.trimStart() === before.after.trimStart() &&
      now.draft.length > before.draft.length &&
      whole.startsWith(now.draft);
    return typedThrough ? whole.slice(now.draft.length) : "";
  }

  // One question at a time, so that a slow model never has a queue of stale drafts to work off.
  async #send() {
    if (this.#asking) return;
    this.#asking = true;
    while (this.#waiting) {
      const { caret, turn, typed } = this.#waiting;
      this.#waiting = null;
      const suggestion = await this.#ask(caret);
      if (suggestion && typed && turn === this.#turn) {
        this.#show(suggestion.text);
        this.#report.offered?.(suggestion, caret);
      }
    }
    this.#asking = false;
  }

  #reset() {
    this.#caret = this.#waiting = null;
    this.#turn += 1;
    this.#show("");
  }

  #show(text) {
    if (!text && !this.#text) return;
    this.#text = text;
    this.#field.draw(text);
    if (!text) this.#report.cleared?.();
  }
}
