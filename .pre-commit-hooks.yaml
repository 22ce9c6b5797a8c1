- id: pacsym-audit
  name: pacsym audit
  description: Check the algebra of lecture notes.
  entry: pacsym audit
  language: python
  files: (?i)\.(tex|ltx|latex|md|markdown|qmd|rmd|ipynb)$
  require_serial: true  # pacsym uses all cores itself, and reads an included file only once.
