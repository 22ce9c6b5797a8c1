"""The rules, each on the smallest notes that show it."""

from types import SimpleNamespace

import pytest

from pacsym import InputError
from pacsym.audit import audit_text
from pacsym.audit.judging import judge


def checked(text, format="tex"):
    return [step for step in audit_text(text, format).steps if step.status != "skipped"]


def statuses(text, format="tex"):
    return " ".join(step.status for step in checked(text, format))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # What is a claim
        (r"Let $x = y + 1$ and $m \ge 2/\epsilon$ and $t := 2t$.", ""),
        (r"$\Pr[2x \le x + 1] \approx 1$, $\{x : x^2 < 2x\}$, $2n + n = O(n)$", "proved"),
        (r"We need \[ 2e^{-\epsilon m} \le \delta/2. \]", ""),
        (r"Then $(x+1)^2 = x^2 + 1$.", "refuted"),
        (r"Then \[ (x+1)^2 = x^2 + 1. \]", "refuted"),
        (r"For $x > 0$, \[ (x+1)^2 = x^2 + 1. \]", "refuted"),
        (r"\[ (x+1)^2 = x^2 + 1. \] This is wrong.", "conditional"),
        (r"\[ x^2 \ge x \]", "conditional"),
        (r"\[ e^x \le 1 + x \]", "refuted"),
        (r"\[ \sqrt{x^2} + 1 = x + 1 \]", "conditional"),
        (r"\[ x^2 + 2 = 3x. \] 解得 $x = 2$.", "proved"),
        (r"\[ 2 + 2 = 1 + 3 = 5 = 10/2 \]", "proved refuted proved"),
        (r"\[ e^{-600} \cdot 2 = e^{-600} \]", "refuted"),
        (r"\[ \ln 20 = 2.996 \]", ""),
        (r"\[ \ln 20 = 2.9 + 0.2 \]", "refuted"),
        (r"\[ 5 + 4 = 2 + 0 \pmod 7 \]", ""),
        (r"\[ w^{t+1} - w^t = 2w^t \]", ""),
        (r"\[ \beta^0 = 0 \]", ""),
        (r"\[ |x_1 + x_2| - |x_1 - x_2| = 2x_1x_2 \]", "conditional"),
        (r"\[ \frac{\text{d} x^2}{\text{d} x} = 2x = \frac{d\, x^2}{d\, x} \]", "proved proved"),
        (r"\[ \binom{2m}{m} = \frac{2m!}{m! m!} \]", "proved"),
        (r"\[ \epsilon = \epsilon/3 + \epsilon/2 \] \[ t = t + 1 \]", "refuted"),
        (r"For $x > 0$, \[ x \le \ln(1+x) \]", "refuted"),
        (r"Let $m = \ln(2/\delta)/\epsilon$. Then \[ 4e^{-\epsilon m} = \delta \]", "refuted"),
        (r"Let $m = \ln(2/\delta)/\epsilon$. We want \[ 4e^{-\epsilon m} = \delta \]", ""),
        (r"Let $b \ge 1$. \[ y(wx + b) = -b \ge 1 \]", ""),
        (r"The bounds agree at the $m$ for which \[ d/m = \sqrt{d/m} \]", ""),
        (r"\[ f'(x) = e^x + 2x = 3x + 2 \implies x = x_0 \]", ""),
        (r"Suppose for contradiction that \[ x^2 + 1 < 2x \]", ""),
        (r"\[ e^{-n/(0.02 + 0.02/3)} = e^{-n/(0.02 + 0.00667)} \]", ""),
        (r"\[ \sum_{i=0}^n x^i = \frac{1 - x^n}{1 - x} \]", "refuted"),
        (r"\[ \gamma^t = \gamma^{t-1}\gamma^2 \]", "refuted"),
        (r"Let $K \ge 0$. \[ 2(x + K) = 2x + K \]", "refuted"),
        # What the words excuse
        (r"It is \emph{not} true that \[ \ln(a+b) = \ln a + \ln b \]", "conditional"),
        (r"Spot the error. \[ 2(a+b) = 2a + b \]", "conditional"),
        (r"Ein häufiger Fehler ist \[ (a+b)^2 = a^2 + b^2 \]", "conditional"),
        (r"\[ (a+b)^2 = a^2 + b^2. \] This fails with probability $p$.", "refuted"),
        (r"Up to constants, \[ 2\sqrt{d/m} = \sqrt{d/m} \]", "conditional"),
        (r"\[ \frac{a}{b} \overset{?}{=} \frac{a+1}{b+1} \]", "conditional"),
        (r"For a random sign $s$, \[ (1+s)^2 = 2 + 2s \]", "conditional"),
        (r"For even $n$, \[ (-1)^n + n = n + 1 \]", "conditional"),
        (r"The matrix is idempotent: \[ HHv = Hv \]", ""),
        (r"Take a matrix. \section{B} \[ HHv = Hv \]", "refuted"),
        # Opaque terms
        (r"\[ |H|\exp(-\ln|H| + \ln\delta) + 0 = 3\delta \]", "refuted"),
        (r"Let $k := \mathrm{size}(c)$. \[ \ln k + k \le \ln k - 1 \]", "refuted"),
        (r"\[ {\mathbb{E}} [X + Y] = X + {\mathbb{E}} [Y] \]", ""),
        (r"\[ \Pr[A] + \Pr [ A ] = 2\Pr[A] \le 2 \]", "proved proved"),
        (r"\[ \Pr[A] + \Pr[B] = 2\Pr[A \cup B] \]", ""),
        (r"\[ 2|H| + |H| = 2|H| \]", "refuted"),
        (r"\[ \sum_{i=1}^n x_i + 1 = 1 + \sum_{i=1}^n y_i \]", ""),
        # Several readings
        (r"\[ \log 8 = 1 + 2 \]", "proved"),
        (r"Here $\log$ is the natural logarithm. \[ \log 8 = 1 + 2 \]", "refuted"),
        (r"Logarithms are to base $2$. \[ \log e = 2 - 1 \]", "refuted"),
        (r"\[ \ln 2n = \ln 2 + \ln n \]", "proved"),
        (r"\[ \ln 2n = \ln 3 + \ln n \]", "refuted"),
        (r"\[ e^(-2x) = (e^{-x})^2 \]", "proved"),
        (r"Let $k = 8\ln n/t$. \[ e^{-kt} = n^{-8} \]", "proved"),
        (r"Let $k = 8\ln n/t$. \[ e^{-kt} + t = n^{-4} + t \]", "refuted"),
        # Rows
        (r"We want $2e^{-m} \le \delta$. \[ e^m \ge 2/\delta \iff m \ge -\ln\delta \]", "refuted"),
        (r"We need \[ 2e^{-m} \le \delta. \] Solving, \[ m \ge \ln(2/\delta) \]", "proved"),
        (r"We need $2e^{-m} \le \delta$, or equivalently $m \ge \ln(1/\delta)$.", "conditional"),
        (r"\begin{gather} -m \le \ln\delta \\ m \le -\ln\delta \end{gather}", "conditional"),
        (r"\[ nx \ge 2n \implies x \ge 3 \]", "refuted"),
        (r"\[ e^{-0.1x} = 0.05 \iff x = 29.96 \]", ""),
        (r"\[ e^{-0.1x} = 0.05 \iff x = 29.69 \]", "refuted"),
        (r"\[ 2m \ge 4d \iff m \ge 2d \]", "proved"),
        (r"\[ 2m \ge 4d \implies m \ge 3d \]", "refuted"),
        (r"It suffices: \[ 2m \ge 4d \implies m \ge 3d \]", "conditional"),
        (r"\[ ax \le a \iff ax - a \le 0 \]", "proved"),
        (r"\[ x \le y \implies x^2 \le y^2 \]", "conditional"),
        (r"\begin{align} 2x + 2 &= 4x \\ 2 + x &= 4x \end{align}", "conditional"),
        # Hypotheses
        (r"Let $x \le -1$. \section{B} Let $x \ge 1$. \[ x^2 \ge x + 0 \]", "proved"),
        (r"\[ x^2 \le x + 0, \] where $x \in [0, 1]$.", "proved"),
        (r"\begin{align} x^2 &\le x + 0 && \text{as $0 < x < 1$} \end{align}", "proved"),
        (r"\[ x^2 \le x + 0 \footnote{Here $0 < x < 1$.} \]", "proved"),
        (r"If $x \ge 1$, stop. Otherwise \[ x^3 \le x^2 \]", "conditional"),
        (r"Suppose $x^2 \le 2x$. Then \[ x^2 \le 2x \]", "conditional"),
        (r"For $d = 1$ it is clear. In general \[ 2^d + 0 = 2d \]", "refuted"),
        (r"Let $y \in \{-1, 1\}$. \[ y^2 + 1 \le 2 \]", "proved"),
        (r"Let $x$ be a number in $[0, 1]$. \[ x^2 \le x + 0 \]", "proved"),
        (r"Take $n$ numbers in $[0, 1]$. \[ n^2 \le n + 0 \]", "refuted"),
        (r"Here $\delta$ exceeds one. \[ \delta^2 \ge \delta + 0 \]", "proved"),
        (r"For negative $\lambda$, \[ e^{2\lambda} \le e^\lambda \]", "proved"),
        (r"Let $\epsilon \le 1/2$. \[ \frac{\epsilon}{1-\epsilon} \le \epsilon/2 \]", "refuted"),
        (r"Let $L \equiv \ln x$. \[ \ln(2x) = L + \ln 2 \]", "proved"),
        (r"Let $L \mathrel{\mathop:}= \ln x$. \[ \ln(2x) = L + \ln 2 \]", "proved"),
        (r"\[ (a+b)^2 \ge 2a^2 + 2b^2, \] with equality if $a = b$.", "refuted"),
        (r"\[ p(1-p) \ge 1/4, \] the maximum being at $p = 1/2$.", "refuted"),
        (r"Let $s = 1/t$. For any $s > 0$, \[ s^2t^2 + 1 \le 2st \]", "refuted"),
        (r"\[ \sum_{j=1}^J \frac{1}{j(j+1)} = 1 - \frac{1}{J+1} < 1 \]", "proved proved"),
        (r"Sei $x > 0$. Es gilt \[ e^x \le 1 + x + x^2/2, \] sofern $x \le 0$.", "proved"),
        (r"\[ m^2 + 3 \le 4m \quad (m = 1, 2, 3) \]", "proved"),
        (r"Let $\delta = 0.05$. At 99\% instead, \[ 1/\delta + 1 = 101 \]", ""),
        # Letters in other roles
        (r"For a prior $\pi \in (0, 1)$, \[ \pi^2 \le \pi \]", ""),
        (r"The entropy $H$ obeys \[ H(1/2 + x) = H(1/2 - x) \]", ""),
        (r"Let $H > 0$. \[ H(1/2 + x) = H(1/2 - x) \]", "refuted"),
        (r"\[ 2^{64} = 1.8 \times 10^{19} \]", ""),
        (r"\begin{choices} \choice \[ 2(a + b) = 2a + b \] \end{choices}", ""),
        # Macros
        (r"\def\x{a+b} \[ \frac1\x = (a+b)^{-1} \]", "proved"),
        (r"\def\x{\ensuremath{y}\xspace} \[ \frac2\x e^\x = 2e^y/y \]", "proved"),
        (r"\def\({\left(} \def\){\right)} \[ 2\(x+1\) = 2x + 2 \]", "proved"),
        (r"\def\b#1\e{\begin{align}#1\end{align}} \b 2x &= x + x \\ &= 3x \e", "proved refuted"),
        (r"\[ 2\qty(x+1) \pause = \alert<2>{2x + 2} \]", "proved"),
        # Faults spoil only their own formula
        (r"$\frac{1}{2 = x$ and \[ 2x = x + x \]", "unreadable proved"),
        ("{ $x + 1 = \n\n \\[ 2x = x + x \\]", "unreadable proved"),
        (r"\[ \mystery x = 2x = x + x \]", "unreadable proved"),
    ],
)
def test_status(text, expected):
    assert statuses(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5 = $3 + $2.", ""),
        ("`$1 = 2 = 3$`\n\n    $1 = 2 = 3$\n\n<!-- $1 = 2 = 3$ -->\n<pre>$1 = 2 = 3$</pre>", ""),
        ("$`1 + 1 = 2`$ and \\\\(1 + 1 = 2\\\\) and $ 1 &lt; 2 $", "proved proved proved"),
        ("!!! note\n\n    So $1 + 1 = 2$.", "proved"),
        ("```{math}\n:label: two\n1 + 1 = 2\n```", "proved"),
        ("US$ 5 and $1 + 1 = 2$", "proved"),
        ("$$\n2 + 2\n> 3\n$$", "proved"),
        ("$$\\newcommand{\\two}{2}$$\n\n$$\\two + 1 = 3$$", "proved"),
        ("```{prf:lemma}\n$$1 + 1 = 2$$\n```", "proved"),
        ("<!-- pacsym: assume x >= 1 -->\n$$x^2 \\ge x + 0$$", "proved"),
    ],
)
def test_markdown(text, expected):
    assert statuses(text, "md") == expected


