// Thunderbird's message body, HTML or plain text, as an editor for Ghost.
//
// Thunderbird saves and sends the document's nodes, so the grey text never becomes one. It is the
// generated content of an adopted style sheet, which no serialiser can see.

class Editor {
  static GREY = "#888b95";
  static QUOTE = "blockquote[type=cite], [_moz_quote], .moz-forward-container";
  static FOREIGN = `${Editor.QUOTE}, .moz-cite-prefix, .moz-signature`;
  static BLOCKS = new Set(["DIV", "LI", "TR", "PRE", "BLOCKQUOTE", "H1", "H2", "H3", "H4", "H5", "H6"]);

  element = document;
  #sheet = new CSSStyleSheet();
  #text = "";

  constructor() {
    // Gecko hides the adopted sheets from an add-on's own view of the document.
    document.wrappedJSObject.adoptedStyleSheets.push(this.#sheet);
    window.addEventListener("resize", () => this.#text && this.draw(this.#text));
  }

  read() {
    const selection = getSelection();
    if (!document.hasFocus() || !selection.rangeCount || !selection.isCollapsed) return null;
    if (this.#caretElement().closest(Editor.FOREIGN)) return null;
    const [draft, after] = this.#plainText(document.body, Editor.FOREIGN, selection.getRangeAt(0));
    return after === undefined ? null : { draft, after };
  }

  /** The message being answered. */
  quoted() {
    const quotes = [...document.querySelectorAll(Editor.QUOTE)];
    const outermost = quotes.filter((quote) => !quote.parentElement.closest(Editor.QUOTE));
    return outermost.map((quote) => this.#plainText(quote, Editor.QUOTE)[0]).join("\n");
  }

  insert(text) {
    for (const piece of text.split(/(\n\n?)/).filter(Boolean)) {
      if (piece === "\n\n" && this.#caretElement().closest("p")) {
        document.execCommand("insertParagraph");
      } else if (piece.startsWith("\n")) {
        for (const _ of piece) document.execCommand("insertLineBreak");
      } else {
        document.execCommand("insertText", false, piece);
      }
    }
  }

  draw(text) {
    this.#text = text;
    this.#sheet.replaceSync(text ? this.#greyRule(text) : "");
  }

  /** Say in a corner that suggestions are paused, or stop saying so. */
  notePause(paused) {
    const note = `@media screen { html::before {
      content: "Suggestions paused (Ctrl+\\\\)";
      position: fixed;
      inset: auto 1em 0.5em auto;
      font: 12px system-ui;
      color: ${Editor.GREY};
    } }`;
    this.#sheet.replaceSync(paused ? note : "");
  }

  // A box as wide as the caret's paragraph whose first line is indented to the caret. It wraps as
  // typed text will, and its later lines are opaque because they lie over what follows.
  #greyRule(text) {
    let block = this.#caretElement();
    const type = getComputedStyle(block);
    while (getComputedStyle(block).display === "inline") block = block.parentElement;
    const box = block.getBoundingClientRect();
    const caret = this.#caretBox();
    const indent = type.direction === "rtl" ? box.right - caret.right : caret.left - box.left;
    const escaped = [...text].map((letter) => `\\${letter.codePointAt(0).toString(16)} `).join("");
    return `@media screen { html::after {
      content: "${escaped}";
      position: absolute;
      top: ${caret.top + scrollY}px;
      left: ${box.left + scrollX}px;
      width: ${box.width}px;
      text-indent: ${indent}px;
      direction: ${type.direction};
      font: ${type.fontStyle} ${type.fontWeight} ${type.fontSize}/${caret.height}px ${type.fontFamily};
      white-space: pre-wrap;
      color: ${Editor.GREY};
      background: linear-gradient(transparent ${caret.height}px, Canvas 0);
      pointer-events: none;
    } }`;
  }

  #caretElement() {
    const node = getSelection().focusNode;
    return node.nodeType === Node.TEXT_NODE ? node.parentElement : node;
  }

  // A caret between elements has no box of its own, so a neighbour lends one.
  #caretBox() {
    const range = getSelection().getRangeAt(0).cloneRange();
    const [own] = range.getClientRects();
    if (own) return own;
    const { startContainer: parent, startOffset: offset } = range;
    const [previous, next] = [parent.childNodes[offset - 1], parent.childNodes[offset]];
    if (next?.nodeName === "BR" || !previous) {
      range.selectNode(next ?? parent);
      const { x, y, height } = range.getBoundingClientRect();
      return new DOMRect(x, y, 0, height);
    }
    range.selectNodeContents(previous);
    const { right, y, height } = [...range.getClientRects()].at(-1) ?? range.getBoundingClientRect();
    return new DOMRect(right, y, 0, height);
  }

  /** The text under `root` but outside `skipped`: whole, or in two pieces cut at `caret`. */
  #plainText(root, skipped, caret) {
    let text = "";
    let cut;
    const breakLine = (count) => {
      const present = text.slice(-count).match(/\n*$/)[0].length;
      if (text || cut !== undefined) text += "\n".repeat(count - present);
    };
    const visit = (node) => {
      const holdsCaret = node === caret?.startContainer;
      if (node.nodeType === Node.TEXT_NODE) {
        const kept = getComputedStyle(node.parentElement).whiteSpaceCollapse !== "collapse";
        const add = (data) => {
          const words = kept ? data : data.replace(/[ \t\n]+/g, " ");
          text += !kept && (!text || text.endsWith("\n")) ? words.replace(/^ /, "") : words;
        };
        if (!holdsCaret) return add(node.data);
        add(node.data.slice(0, caret.startOffset));
        cut = text.length;
        return add(node.data.slice(caret.startOffset));
      }
      if (node.nodeType !== Node.ELEMENT_NODE || node.nodeName === "STYLE") return;
      if (node.nodeName === "BR") return void (text += "\n");
      if (node !== root && node.matches(skipped)) return breakLine(1);
      const gap = node.nodeName === "P" ? 2 : Number(Editor.BLOCKS.has(node.nodeName));
      if (gap) breakLine(gap);
      node.childNodes.forEach((child, index) => {
        if (holdsCaret && index === caret.startOffset) cut = text.length;
        visit(child);
      });
      if (holdsCaret) cut ??= text.length;
      if (gap) breakLine(gap);
    };
    visit(root);
    text = text.replaceAll("\u00a0", " ");
    return cut === undefined ? [text] : [text.slice(0, cut), text.slice(cut)];
  }
}
