// Calls to the server. The token arrives in the address, and is kept out of it from then on.

const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}
const token = localStorage.getItem("token") ?? "";
const PATIENCE_MS = 30_000; // long enough for a model to load

export const address = `${location.origin}/?token=${token}`;

/** GET, or POST when there is a body. Rejects with an Error whose message is fit to show. */
export async function call(path, body) {
  let response, answer;
  try {
    response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    throw new Error("The server does not answer. Start it with compose-tf serve; your draft is safe.");
  }
  if (response.status === 401) {
    throw new Error("Open the whole address that compose-tf serve printed, with its token.");
  }
  if (!response.ok) throw new Error(`No suggestions: ${answer.error}.`);
  return answer;
}
