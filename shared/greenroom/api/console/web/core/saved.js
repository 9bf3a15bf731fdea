// Unfinished work that this browser keeps across reloads and ended sessions, until a sign-out.

const PREFIX = "greenroom:";

/** A tab finds its own copy first, so that two tabs keep apart. A new tab gets the latest. */
export const recall = (key) =>
  JSON.parse(sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key));

/** Null forgets it. Another tab's newer copy is left alone. */
export function remember(key, value) {
  const [name, text] = [PREFIX + key, JSON.stringify(value)];
  const own = sessionStorage.getItem(name);
  try {
    sessionStorage.setItem(name, text);
    if (value !== null) localStorage.setItem(name, text);
    else if (own === null || localStorage.getItem(name) === own) localStorage.removeItem(name);
  } catch {
    // Storage is full. The work goes on in memory.
  }
}

export function forgetAll() {
  for (const storage of [sessionStorage, localStorage])
    for (const name of Object.keys(storage)) if (name.startsWith(PREFIX)) storage.removeItem(name);
}
