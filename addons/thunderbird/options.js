// Saves the settings as they are typed, and says whether the server answers.

const [address, style, verdict] = ["address", "style", "status"].map((id) => document.getElementById(id));
const RECHECK_MS = 3000;

async function check() {
  const tried = address.value.trim();
  let message;
  let connected = false;
  try {
    const { models } = await call(tried, "/v1/models");
    message = `Connected. Suggestions come from the ${models[0]} model.`;
    connected = true;
  } catch (error) {
    message = `No suggestions. ${error.message}`;
  }
  if (tried !== address.value.trim() || message === verdict.textContent) return;
  verdict.textContent = message;
  verdict.classList.toggle("connected", connected);
}

async function save() {
  await messenger.storage.local.set({ address: address.value.trim(), style: style.value });
  await check();
}

messenger.storage.local.get({ address: "", style: "words" }).then((saved) => {
  address.value = saved.address;
  style.value = saved.style;
  address.addEventListener("input", save);
  style.addEventListener("change", save);
  check();
  setInterval(() => document.hidden || check(), RECHECK_MS);
});
