// Calls to the compose-tf server, for the background script and the options page.

const PATIENCE_MS = 30_000; // long enough for a model to load

/** GET, or POST when there is a body. Rejects with an Error whose message is fit to show. */
async function call(address, path, body) {
  if (!address) throw new Error("No address is set yet.");
  const url = URL.parse(address);
  if (url?.protocol !== "http:" || !["127.0.0.1", "localhost"].includes(url.hostname)) {
    throw new Error("The address must start with http://127.0.0.1, so that mail stays on this computer.");
  }
  const token = encodeURIComponent(url.searchParams.get("token") ?? "");
  let response;
  try {
    response = await fetch(new URL(path, url), {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch {
    throw new Error(`Nothing answers at ${url.host}. Start the server with compose-tf serve.`);
  }
  if (response.status === 401) {
    throw new Error("The server refused the token. Paste the whole address that it printed.");
  }
  const answer = await response.json().catch(() => null);
  if (!answer) throw new Error(`What answers at ${url.host} is not compose-tf.`);
  if (!response.ok) throw new Error(`The server said: ${answer.error}.`);
  return answer;
}
