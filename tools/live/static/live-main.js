// Puts the editors, the answer boxes and the panels in the page.
import { addAnswer } from "./live-answer.js";
import { load } from "./live-base.js";
import { cells, editable } from "./live-cells.js";
import { addEditor } from "./live-editor.js";
import { keepingBox, takeOverFiles } from "./live-keeping.js";
import { addPanel } from "./live-panel.js";
import { addReport } from "./live-report.js";
import { announce, onChange } from "./live-storage.js";

await Promise.all([load("codemirror.css"), load("codemirror.js").then(() => load("python.js"))]);
const tagged = (tag) => cells.filter((each) => each.is(tag));
tagged("live").forEach(addEditor);
tagged("answer").forEach((cell, index) => addAnswer(cell, cell.question ?? index + 1));
tagged("live-train").forEach(addPanel);
tagged("live-report").forEach(addReport);

// Where there are tasks, it comes before the work begins. Elsewhere it ends the last editor's section.
const tasks = cells.filter((each) => each.task);
const box = keepingBox();
if (!tasks.length) editable.at(-1).element.closest("section").append(box);
else if (editable[0].task) editable[0].element.closest("section").before(box);
else editable[0].element.before(box);
takeOverFiles(box);

// The book ran the cells below a task on its skeleton, so their outputs say that it is not written.
const follows = (element) => tasks[0]?.element.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
const onSkeletons = [...document.querySelectorAll(".cell:not(.tag_solution) .cell_output")].filter(follows);
onChange(() => tasks.some((each) => each.isEdited) && onSkeletons.forEach((each) => each.remove()));

announce();
document.documentElement.dataset.live = "";
