"""The rows of a derivation, and what becomes of them when a notebook's cell is run again.

Where the notebook names its cells, a cell that runs again takes the place of its earlier rows.
Elsewhere, calls that repeat earlier rows are passed over.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pacsym.derivation.draft import Draft

ENTER = ("enter",)
Key = tuple[object, ...]


class Run(NamedTuple):
    """One execution of a cell. Both are None outside IPython."""

    execution: object = None
    cell: str | None = None


@dataclass(frozen=True)
class Row:
    # What the call states, and then its reason and hints.
    key: Key
    run: Run
    draft: Draft


def current_run() -> Run:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    execution = getattr(getattr(shell, "displayhook", None), "exec_result", None)
    return Run(execution, getattr(getattr(execution, "info", None), "cell_id", None))


class Record:
    def __init__(self) -> None:
        self._rows: list[Row] = []
        # The rows from a cell on, while that cell runs again. They return while nothing changes.
        self._ahead: list[Row] = []
        self._rerun = Run()
        # The calls that have lately repeated rows, each with the place of its row.
        self._echoes: list[tuple[int, Key, Callable[[], Draft]]] = []

    @property
    def drafts(self) -> list[Draft]:
        self._catch_up(current_run())
        return [row.draft for row in self._rows]

    def __getstate__(self) -> dict[str, object]:
        """A copy belongs to no cell."""
        rows = [Row(row.key, Run(), row.draft) for row in self._rows[: len(self.drafts)]]
        return vars(Record()) | {"_rows": rows}

    def cut(self, place: int) -> None:
        del self._rows[place:], self._ahead[:], self._echoes[:]

    def add(self, key: Key, make: Callable[[], Draft]) -> None:
        self._catch_up(run := current_run())
        if run.cell is not None:
            self._rewind(run)
            if self._ahead and (self._ahead[0].key, self._ahead[0].run.cell) == (key, run.cell):
                self._rows.append(Row(key, run, self._ahead.pop(0).draft))
                return
            self._ahead = []
        elif self._is_echo(key, make, run):
            return
        self._rows.append(Row(key, run, make()))

    def _catch_up(self, run: Run) -> None:
        """Once a cell has run again with no change, the later cells still stand."""
        if self._ahead and run.execution is not self._rerun.execution:
            if self._ahead[0].run.cell != self._rerun.cell:
                self._rows += self._ahead
            self._ahead = []

    def _rewind(self, run: Run) -> None:
        for place, row in enumerate(self._rows):
            if row.run.cell == run.cell and row.run.execution is not run.execution:
                self._rows, self._ahead, self._rerun = self._rows[:place], self._rows[place:], run
                return

    def _is_echo(self, key: Key, make: Callable[[], Draft], run: Run) -> bool:
        following = self._echoes[-1][0] + 1 if self._echoes else len(self._rows)
        if following < len(self._rows) and self._rows[following].key == key:
            self._echoes.append((following, key, make))
            return True
        self._resume(key, run)
        rows = self._rows
        blocks = rows[-1].draft.after.blocks if rows else ()
        if key == ENTER or any(rows[k + 1].key == ENTER for k in blocks if k + 1 < len(rows)):
            return False
        for place, row in reversed(list(enumerate(rows))):
            is_in_sight = set(row.draft.state.blocks) <= set(blocks)
            if not is_in_sight or (run.execution and row.run.execution is run.execution):
                continue
            if row.key == key:
                # A program may mean to return to a line, along equalities. It ends there then.
                if not run.execution and all(r.draft.sign in ("=", "<=>") for r in rows[place:]):
                    self.cut(place + 1)
                self._echoes = [(place, key, make)]
                return True
            if row is rows[-1] and row.key[0] == key[0] and row.draft.standing == "unknown":
                self.cut(place)  # another try, with other hints
                break
        return False

    def _resume(self, key: Key, run: Run) -> None:
        """A block that only began like an earlier one is a new block."""
        echoes, self._echoes = self._echoes, []
        if echoes:
            last = echoes[-1][0]
            opened = {*self._rows[last].draft.after.blocks, *([last] if key == ENTER else [])}
            opened -= set(self._rows[-1].draft.after.blocks)
            for place, earlier, make in echoes:
                if opened and place >= min(opened):
                    self._rows.append(Row(earlier, run, make()))
