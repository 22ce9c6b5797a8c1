// Joins the forms, the examples and the address to the engine.

import { Engine, Stopped } from "./engine.js";
import { asShell, commandLine, fill, fragment, readFragment } from "./forms.js";
import * as notes from "./notes.js";
import * as result from "./result.js";

const byId = (id) => document.getElementById(id);
const forms = [...document.forms];
const [status, bar, stopButton, output] = ["status", "progress", "stop", "output"].map(byId);
const STARTING = "Starting Python in your browser…";

// The run whose reply is awaited. One that was replaced shows nothing.
let current = null;

const engine = new Engine({
  ready() {
    if (current) status.textContent = "Working…";
    else if (status.textContent === STARTING) status.textContent = "Ready.";
  },
  progress(done, total, unit) {
    Object.assign(bar, { max: total, value: done, title: `${unit} ${done + 1} of ${total}` });
    byId("count").textContent = bar.title;
  },
  broken(message) {
    status.textContent = "";
    result.showError(message);
  },
});

function setCurrent(run, words) {
  if (!run && document.activeElement === stopButton) output.focus({ preventScroll: true });
  current = run;
  status.textContent = words;
  bar.removeAttribute("value");
  byId("count").textContent = "";
  bar.hidden = stopButton.hidden = !run;
  output.ariaBusy = Boolean(run);
}

async function submit(form) {
  const run = {};
  engine.stop();
  result.clear();
  setCurrent(run, engine.isReady ? "Working…" : STARTING);
  output.scrollIntoView({ block: "nearest" });
  try {
    const isAudit = form.id === "audit";
    const { words, files } = isAudit ? await notes.gather() : { words: [], files: [] };
    if (current !== run) return;
    const argv = [...commandLine(form), ...words];
    history.replaceState(null, "", isAudit ? "#audit" : fragment(form));
    const reply = await engine.run(argv, files);
    await result.show(reply, asShell(argv), location.href);
    if (current !== run) return;
    const verdict = reply.html || reply.status ? (reply.status ?? "done") : "refused";
    setCurrent(null, `${verdict[0].toUpperCase()}${verdict.slice(1)}, in ${reply.seconds.toFixed(2)} s.`);
    output.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (current !== run) return;
    setCurrent(null, error instanceof Stopped ? error.message : "");
    if (!(error instanceof Stopped)) result.showError(error.message);
  }
}

function open(form) {
  if (!form.hidden) return;
  engine.stop();
  result.clear();
  setCurrent(null, engine.isReady ? "Ready." : STARTING);
  for (const other of forms) {
    other.hidden = other !== form;
    const tab = document.querySelector(`nav a[href="#${other.id}"]`);
    tab.ariaCurrent = other === form ? "page" : null;
  }
}

function followAddress() {
  const { name, fields } = readFragment(location.hash);
  const form = forms.find(({ id }) => id === name) ?? forms[0];
  open(form);
  if (form.id === name && name !== "audit" && Object.keys(fields).length) {
    fill(form, fields);
    submit(form);
  }
}

function offer(form, { title, fields, text, format }) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.textContent = title;
  button.onclick = () => {
    if (text) notes.setPasted(text.join("\n"), format);
    else fill(form, fields);
    submit(form);
  };
  form.querySelector(".examples").append(button);
}

for (const form of forms) {
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(form);
  };
  form.onkeydown = (event) => {
    const isOneLine = "argument" in event.target.dataset && !event.shiftKey;
    if (event.key !== "Enter" || event.isComposing) return;
    if (isOneLine || event.ctrlKey || event.metaKey) {
      event.preventDefault();
      form.requestSubmit();
    }
  };
}

stopButton.onclick = () => engine.stop();
addEventListener("keydown", (event) => event.key === "Escape" && engine.stop());
addEventListener("hashchange", followAddress);
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  open(byId("audit"));
  await notes.addDropped(event.dataTransfer);
  submit(byId("audit"));
});

followAddress();
const examples = await (await fetch("examples.json")).json();
for (const form of forms) examples[form.id].forEach((example) => offer(form, example));
