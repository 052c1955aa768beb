// Runs in the body of each compose window. Thunderbird fails a script whose last expression cannot
// be cloned, so this one ends in a declaration.

const editor = new Editor();
const LONGEST_QUOTE = 20_000; // the server reads only the start of it

async function readContext() {
  const headers = await messenger.runtime.sendMessage({});
  return { ...headers, previous: editor.quoted().slice(0, LONGEST_QUOTE) };
}

// Read on focus and not at each key: the headers change elsewhere, and a quote can be long.
let context = readContext();
document.addEventListener("focus", () => (context = readContext()), true);

async function ask(caret) {
  try {
    const question = { ...(await context), ...caret };
    return await messenger.runtime.sendMessage({ question });
  } catch {
    return null; // the add-on was turned off with this window still open
  }
}

const ghost = new Ghost(editor, ask, { paused: (paused) => editor.notePause(paused) });
