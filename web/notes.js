// The notes to audit: files that were chosen or dropped, and pasted text.

const TOTAL_BYTES = 128 << 20;
const MACROS = /\.(sty|cls)$/i;
// What a folder of notes holds beside them.
const CLUTTER = /(^|\/)\.|\.(pdf|png|jpe?g|gif|eps|svg|dvi|gz|zip|mp4)$/i;

const chosen = new Map();
const list = document.getElementById("files");
const pasted = document.getElementById("pasted");
const format = document.getElementById("format");

function add(path, file) {
  if (!(path.includes("/") && CLUTTER.test(path))) chosen.set(path, file);
}

const topOf = (path) => path.split("/")[0];
const tops = () => [...new Set([...chosen.keys()].map(topOf))];

function showList() {
  list.replaceChildren(
    ...tops().map((name) => {
      const item = document.createElement("li");
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.textContent = "Remove";
      button.ariaLabel = `Remove ${name}`;
      button.onclick = () => {
        for (const path of chosen.keys()) if (topOf(path) === name) chosen.delete(path);
        showList();
        document.getElementById("choose-files").focus();
      };
      item.append(chosen.has(name) ? name : `${name}/`, button);
      return item;
    }),
  );
}

async function addEntry(entry) {
  const ask = (reader, method) => new Promise((done, fail) => reader[method](done, fail));
  if (entry.isFile) return add(entry.fullPath.slice(1), await ask(entry, "file"));
  if (entry.name.startsWith(".")) return;
  const reader = entry.createReader();
  for (let batch; (batch = await ask(reader, "readEntries")).length; )
    for (const inner of batch) await addEntry(inner);
}

export async function addDropped(transfer) {
  // The browser empties the transfer at the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry) await addEntry(entry);
    else add(file.name, file);
  }
  showList();
}

export function setPasted(text, suffix) {
  chosen.clear();
  showList();
  pasted.value = text;
  format.value = suffix;
}

/** The rest of the command line, and the files that it names. */
export async function gather() {
  const all = new Map(chosen);
  if (pasted.value.trim()) {
    let name = `pasted.${format.value}`;
    while (all.has(name)) name = `_${name}`;
    all.set(name, new Blob([pasted.value]));
  }
  if (!all.size) throw new Error("Choose, drop or paste some notes first.");
  if ([...all.values()].reduce((sum, file) => sum + file.size, 0) > TOTAL_BYTES)
    throw new Error(`These files hold more than ${TOTAL_BYTES >> 20} MB. Choose only the notes.`);
  const files = [];
  for (const [path, file] of all) {
    // A browser refuses to read a file that has changed since it was chosen.
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`Cannot read ${path}. If it has changed, choose or drop it again.`);
    });
    files.push([path, new Uint8Array(content)]);
  }
  const names = [...new Set([...all.keys()].map(topOf))];
  const macros = names.filter((name) => MACROS.test(name)).map((name) => `--macros=${name}`);
  return { words: [...macros, "--", ...names.filter((name) => !MACROS.test(name))], files };
}

for (const id of ["files", "folder"]) {
  const input = document.getElementById(`${id}-input`);
  document.getElementById(`choose-${id}`).onclick = () => input.click();
  input.onchange = () => {
    for (const file of input.files) add(file.webkitRelativePath || file.name, file);
    input.value = "";
    showList();
  };
}
