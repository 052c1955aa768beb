// Runs in the body of each compose window. Thunderbird fails a script whose last expression cannot
// be cloned, so this one ends in a declaration.

const editor = new Editor();
const readHeaders = () => messenger.runtime.sendMessage({});
let headers = readHeaders();
// The headers can only have changed while the body did not have the focus.
document.addEventListener("focus", () => (headers = readHeaders()), true);

async function ask(caret) {
  try {
    const question = { ...(await headers), ...caret, previous: editor.quoted() };
    return await messenger.runtime.sendMessage({ question });
  } catch {
    return null; // the add-on was turned off with this window still open
  }
}

const ghost = new Ghost(editor, ask, { paused: (paused) => editor.notePause(paused) });