def test_a_proof_lists_the_hypotheses_that_it_used_with_their_lines():
    (step,) = checked("Let $y > 0$,\n$x \\ge 1$ and $x \\le 9$.\n\\[ x^2 + y \\ge x + y \\]")
    assert [(given.text, given.origin) for given in step.given] == [("x >= 1", "line 2")]


def test_a_conditional_step_shows_both_points_and_an_annotation_that_mends_it():
    notes = r"\[ (1+x)^2 \ge 1 + x^2 \]"
    (step,) = checked(notes)
    assert float(step.counterexample["x"]) < 0 < float(step.true_at["x"])
    assert statuses(f"{step.suggestion}\n{notes}") == "proved"


@pytest.mark.parametrize(
    ("annotation", "notes", "expected", "code"),
    [
        (r"assume 0 < \ep < 1, m >= d >= 1, integer m d", r"\[ \ep d < m + 0 \]", "proved", 0),
        (r"assume \ep > 2", r"\[ \ep^2 > 2\ep \]", "proved", 0),
        (r"let \lambda = 4t/(b-a)^2", r"\[ \lambda(b-a)^2 = 4t \]", "proved", 0),
        ("log = 2", r"\[ \log e = 2 - 1 \]", "refuted", 1),
        ("skip", r"\[ 1 = 2 \] \[ 2 = 2 \]", "proved", 0),
        ("check", r"\[ m^2 \ge m + 0 \]", "refuted", 1),
        ("check", r"\[ x \le 2 \]", "refuted", 1),
        ("check", r"\[ \Pr[A] + 1 \le \Pr[B] + 1 \]", "unknown", 3),
    ],
)
def test_annotation(annotation, notes, expected, code):
    text = f"\\def\\ep{{\\epsilon}}\n% pacsym: {annotation}\n{notes}"
    assert (statuses(text), audit_text(text).exit_code) == (expected, code)


