// The page's live cells: what the reader has made of each, and what Python is sent.
import { fingerprint, page } from "./live-base.js";
import { read, write } from "./live-storage.js";

class Cell {
  constructor(data) {
    Object.assign(this, data);
    this.key = `${page.name}/${this.id}`;
    this.element = document.querySelector(`.tag_id-${this.id}`);
    this.title = this.element ? titleOf(this.element) : this.id;
    this.original = this.is("answer") ? "" : this.source;
  }

  is(tag) {
    return this.tags.includes(tag);
  }

  // Until it is edited here, one of the lab's tasks follows what was written there.
  get inherited() {
    return (this.inLab && read(this.inLab)) ?? this.original;
  }

  get text() {
    return read(this.key) ?? this.inherited;
  }

  set text(text) {
    write(this.key, text === this.inherited ? null : text);
  }

  // The images that were pasted into an answer in JupyterLab, as a notebook holds them.
  get attachments() {
    return JSON.parse(read(`${this.key}/attachments`)) ?? undefined;
  }

  set attachments(images) {
    write(`${this.key}/attachments`, images ? JSON.stringify(images) : null);
  }

  get isEdited() {
    return this.text !== this.original;
  }

  // As in a notebook, a cell sees the set-up and the tasks above it.
  get earlier() {
    return cells.slice(0, cells.indexOf(this)).filter((each) => each.is("live-setup") || each.task);
  }

  // It changes whenever the cell's result might.
  get fingerprint() {
    return fingerprint([...this.earlier, this].map((each) => (each.isEdited ? each.text : each.english)));
  }

  request() {
    const sent = ({ id, title, text, task }) => ({ id, title, source: text, task });
    const check = this.check ? [{ ...this.check, title: "check", verdict: true }] : [];
    return {
      imports: cells.filter((each) => each.is("imports")).map((each) => each.source).join("\n"),
      earlier: this.earlier.map(sent),
      cells: this.is("live") ? [sent(this), ...check] : [],
    };
  }
}

function titleOf(element) {
  const heading = element.closest("section").querySelector("h1, h2, h3, h4").cloneNode(true);
  heading.querySelector(".headerlink")?.remove();
  return heading.textContent.trim();
}

export const cells = page.cells.map((each) => new Cell(each));
export const editable = cells.filter((each) => each.is("live") || each.is("answer"));
