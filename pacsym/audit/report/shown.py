"""A result joined to its renderers, which know only the plain data."""

from __future__ import annotations

from pacsym.audit.report import cell, text
from pacsym.audit.report.result import Result


class Report(Result):
    """What an audit found: `steps` in the order of the text, and `notices` on the input."""

    def to_html(self) -> str:
        """One page that needs no other file and no network."""
        from pacsym.audit.report.page import as_page  # Its converter is slow to load.

        return as_page(self)

    def __repr__(self) -> str:
        return text.as_text(self)

    def _repr_markdown_(self) -> str:
        return cell.as_markdown(self)
