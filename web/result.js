// Shows a reply. Its HTML comes from bridge.py, which escapes whatever the user wrote.

const section = document.getElementById("result");
const DOWNLOADS = {
  "certificate.json": ["Download the certificate", "application/json"],
  "report.html": ["Download the report", "text/html"],
};

// With only these packages, a formula can make no link and load no file.
window.MathJax = {
  startup: { typeset: false },
  tex: { packages: ["base", "ams", "noundefined"] },
  chtml: { displayAlign: "left", matchFontHeight: false, scale: 1.1 },
  options: { enableMenu: false },
};
const typesetter = new Promise((resolve) => {
  const script = element("script", { src: "../_static/mathjax/tex-mml-chtml.js" });
  script.onload = () => resolve(MathJax.startup.promise);
  script.onerror = resolve; // The formulas then stay as LaTeX.
  document.head.append(script);
});

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function typeset(part) {
  await typesetter;
  if (!MathJax.tex2chtml) return;
  for (const formula of part.querySelectorAll(".math")) {
    const display = formula.tagName === "DIV";
    formula.replaceChildren(MathJax.tex2chtml(formula.textContent, { display }));
  }
  MathJax.startup.document.clear();
  MathJax.startup.document.updateDocument();
}

/** The report is a page of its own, in a frame that runs no script. */
function framed(report) {
  const frame = element("iframe", { title: "The report", sandbox: "allow-same-origin" });
  frame.onload = () => {
    const page = frame.contentDocument;
    page.documentElement.style.colorScheme = getComputedStyle(frame).colorScheme;
    Object.assign(page.body.style, { margin: 0, padding: 0, maxWidth: "none" });
    page.body.style.background = page.documentElement.style.background = "none";
    const fit = () => (frame.style.height = `${page.documentElement.offsetHeight + 16}px`);
    new ResizeObserver(fit).observe(page.documentElement);
    // In such a frame, a link to a heading would load this page again.
    page.addEventListener("click", (event) => {
      const target = event.target.closest("a[href]")?.getAttribute("href");
      if (!target) return;
      event.preventDefault();
      page.location.replace(`about:srcdoc${target}`);
      page.getElementById(target.slice(1))?.scrollIntoView();
    });
  };
  frame.srcdoc = report;
  return frame;
}

function actions(products, link) {
  const row = element("p", { className: "row" });
  for (const [name, content] of Object.entries(products)) {
    const [label, type] = DOWNLOADS[name];
    const href = URL.createObjectURL(new Blob([content], { type }));
    row.append(element("a", { className: "button", download: name, href }, label));
  }
  if (link && navigator.clipboard) {
    const button = element("button", { type: "button" }, "Copy a link to this");
    button.onclick = () =>
      navigator.clipboard.writeText(link).then(
        () => (button.textContent = "Copied"),
        () => (button.textContent = "Copy it from the address bar"),
      );
    row.append(button);
  }
  return row;
}

const fold = (title, content, open = false) =>
  element("details", { open }, element("summary", {}, title), content);

export function clear() {
  for (const link of section.querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
  section.replaceChildren();
  delete section.dataset.status;
}

export function showError(message) {
  clear();
  section.dataset.status = "error";
  section.append(element("pre", { className: "error", role: "alert" }, message));
}

/** Resolves once the formulas are typeset. */
export function show(reply, command, link) {
  const report = reply.products["report.html"];
  if (!report && !reply.html) return showError(reply.errors.join("\n"));
  clear();
  const parts = element("div");
  if (report) parts.append(actions(reply.products), framed(report));
  else {
    parts.append(element("div", { className: "answer", innerHTML: reply.html }));
    if (reply.errors.length) parts.append(element("pre", {}, reply.errors.join("\n")));
    const proof = element("div", { className: "proof", innerHTML: reply.proof });
    if (reply.proof) parts.append(fold("The proof", proof, true));
    parts.append(actions(reply.products, link));
  }
  parts.append(fold("On the command line", element("pre", {}, `$ ${command}\n${reply.text}`)));
  section.dataset.status = reply.status ?? "answered";
  section.append(parts);
  return typeset(parts);
}