def test_skip_at_the_end_of_a_row_skips_that_row_alone():
    text = "\\begin{align}\n1 &= 2 \\\\ % pacsym: skip\n&= 3\n\\end{align}"
    assert [(step.location.line, step.status) for step in checked(text)] == [(3, "refuted")]


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("pacsym: asume x > 0", "did you mean assume"),
        ("pascym: assume x > 0", "write `pacsym:`"),
        ("pacsym assume x > 0", "write `pacsym:`"),
        ("pacsym: assume z > 0", "unused"),
        ("pacsym: assume x > 1, x < 0", "contradict"),
        ("pacsym: assume 0 < x < 1\n% pacsym: assume integer x", "contradict"),
        ("pacsym: assume x > 1/2x", "ambiguous"),
        ("pacsym: assume x", "not a relation"),
        ("pacsym: let x > 0", "defines a variable"),
        ("pacsym: log = x", "log = 2"),
        ("pacsym: log = 2", "unused"),
        ("pacsym: skip\n% pacsym: check", "contradict"),
    ],
)
def test_a_faulty_annotation_is_an_error(comment, cause):
    report = audit_text(f"% {comment}\n\\[ 2x = x + x \\]")
    assert report.exit_code == 2
    assert cause in report.notices[0].message


def test_notes_without_algebra_are_not_called_correct():
    assert "nothing was checked" in repr(audit_text("Let $x > 0$."))


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="choose from tex, md"):
        audit_text("", "docx")


def test_a_fault_on_one_step_is_that_steps_reason(monkeypatch):
    monkeypatch.setattr(judge, "judge_scalar", lambda task: {}["k"])
    outcome = judge.judge(SimpleNamespace(readings=["any"]))
    assert (outcome.status, outcome.reason) == ("unknown", "the search failed with KeyError('k')")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X, Y \in \mathbb{R}^{n \times n}$. \[ d(XY) = (dX)Y + X(dY) \]",
        r"\[ z = d\left(\ln(1 + x)\right) = \frac{d(1 + x)}{1 + x} \]",
        r"\[ w = \Delta(uv) = u \Delta v + v \Delta u \]",
        r"In the case $i = j$ it is empty. The equations to be solved are"
        r" \[ p_i q_j = p_j q_i, \quad |i - j| = 1 \]",
    ],
)
def test_a_differential_or_a_proviso_is_no_slip(text):
    assert {step.status for step in checked(text)} <= {"proved"}


def test_a_factor_d_is_still_a_factor():
    assert [step.status for step in checked(r"\[ d(n + 1) = dn + 2d \]")] == ["refuted"]
