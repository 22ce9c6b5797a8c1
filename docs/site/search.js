// A search for a theorem's name puts its notebook first. conf.py sets THEOREMS from theorems.toml.

// Sphinx's own listener, which runs the search, is added to the document after this one.
document.addEventListener("DOMContentLoaded", () => {
  const stemmer = new Stemmer();
  const stems = (text) =>
    splitQuery(text.toLowerCase())
      .filter((word) => word !== "s" && !stopwords.has(word))
      .map((word) => stemmer.stemWord(word));
  const kinds = stems(THEOREMS.kinds.join(" "));
  const asked = stems(new URLSearchParams(location.search).get("q") ?? "");
  // "Sauer's theorem" is "Sauer's lemma".
  const telling = asked.filter((word) => !kinds.includes(word));

  function likeness(name) {
    const words = stems(name);
    if (!telling.length || !telling.every((word) => words.includes(word))) return 0;
    return asked.filter((word) => words.includes(word)).length / words.length;
  }

  Scorer.score = ([page, , , , score]) =>
    score + 1000 * Math.max(0, ...(THEOREMS.names[page] ?? []).map(likeness));
});
