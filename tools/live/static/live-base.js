// The page's data, its words, and a few ways to make elements.
export const page = window.livePage;

export const tr = (text, values = {}) => (page.words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (name, label, onclick) => make("button", { type: "button", className: `live-${name}`, onclick }, label);

// A screen reader announces every assignment to a status line, even of the same text.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const loaded = {};

// Add one of the manifest's scripts or style sheets to the page, once.
export function load(name) {
  const { url } = page.files[name];
  const [tag, source] = name.endsWith(".css") ? ["link", { rel: "stylesheet", href: url }] : ["script", { src: url }];
  loaded[name] ??= new Promise((onload, onerror) => document.head.append(make(tag, { ...source, onload, onerror })));
  loaded[name].catch(() => delete loaded[name]);
  return loaded[name];
}

// Two 32-bit hashes in the manner of FNV-1a. The browser's own digests need HTTPS.
export function fingerprint(value) {
  let [low, high] = [0x811c9dc5, 0x811c9dc5];
  for (const byte of new TextEncoder().encode(JSON.stringify(value))) {
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul(high ^ byte ^ (high >>> 15), 0x5bd1e995);
  }
  return [low, high].map((half) => (half >>> 0).toString(36)).join("-");
}

export const joined = (text) => [text].flat().join(""); // a notebook may hold text as a list of lines
