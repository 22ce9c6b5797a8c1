// A form as a command line, and as a link.
//
// A control's name is its option, and `data-each` repeats the option for each line. The control
// marked `data-argument` is the verb's argument, and one named `verb` overrides the form's verb.

const named = (form) => [...form.elements].filter((control) => control.name);
const valueOf = (control) =>
  control.type === "checkbox" ? (control.checked ? "yes" : "") : control.value.trim();
const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const valuesOf = (control) =>
  "each" in control.dataset ? linesOf(control.value) : [valueOf(control)].filter(Boolean);
// A link may not choose the files that are written, nor lift the time limit.
const linked = (form) =>
  named(form).filter((control) => control.type !== "hidden" && control.name !== "timeout");

/** `--name=value` and `--` keep a value that looks like an option from being taken for one. */
export function commandLine(form) {
  const options = [];
  const argument = [];
  for (const control of named(form)) {
    if ("argument" in control.dataset) argument.push("--", valueOf(control));
    else if (control.type === "checkbox") options.push(...(control.checked ? [`--${control.name}`] : []));
    else if (control.name !== "verb")
      options.push(...valuesOf(control).map((value) => `--${control.name}=${value}`));
  }
  return [form.elements.verb?.value || form.id, ...options, ...argument];
}

/** A fragment, which a browser never sends to the server. */
export function fragment(form) {
  const pairs = linked(form).flatMap((control) =>
    valuesOf(control).map((value) => [control.name, value]),
  );
  return `#${form.id}?${new URLSearchParams(pairs)}`;
}

export function readFragment(hash) {
  const [name, ...rest] = hash.slice(1).split("?");
  const query = new URLSearchParams(rest.join("?"));
  const fields = Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]));
  return { name, fields };
}

/** Set every field that a link could hold: to its value or list of values, or else empty. */
export function fill(form, fields) {
  for (const control of linked(form)) {
    const value = [fields[control.name] ?? []].flat().join("\n");
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = control.tagName === "INPUT" ? value.replaceAll("\n", ",") : value;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
}

export function asShell(argv) {
  const quote = (word) => (/^[\w=.,/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const words = argv.map((word) => {
    const [, option, value] = word.match(/^(--[a-z-]+=)?(.*)$/s);
    return (option ?? "") + quote(value);
  });
  return ["pacsym", ...words].join(" ");
}
