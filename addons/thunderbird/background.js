// Does what a compose window's own script may not: reads its headers, and calls the server.

messenger.composeScripts.register({
  js: [{ file: "ghost.js" }, { file: "editor.js" }, { file: "compose.js" }],
});

messenger.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === "install") messenger.runtime.openOptionsPage();
});

messenger.runtime.onMessage.addListener(({ question }, { tab }) =>
  // A writer is never interrupted: the options page is where a failure is explained.
  (question ? suggest(question) : readHeaders(tab)).catch(() => null),
);

async function readHeaders(tab) {
  const { from, to, subject } = await messenger.compose.getComposeDetails(tab.id);
  return { sender: from, to: to.filter((recipient) => typeof recipient === "string").join(", "), subject };
}

async function suggest(question) {
  const { address, style } = await messenger.storage.local.get({ address: "", style: "words" });
  return (await call(address, "/v1/suggest", { ...question, style, quotes: true })).suggestion;
}
