// A textarea as an editor for Ghost. A mirror of its text lies in the same grid cell with the same
// type, gives it its height and holds the grey text, so the two wrap, scroll and zoom as one.

export class Field {
  #before;
  #after;

  constructor(textarea) {
    this.element = textarea;
    [this.#before, this.grey, this.#after] = textarea.nextElementSibling.querySelectorAll("span");
    textarea.addEventListener("input", () => this.draw(""), true);
    // The browser scrolls to the caret before the mirror has grown, which is too early for a paste.
    textarea.addEventListener("input", () => this.#reveal());
  }

  read() {
    const { value, selectionStart, selectionEnd } = this.element;
    if (document.activeElement !== this.element || selectionStart !== selectionEnd) return null;
    return { draft: value.slice(0, selectionStart), after: value.slice(selectionStart) };
  }

  draw(text) {
    const { value, selectionStart } = this.element;
    const after = value.slice(selectionStart);
    this.#before.textContent = value.slice(0, selectionStart);
    this.grey.textContent = text;
    this.#after.textContent = after;
    // Grey text that wraps has to push later lines down, which only the mirror can show.
    this.element.parentElement.classList.toggle("mirrored", Boolean(text && after.trim()));
    this.element.parentElement.classList.toggle("suggesting", Boolean(text));
    if (text) this.#reveal();
  }

  #reveal() {
    this.grey.scrollIntoView({ block: "nearest" });
  }

  // execCommand is the only edit that joins the browser's undo history.
  insert(text) {
    this.#endUndoStep();
    document.execCommand("insertText", false, text);
    this.#endUndoStep();
  }

  #endUndoStep() {
    const caret = this.element.selectionStart;
    this.element.setSelectionRange(0, 0);
    this.element.setSelectionRange(caret, caret);
  }
}
