"""Whatever `subdivide` accepts is true, on random quotients with random cuts and means."""

from contextlib import suppress
from itertools import product
from random import Random

from flint import fmpz_mpoly_ctx

from pacsym.kernel.errors import Rejected
from pacsym.kernel.normal.cones import Cell

RING = fmpz_mpoly_ctx.get(("t", 3), "lex")
QUADRATIC = [row for row in product(range(3), repeat=3) if sum(row) == 2]
POINTS = list(product(range(4), repeat=3))


def is_closed(cell, strict, random, depth):
    for _ in range(6):
        means = [random.randrange(6) for _ in range(3)] + [random.randint(1, 2) for _ in range(2)]
        with suppress(Rejected):
            if cell.holds(strict) or cell.holds(strict, means):
                return True
    cut = *random.sample(range(3), 2), random.randint(1, 2), random.randint(1, 2)
    return depth > 0 and all(is_closed(h, strict, random, depth - 1) for h in cell.halves(*cut))


def test_a_closed_cone_has_the_sign():
    random, accepted = Random(0), 0
    for _ in range(1500):
        top, bottom = (
            RING.from_dict({row: random.randint(low, 4) for row in QUADRATIC}) for low in (-2, -1)
        )
        positive, strict = frozenset(random.sample(range(3), 2)), random.random() < 0.5
        if not bottom.is_zero() and is_closed(Cell(top, bottom, positive), strict, random, 4):
            accepted += 1
            for point in POINTS:
                if bottom(*point) and all(point[i] for i in positive):
                    assert top(*point) * bottom(*point) >= strict
    assert accepted > 100
