"""Best-first search of the tree of goals and moves.

Each goal has an estimate of the work left in it. A round walks down from the root by the cheapest
move, does one piece of work where it ends, and revises the estimates on the way back.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from math import inf, log2

from pacsym.kernel.errors import Rejected, Undecided
from pacsym.kernel.normal.context import Context
from pacsym.kernel.normal.normaliser import Goal
from pacsym.search.prove.closers import CLOSERS
from pacsym.search.prove.difficulty import difficulty
from pacsym.search.prove.plans import Move, Plan
from pacsym.search.prove.scene import Budget, Scene
from pacsym.search.prove.tactics import FORCED, TACTICS, UNFORCED

_LONGEST_BRANCH = 80
_LONGEST_GOAL = 8_000
_CIRCULAR = 100
_HEAD_START = 1_500
# The cost of a closer's move, and the steps that its success grants for what it leaves.
_CLOSING, _SIDE_GOALS = -15, 20
# While moves have brought a goal's estimate down by so much, its closers wait so many steps more.
_GAIN, _MORE_PATIENCE = 0.5, 300
# The weights of the estimate. A move of cost 1 is the unit.
_PER_SIDE_GOAL = 0.1
_PER_DOUBLED_VISITS = 0.5
_PER_IDLE_SPLIT = 2


class OutOfSteps(Exception):
    pass


class Option:
    def __init__(self, move: Move) -> None:
        self.move = move
        self.plan: Plan | None = None
        self.children: list[Node] | None = None


class Node:
    def __init__(self, goal: Goal, scene: Scene) -> None:
        self.goal, self.scene = goal, scene
        # The estimate is 0 once it is proved, and infinite once no move is left.
        self.difficulty = self.estimate = 0.0
        self.proof: Plan | None = None
        self.is_active, self.visits = False, 0
        # How many guessed case splits in a row led here and left the term as it was.
        self.idle_splits = 0
        self.options: list[Option] = []
        # How many tactics have been asked for moves. Below 0, the forced ones are still to ask.
        self.asked = -1
        # The steps spent on moves under this goal, and how many closers have had their turn.
        self.spent, self.closed = 0.0, 0


class Engine:
    """The state of one search. Work is counted in steps, never in time, so that verdicts repeat."""

    def __init__(self, steps: int, prune: bool, library: bool) -> None:
        self.steps_left: float = steps
        self.prune, self.library = prune, library
        # The steps taken by closers and by moves. Neither may starve the other.
        self._closing = self._moving = 0.0
        self._rounds = 0
        self._scenes: dict[Hashable, Scene] = {}
        self._scene_of: dict[Context, Scene] = {}
        self._nodes: dict[Hashable, Node] = {}

    def scene(self, context: Context, parent: Scene | None = None) -> Scene:
        if context not in self._scene_of:
            table = tuple(context.table), str(list(context.table.values()))
            key = table, tuple(context.nonzero), context.names, context.integers, context.is_empty
            self._scene_of[context] = self._scenes.setdefault(
                key, Scene(context, parent, self.library)
            )
        return self._scene_of[context]

    def node(self, goal: Goal, parent: Scene | None = None) -> Node:
        scene = self.scene(goal.context, parent)
        key = scene, goal.poly, goal.sign
        if key not in self._nodes:
            self.steps_left -= 2 + len(goal.poly.text) // 40
            node = Node(Goal(scene.context, goal.poly, goal.sign), scene)
            if len(goal.poly.text) > _LONGEST_GOAL:
                node.estimate = inf
            elif _is_evident(node.goal):
                node.proof = Plan(node.goal, "evident")
            elif self.prune and scene.cloud.refutes(goal.poly, goal.sign):
                node.estimate = inf
            else:
                node.estimate = node.difficulty = difficulty(goal)
            self._nodes[key] = node
        return self._nodes[key]

    def proof_of(self, goal: Goal) -> Plan | None:
        return self.node(goal).proof

    def prove(self, goals: Iterable[Goal], allowance: float = inf) -> bool:
        """Whether all were proved within the allowance. Raises OutOfSteps when the budget ends."""
        nodes, floor = [self.node(goal) for goal in goals], self.steps_left - allowance
        for node in nodes:
            while not node.proof:
                if self.steps_left < 0:
                    raise OutOfSteps
                if (
                    node.spent > allowance
                    or self.steps_left < floor
                    or any(other.estimate == inf for other in nodes)
                ):
                    return False
                self.steps_left -= 1
                before = node.spent
                self._visit(node, 0)
                self._moving += node.spent - before
        return True

    def stuck_at(self, goal: Goal) -> Goal:
        """Follow the most promising moves from an open goal, and give the simplest goal met."""
        path = [self.node(goal)]
        for node in path:
            built = [option for option in node.options if option.children]
            for option in sorted(built, key=lambda option: self._worth(node, option))[:1]:
                left = [child for child in option.children or () if not child.proof]
                if len(left) == 1 and left[0] not in path:
                    path += left
        return min(path, key=lambda node: node.difficulty + len(node.goal.poly.text) / 10).goal

    def _worth(self, node: Node, option: Option) -> float:
        """0 for a finished proof alone, since a move may cost less than nothing."""
        if option.children is None:
            return max(1, option.move[0] + node.difficulty)
        largest, total, is_open = -inf, 0.0, False
        for child in option.children:
            if not child.proof:
                left = child.estimate + _CIRCULAR * child.is_active
                largest, total, is_open = left if left > largest else largest, total + left, True
        if not is_open:
            return 0
        remaining = (1 - _PER_SIDE_GOAL) * largest + _PER_SIDE_GOAL * total
        return max(1, option.move[0] + 0.2 + remaining)

    def _best(self, node: Node) -> tuple[float, Option | None]:
        """The least estimate, with its option, or with None where it is to ask another tactic."""
        asking = inf
        if node.asked < len(TACTICS):
            asking = node.difficulty + (TACTICS[node.asked][0] + 0.01 if node.asked >= 0 else 0)
        least, best = asking, None
        for option in reversed(node.options):  # the first wins a tie
            if (worth := self._worth(node, option)) <= least:
                least, best = worth, option
        return least, best

    def _visit(self, node: Node, depth: int) -> None:
        node.is_active, rounds = True, self._rounds
        before = self.steps_left + self._closing
        try:
            worth, option = self._best(node)
            if self._is_closers_turn(node, depth) and not (option and not worth):
                self._close(node)
            elif worth == inf or depth > _LONGEST_BRANCH:
                node.estimate = inf
                return
            elif option is None:
                self._ask(node)
            elif option.children is None:
                self._build(node, option)
            elif any(child.is_active for child in option.children):
                node.options.remove(option)
            elif left := [child for child in option.children if not child.proof]:
                self._visit(max(left, key=lambda child: child.estimate), depth + 1)
            node.visits += 1 + self._rounds - rounds
            worth, option = self._best(node)
            if option and not worth:
                node.proof, node.estimate = option.plan, 0
            elif worth < inf or not self._is_closers_turn(node, depth):
                node.estimate = worth + _PER_DOUBLED_VISITS * log2(1 + node.visits / 32)
        finally:
            node.is_active = False
            node.spent += before - self.steps_left - self._closing + 1

    def _is_closers_turn(self, node: Node, depth: int) -> bool:
        if node.closed == len(CLOSERS) or node.goal.sign not in (">", ">="):
            return False
        patience = CLOSERS[node.closed].patience
        is_gaining = node.estimate < node.difficulty - _GAIN
        if (
            node.spent >= patience + is_gaining * _MORE_PATIENCE
            and self._closing < _HEAD_START + self._moving
        ):
            return True
        is_stuck = node.asked == len(TACTICS) and self._best(node)[0] == inf
        return is_stuck and (node.closed < 2 or depth < 2) and self.steps_left > patience

    def _close(self, node: Node) -> None:
        closer, node.closed = CLOSERS[node.closed], node.closed + 1
        budget = Budget(allowed := min(closer.allowance, self.steps_left))
        option = Option((_CLOSING, partial(closer.attempt, node.goal, node.scene, budget)))
        node.options.append(option)
        start = self.steps_left
        self._build(node, option)
        if option.plan:  # it has paid its way, and its side goals must not go short
            self.steps_left = start + _SIDE_GOALS
        else:
            self.steps_left = start - (allowed - budget.left) - 1
            # One that was cut short has its turn again, if the search is resumed.
            node.closed -= budget.left < 0 and allowed < closer.allowance
        self._closing += start - self.steps_left

    def _ask(self, node: Node) -> None:
        if node.asked >= 0:
            # A tactic with no move counts as a round, but is not worth a walk from the root.
            level = TACTICS[node.asked][0]
            while True:
                found = self._moves(node, TACTICS[node.asked][1](node.goal, node.scene))
                node.options, node.asked = node.options + found, node.asked + 1
                if found or node.asked == len(TACTICS) or TACTICS[node.asked][0] > level:
                    return
                self.steps_left, self._rounds = self.steps_left - 1, self._rounds + 1
        for tactic in FORCED:
            node.options = self._moves(node, tactic(node.goal, node.scene))
            while node.options and node.options[0].children is None:
                self._build(node, node.options[0])
            if node.options:
                break
        node.asked = len(TACTICS) if node.options else 0
        for tactic in UNFORCED:
            node.options += self._moves(node, tactic(node.goal, node.scene))

    def _moves(self, node: Node, moves: Iterable[Move]) -> list[Option]:
        options = []
        try:
            for move in moves:
                options.append(Option(move))
        except (Rejected, Undecided):
            pass
        self.steps_left -= (1 + len(options)) * (len(node.goal.poly.text) // 150)
        return options

    def _build(self, node: Node, option: Option) -> None:
        """Apply the move, and drop it if it fails, leads to a false goal or repeats another."""
        children: list[Node] = []
        try:
            plan = option.move[1]()
        except (Rejected, Undecided):
            plan = None
        if isinstance(plan, Iterator):
            place = node.options.index(option)
            node.options[place : place + 1] = self._moves(node, plan)
            self.steps_left += 1 + len(node.goal.poly.text) // 150  # the tactic has paid already
            return
        self.steps_left -= 4 + len(node.goal.poly.text) // 30
        try:
            for goal in reversed(list(plan.leaves()) if plan else ()):
                children.insert(0, self.node(goal, node.scene))
                if children[0].estimate == inf or children[0].is_active:
                    plan = None
                    break
        except (Rejected, Undecided):
            plan = None
        left = [child for child in children if not child.proof]
        earlier = (other.children for other in node.options if other.children)
        if plan and all(left != [c for c in other if not c.proof] for other in earlier):
            option.plan, option.children = plan, children
            if option.move[0] >= 3 and all(child.goal.poly == node.goal.poly for child in left):
                option.move = option.move[0] + _PER_IDLE_SPLIT * node.idle_splits, option.move[1]
                for child in left:
                    child.idle_splits = node.idle_splits + 1
        else:
            node.options.remove(option)


def _is_evident(goal: Goal) -> bool:
    try:
        return goal.context.knows(goal.poly, goal.sign)
    except Undecided:  # too large to factor, which a logarithm or a closer may not need
        return False
