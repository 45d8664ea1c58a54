// The browser's local storage, which both editions and all tabs share.
// Only a reader's own action writes. A tab that merely sees a change never writes it back.
const unsaved = new Map(); // what a full or blocked storage refused
const listeners = [];

export const isSaved = () => !unsaved.size;
export const onChange = (listener) => listeners.push(listener);
export const announce = () => listeners.forEach((listener) => listener());

export function read(key) {
  try {
    return unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(`softmaxlab/${key}`);
  } catch {
    return null;
  }
}

export function write(key, text) {
  try {
    if (text === null) localStorage.removeItem(`softmaxlab/${key}`);
    else localStorage.setItem(`softmaxlab/${key}`, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
  announce();
}

// A tab that was frozen in the background has missed its storage events.
for (const event of ["storage", "pageshow", "focus"]) addEventListener(event, announce);
addEventListener("beforeunload", (event) => isSaved() || event.preventDefault());
