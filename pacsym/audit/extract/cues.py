"""What the prose around a formula says of it.

A cue only sharpens the verdict. The rules that keep false alarms away do not depend on any, so
notes in other languages are safe too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from pacsym.audit.read.macros import text_of
from pacsym.audit.read.pieces import FORMULA, PARAGRAPH, Passage


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_WORD = r"[\w*'-]+"
_LIST = rf"(?:{FORMULA},? (?:and |or )?)*"
_RESULT = _words(
    r"(?:then|gets?|gives?|obtains?|ha(?:ve|s)|yields?|becomes?|so|hence|thus|therefore|follows|"
    r"finds?|sees?|shows?|reads|is|are|equals|use|know|implies|identity|fact|inequality|estimate|"
    r"probability|because|since)\b"
)
_CHOOSING = (
    r"suppos\w*|assum\w*|let|set|setting|define|fix|choos\w*|choice|pick\w*|tak(?:e|ing)|put|use|"
    r"sei|seien|wähle\w*|setze\w*|soit|soient|posons|sea|sean|пусть"
)
_SUPPOSING = _words(
    rf"(?:{_CHOOSING}|if|when(?: we have)?|whenever|where|with|for|given|provided|unless|case|"
    r"keep|as long as|as soon as|für|falls|wenn|mit|pour|si|avec|para|если|для)(?<!use)"
    rf"(?P<between>(?: {_WORD}){{0,4}}?):? (?:{_LIST}{FORMULA},? (?:and|or) (?:that )?)?$"
)
_REQUIRING = _words(
    r"(?:wants?|(?<!also )needs?|require\w*|ensure|guarantee|such that|so that|s\.t|until|"
    r"satisfy(?:ing)?|demand\w*|suffices|enough|whether|condition|solve|solving)\b(?: to have)?"
    rf"(?P<between>(?: {_WORD}| {FORMULA}){{0,3}}?)[.:]? $"
)
_FILLER = re.compile(
    r"(?:,? (?:that|now|also|further|first|only|both|with|for|instead|we had|"
    rf"(?:towards |to |by )?(?:an? |the )?contra\w+|{FORMULA}))*"
)
_EQUATION = _words(
    r"(?:to|equals?|is) (?:zero|0)\b|vanish|equat(?:e|ing)|solv(?:e|es|ing)\b|solutions? (?:of|to)|"
    r"balanc|roots? of|stationary|first.order|fixed point|intersect|cross(?:es|ing|over)?\b|"
    r"(?:are|be|them) equal|(?:the|quadratic) equation|coincide|(?:when|where|if) $|"
    r"(?:mini|maxi|opti)m\w+ (?:\w+ )?(?:satisfies|obeys)|(?:at|for) which $|break.even|"
    r"equality (?:holds|in\b|means|requires)|only if $|implicit|"
    r"\w*gleichung(?<!ungleichung)|sind gleich|sont égaux|son iguales|"
    r"schnittpunkt|nullstelle|(?<!in)équation|ecuación|уравнени"
)
_CALLED_WRONG = (
    r"(?:this|which|that|it) is (?:\w+ )?(?:wrong|false|incorrect|absurd|impossible|not true)"
    r"|(?:this|which|that|it) (?:does not|doesn't) hold"
    r"|(?:this|which) (?:\w+ )?fails(?! with| only| to| if| when| for (?:a |small|large))"
)
_DISOWNING = _words(
    rf"{_CALLED_WRONG}|common (?:mistake|error|slip)|tempt|(?:wrong|mistaken|erroneous)ly|fallac|"
    r"(?:false|wrong|bogus|flawed|incorrect) (?:identity|inequality|formula|claim|step|proof)|"
    r"(?:spot|find) the (?:error|mistake|flaw)|true or false|disprove|(?:do not|never) write|"
    r"not (?:true|the case) that|(?:classic|frequent|typical|popular) (?:mistake|blunder|slip)|"
    r"blunder|misprint|wrong way (?:a?round)|(?:might|may|could) (?:hope|think|guess|expect)|"
    r"students? (?:\w+ )?(?:writes?|wrote|claim)|"
    r"ist falsch|gilt (?:\w+ )?nicht|(?:häufig|typisch|beliebt)\w* fehler|est faux|est fausse|"
    r"n'a pas $|erreur (?:fréquente|classique|courante)|es fals[oa]|error (?:común|frecuente)|"
    r"errore comune|erro comum|è fals[oa]|неверн"
)
_CHALLENGING = _words(
    r"(?:spot|find|locate) the (?:error|mistake|flaw|slip)|what is wrong with|true or false"
)
_ROUGH = _words(
    r"up to (?:an? )?(?:\w+ )?(?:constant|factor|lower)|(?:lower|higher|first|second).order|"
    r"roughly|(?:ignor|neglect|dropp)ing (?:\w+ )?constants|modulo|mod\b|in the limit|"
    r"asymptotically|approximation(?! error| ratio| factor)"
)
_TWO_VALUED = _words(
    r"zero or one|0 or 1|binary (?:var|label|feat)|bits?\b|boolean|indicator|signs?\b|rademacher"
)
_RETRACTING = re.compile(rf"\W*(?:\w+\W+){{0,2}}(?:{_CALLED_WRONG})", re.IGNORECASE)
_LOOKING_BACK = _words(
    r"here\b|(?:last|first|second|third|final|this|that|each) (?:step|inequality|equality|line)|"
    r"we (?:have )?used|this (?:holds|uses|needs|requires|is valid)|valid|because|holds|"
    r"dabei|hierbei|ici\b|aquí|здесь"
)
_TIGHT = _words(
    r"(?:equality|tight|sharp|gleichheit|égalité|igualdad|равенство)\b[^,;:]*?"
    r"\b(?:if|iff|when|at|for|für|wenn|si|ssi|pour|при)\b[^,;:]*$"
)
_WITHIN = re.compile(
    r" (?:(?:is|are|be|can|lies?|ranges?|liegt|est) (?:\w+ ){0,4})?"
    r"(?:in|from|over|dans|en|im)(?:(?: \w+){0,2} (?i:interval\w*|range))? "
)
_OPTIMAL = _words(r"attain|achiev|(?:maxi|mini|opti)m|best\b|and (?:at|for|with|if|when)\b|now\b")
_INTEGER = r"(?:integers?|natural numbers?|whole numbers?|ganzen? Zahl\w*|entiers?|enteros?)"
_SIGN = r"(?:positiv\w*|(?:non-?)?negative|positifs?)"
_KIND = rf"(?P<sign>{_SIGN} )?(?:(?P<integer>{_INTEGER})|(?P<real>reals?\b))?"
_KIND_BEFORE = _words(rf"{_KIND}(?: ?(?:numbers?|constants?|parameters?))? ?{_LIST}$")
_OTHERS = rf"(?:,? (?:and )?{FORMULA})*,?"
_KIND_AFTER = re.compile(
    rf"{_OTHERS} (?:(?:is|are|be) )?(?:an? |both |all )?{_KIND}(?<=\w)|"
    rf"{_OTHERS} (?:is|are|be) (?:an? |both |all )?(?P<alone>{_SIGN})\b(?! (?:semi|def))"
)
_NUMBERS = {"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4}
_NUMBER = rf"(?:{'|'.join(_NUMBERS)}|\d{{1,9}})\b(?![-/]|[.,]\d| half)"
_COMPARISONS = {
    **dict.fromkeys(("exceeds", "above", "larger than", "greater than", "bigger than"), ">"),
    **dict.fromkeys(("below", "less than", "smaller than"), "<"),
    "at least": ">=",
    "at most": "<=",
}
_COMPARED = re.compile(
    rf"{_OTHERS} (?:(?:is|are|be|lies?) )?(?:an? \w+ (?:\w+ )?)?(?P<strictly>strictly )?"
    rf"(?:(?P<words>{'|'.join(_COMPARISONS)})|between (?P<low>{_NUMBER}) and) (?P<end>{_NUMBER})"
)
_LOG_BASE = _words(
    r"(?P<two>bas(?:e|is)[ -]*(?:2|two)\b|binary\b)|(?P<ten>base[ -]*(?:10|ten)\b)|"
    r"(?P<natural>nat(?:ural|ürlich|urel)|base[ -]*e\b)"
)
_ALL_LOGS = _words(r"all (?:the |our )?log|log(?:arithm)?s (?:\w+ ){0,3}are\b")
_CASE = _words(r"(?:if|when|case)\b")
_OTHER_CASE = _words(r"(?:otherwise|else|conversely|other case|in general|general case)\b")
_EXAMPLE = _words(r"(?:for|if|when|at|case|example|instance|e\.g|check|für|pour|para|при)\b")
_MOVING_ON = _words(r"induct|general|larger|now\b|suppose|assume|otherwise|next\b")
_CHANGING = _words(r"instead|replacing \S+ (?:by|with)|(?:opposite|other) (?:case|regime)")
# Letters that stop being one real number each, with the words that say so.
_SHIFTING = (
    (_words(r"from (?:one )?line to"), ("C", "c")),
    (_words(r"matri(?:x|ces)"), ("I",)),
)
_AS_VARIABLE = re.compile(
    r"0(<|\\leq?)(e|\\pi)(<|\\le)|(e|\\pi)\\in(?!f|t)|\\pi$|e=(\d+$|[a-z]|\([a-z],)"
)
_UNIVERSAL = re.compile(r"(?i:\b(?:all|any|every|each|arbitrary|alle|tout|todo)\b)|\\forall")
_HEDGING = _words(
    r"sufficiently|enough|eventually|as long as|provided|for some|suitabl|asymptotic|appropriate|"
    r"holds? (?:if|when|for)|unless|whenever|for (?:\w+ )?(?:large|small)|hinreichend|genügend|"
    r"assez|suffisamment|suficiente|достаточно|induct|guess|suffices|remains to"
)
_DENYING = _words(
    r"(?:not?|never|cannot|neither|nor|would|could|might|if|when|whenever|unless|until|whether|"
    r"where|while|such that|nicht|pas|wenn|si|не|если)\b[^,]*$"
)
_UNSURE = _words(
    r"\w+n't|mod\b|modulo|violat|contradic|false|wrong|fail|instead|equation|constraint|condition|"
    r"satisf|solv|solution|overflow|binary|base\b|field|xor|finite group|ring\b|floating|"
    r"round|integer division|precision|convention|means?\b|invariant|wr[io]te|believ|think|claim"
)
_INTRODUCING = _words(r"(?:let|suppose|assume|consider|any|every|an?)\b(?!.*\bthe\b)")
_SYMMETRY = _words(r"symmetr|rademacher|same distribution|identically|odd function|exchangeab")
_SAMENESS = _words(
    r"(?:are|all|be|with|an) equal|same\b|identic|i\.?i\.?d\b|symmetr|w\.?l\.?o\.?g|without loss|"
    r"unit\b|normali[sz]|stationar|steady|fixed point|converge|renam|relabel|replac|absorb|"
    r"coincid|gleich|même|mism[oa]"
)
_EVER_TWO_VALUED = re.compile(
    r"(?i:bern|indicator|rademacher|binary|boolean|\bbits?\b|coin|zero or one|0 or 1|spin|one.hot)|"
    r"\{\s*[-+]?\s*[01]\s*,\s*[-+]?\s*[01]\s*\\*\}|lbrace\s*-?[01]\s*,\s*\+?1\s*\\r|\\pm\s*1"
)
_SPECIAL_MATRICES = _words(
    r"commut|diagonal|symmetric|orthog|orthon|unitary|invers|identity|project|definite|hermit|"
    r"idempot|nilpot|covariance|eigen|normal|scalar|such that|satisf|suppose|assum"
)
_INDEPENDENCE = _words(r"(?<!pairwise )(?<!not )independen|i\.?i\.?d\b")
_NAMED = _words(
    r"jensen|cauchy|schwarz|union bound|boole|markov|chebyshev|triangle|h.{1,3}lder|young|"
    r"am.gm|convexity|concavity|telescop|linearity|hoeffding|bernoulli's"
)
_SOLUTION = re.compile(
    r"[.,]? ?(?:(?:exactly |precisely |only )?(?:when|at|for|iff?|if and only if)|"
    r"(?:which |this |that )?(?:gives|yields)(?: us)?|(?:whose|with) solution(?: is)?|"
    rf"solving(?: this| it)?(?: for {FORMULA})?,? (?:gives|yields|we (?:get|obtain|find))):? ",
    re.IGNORECASE,
)


def _between(cue: re.Pattern[str], words: str) -> str | None:
    found = cue.search(" ".join(words[-120:].split()) + " ")
    return None if not found or _RESULT.search(found["between"]) else found["between"]


def is_supposed(words: str, is_display: bool = False) -> bool:
    """Whether these words, just before a formula, make it a hypothesis."""
    between = _between(_SUPPOSING, words)
    # "Taking logarithms" leads to a display that is a result.
    return between is not None and (not is_display or bool(_FILLER.fullmatch(between)))


def is_required(words: str) -> bool:
    """Whether these words, just before a formula, make it a goal and not a claim."""
    return _between(_REQUIRING, words) is not None


def is_equation(passage: Passage) -> bool:
    """Whether an equals sign here may ask for a solution, and not state an identity."""
    is_defining = re.search(rf"{FORMULA} (?:satisfies|obeys) $", passage.before)
    return bool(is_defining or any(map(_EQUATION.search, (passage.before, passage.after + "."))))


def is_rough(passage: Passage, words: str) -> bool:
    """Whether an equals sign here may hold only roughly, or in another arithmetic."""
    return bool(_ROUGH.search(f"{passage.before} {words} {passage.after}"))


def speaks_of_bits(passage: Passage) -> bool:
    return bool(_TWO_VALUED.search(f"{passage.before} {passage.after}"))


def is_disowned(passage: Passage) -> bool:
    """Whether the notes themselves call the formula wrong."""
    # Marks of emphasis, as in "*not* true", are no part of the words.
    sentence, following = (
        " ".join(re.sub(r"[*_]", "", words).split()) + " "
        for words in (f"{passage.before} {passage.after}", passage.next_sentence)
    )
    is_challenge = _CHALLENGING.search(passage.gap[-200:].rpartition(PARAGRAPH)[2])
    is_denied = re.match(r"\W*is (?:\w+ )?(?:false|wrong|incorrect)\b", passage.after)
    is_retracted = is_denied or _RETRACTING.match(following)
    return bool(_DISOWNING.search(sentence) or is_retracted or is_challenge)


def ends_in_contradiction(passage: Passage) -> bool:
    words = f"{passage.after} {passage.next_sentence[:30]}".lower()
    return bool(re.search("contradic|cannot be|impossible|absurd|widerspruch|противореч", words))


def looks_back(passage: Passage) -> bool:
    """Whether its sentence explains the steps before it."""
    return bool(_LOOKING_BACK.search(passage.before))


def tells_when_tight(passage: Passage) -> bool:
    """Whether the formula says where a bound is met, as in "with equality if"."""
    return bool(_TIGHT.search(passage.before[-60:]))


def places_within(passage: Passage) -> bool:
    """Whether the words since the last formula put that one inside this one."""
    return bool(_WITHIN.fullmatch(passage.gap))


def says_equivalent(passage: Passage) -> bool:
    return bool(re.search(r"\bequivalent|\biff\b|if and only if", passage.gap[-60:]))


def is_arbitrary(passage: Passage) -> bool:
    """Whether its variables are free again, whatever they were set to before."""
    is_quantified = re.search(r"\b(?:any|all|every|arbitrary)(?: \w+)? $", passage.before)
    return bool(is_quantified or re.match(r" (?:is|are|be) arbitrary", passage.after))


def leads_on(passage: Passage) -> bool:
    """Whether the formula is a choice for what comes next, and not for what came before."""
    return bool(_OPTIMAL.search(passage.gap)) and not looks_back(passage)


def is_concluded(passage: Passage) -> bool:
    return bool(_RESULT.search(passage.gap[-30:])) and not looks_back(passage)


def is_case(passage: Passage) -> bool:
    return bool(_CASE.search(passage.before))


def ends_case(passage: Passage) -> bool:
    return bool(_OTHER_CASE.search(passage.gap))


def is_example(passage: Passage) -> bool:
    """Whether a value is tried here, and not chosen for good."""
    return bool(_EXAMPLE.search(passage.before)) and not _words(_CHOOSING).search(passage.before)


def changes_setting(passage: Passage) -> bool:
    """Whether its sentence may undo what was chosen or supposed before."""
    return bool(_CHANGING.search(passage.before))


def moves_on(passage: Passage) -> bool:
    return bool(_MOVING_ON.search(passage.before))


def speaks_of_sufficing(passage: Passage) -> bool:
    return bool(re.search("suffic|enough", passage.before + passage.after))


def is_universal(passage: Passage, words: str) -> bool:
    """Whether its sentence says that it holds of all values."""
    typed = text_of(passage.maths.tokens)
    return bool(_UNIVERSAL.search(f"{passage.before} {words} {passage.after[:80]} {typed}"))


def introduces(passage: Passage) -> bool:
    """Whether it names a new thing, as in "a function f", and not one met before."""
    return bool(_INTRODUCING.search(passage.before[-60:]))


def is_goal(passage: Passage) -> bool:
    """Whether it is what is yet to be shown."""
    return bool(
        re.search(
            r"(?i)\b(?:to|will|shall|we|now|must) (?:show|prove|claim)\b|^\W*(?:show|prove)\b",
            passage.before,
        )
    )


def is_hedged(passage: Passage) -> bool:
    """Whether the words near it confine it to some values, as "for large n" does."""
    words = f"{passage.gap[-200:]} {passage.before} {passage.after} {passage.next_sentence}"
    return bool(_HEDGING.search(f"{words} {text_of(passage.maths.tokens)}"))


def is_asserted(passage: Passage) -> bool:
    """Whether nothing in its sentence may deny it, ask for it, or put it in another arithmetic."""
    return not (_DENYING.search(passage.before) or _UNSURE.search(passage.before + passage.after))


def speaks_of_symmetry(passage: Passage, words: str) -> bool:
    return bool(
        _SYMMETRY.search(f"{passage.gap[-400:]} {words} {passage.after} {passage.next_sentence}")
    )


def speaks_of_sameness(passage: Passage, words: str) -> bool:
    prose = f"{passage.gap[-150:]} {passage.before} {words} {passage.after}"
    return "=" in prose or bool(_SAMENESS.search(prose))


def has_bits(text: str) -> bool:
    """Whether the words or the formulas of a section speak of anything with two values."""
    return bool(_EVER_TWO_VALUED.search(text))


def speaks_of_independence(passage: Passage, words: str) -> bool:
    return bool(_INDEPENDENCE.search(f"{passage.before} {words} {passage.after}"))


def has_special_matrices(prose: str) -> bool:
    return bool(_SPECIAL_MATRICES.search(prose))


def names_inequality(passage: Passage, words: str) -> bool:
    return bool(_NAMED.search(f"{passage.before} {words} {passage.after}"))


def gives_solution(passage: Passage) -> bool:
    """Whether the words since the equation before lead to its solution."""
    return bool(_SOLUTION.fullmatch(passage.gap))


def shifting_letters(prose: str) -> set[str]:
    return {name for cue, names in _SHIFTING if cue.search(prose) for name in names}


def constants_as_variables(formulas: Iterable[str]) -> set[str]:
    r"""Which of e and pi the notes take for something else, as in `\pi \in (0, 1)`."""
    found = (_AS_VARIABLE.match("".join(formula.split())) for formula in formulas)
    return {"pi" if "pi" in match[0] else "e" for match in found if match}


def kinds(passage: Passage) -> set[tuple[str, int]]:
    """What the words say of these variables: "integer", "real", or a sign with its bound."""
    found = set(_bounds(passage.after))
    for match in (_KIND_BEFORE.search(passage.before[-80:]), _KIND_AFTER.match(passage.after)):
        groups = match.groupdict() if match else {}
        found |= {(kind, 0) for kind in ("integer", "real") if groups.get(kind)}
        if sign := groups.get("sign") or groups.get("alone"):
            found.add(({"non": ">=", "neg": "<"}.get(sign[:3].lower(), ">"), 0))
    return found


def _bounds(words: str) -> Iterator[tuple[str, int]]:
    if found := _COMPARED.match(words):
        low, end = (int(_NUMBERS.get(n, n)) for n in (found["low"] or "0", found["end"]))
        if found["words"]:
            yield _COMPARISONS[found["words"]], end
        else:
            yield from (
                ((">", low), ("<", end)) if found["strictly"] else ((">=", low), ("<=", end))
            )


def declared_log_base(sentence: str, is_about_log: bool) -> str | None:
    """The base that the sentence gives all logarithms: "two", "ten" or "natural"."""
    found = _LOG_BASE.search(sentence) if is_about_log or _ALL_LOGS.search(sentence) else None
    return found.lastgroup if found else None
