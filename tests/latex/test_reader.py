import json
import re
from pathlib import Path

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse
from pacsym.kernel.language.terms import SIGNS, Formula, Var, app, number, variables
from pacsym.kernel.numeric.evaluate import refine, value
from pacsym.syntax.declared import Declared
from pacsym.syntax.latex.printer import to_latex
from pacsym.syntax.latex.reader import parse_latex

CASES = Path(__file__).parents[1] / "cases"


def cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def table(text):
    return [tuple(map(str.strip, line.split(" ::: "))) for line in text.strip().splitlines()]


READ = table(r"""
\log_2 |H| ::: log2(abs(H))
\ln|x|^2 ::: log(abs(x)^2)
\ln m^2 ::: log(m^2)
\ln n! ::: log(factorial(n))
\ln\ln n ::: log(log(n))
\log m/\log 2 ::: log(m)/log(2)
\ln m \cdot \ln n ::: log(m)*log(n)
\ln{2}m ::: log(2)*m
\ln(2) m ::: log(2)*m
\ln^2(m) ::: log(m)^2
\lg n ::: log2(n)
\log_b x ::: log(x)/log(b)
\log_e x ::: log(x)
\log_2n ::: log2(n)
\log_{1/\beta} N ::: log(N)/log(1/beta)
n log n ::: n*log(n)
nlogn ::: n*log(n)
\frac{1}{2k^2}ln\frac{2M}{\delta} ::: 1/(2*k^2)*log(2*M/delta)
\mathop{\rm ln} x ::: log(x)
\text{exp}(x) ::: exp(x)
\exp\left[-2m\epsilon^2\right] ::: exp(-2*m*eps^2)
\exp{\left(-x\right)} ::: exp(-x)
\exp x ::: exp(x)
\cosh\lambda \le e^{\lambda^2/2} ::: cosh(lambda) <= exp(lambda^2/2)
e^\frac{x}{2} ::: exp(x/2)
\text{e}^x ::: exp(x)
2e^{-x} ::: 2*exp(-x)
2e - 1 ::: 2*e - 1
e_1^2 + \pi_0 ::: e_1^2 + pi_0
m2^m ::: m*2^m
2^{2^n} ::: 2^(2^n)
{e^x}^2 ::: exp(x)^2
x^2_1 + x_1^2 ::: 2*x_1^2
\hat{p}_1 + \hat{p_1} + \widehat p ::: 2*p_hat_1 + p_hat
\delta' + \delta^\prime + w^* + w^{\star} ::: 2*delta_prime + 2*w_star
x'^2 ::: x_prime^2
W_{t+1} \le d_{\mathrm{VC}} + d_{VC} ::: W_t_plus_1 <= 2*d_VC
n_{\max} ::: n_max
\epsilon_t(1-\epsilon_t) ::: eps_t*(1-eps_t)
\gamma(1-x) ::: gamma*(1-x)
\Gamma(n/2+1) ::: gamma(n/2+1)
\operatorname{W}_{-1}(-x/9) ::: lambertw(-x/9, -1)
2\,\mathrm{OPT} ::: 2*OPT
|\mathcal{H}|e^{-x} ::: abs(H_cal)*exp(-x)
|{\cal H}| ::: abs(H_cal)
|a||b| ::: abs(a)*abs(b)
|a| - 2|b| ::: abs(a) - 2*abs(b)
2|-a| ::: 2*abs(a)
||x|-|y|| ::: abs(abs(x)-abs(y))
\big||x|-1\big| ::: abs(abs(x)-1)
|a|\ln|b| ::: abs(a)*log(abs(b))
\lvert x\rvert^2 + \vert y\vert ::: x^2 + abs(y)
\left\lceil\frac md\right\rceil ::: ceil(m/d)
\max{\{a,b,c\}} ::: max(a,b,c)
\min\left(1,\frac{1}{2}\right)^2 ::: 1/4
\max\{1,100\} ::: 100
\sum_{i=1}^n i + \sum_{i=1}^n i^2 ::: sum(i,i,1,n) + sum(i^2,i,1,n)
\sum_{i=1}^n i^2 + i ::: sum(i^2+i,i,1,n)
1 + \sum^{n}_{i=1} {n \choose i} ::: 1 + sum(binomial(n,i),i,1,n)
\sum_{0\le i<n} 2^i ::: sum(2^i,i,0,n-1)
\sum_{0 \le i \le n/2} i ::: sum(i,i,0,floor(n/2))
\sum_{i=1}^n\sum_{j=1}^i ij ::: sum(sum(i*j,j,1,i),i,1,n)
\binom{i}{\leq n} ::: sum(binomial(i,j),j,0,n)
\binom nk^2 ::: binomial(n,k)^2
\sqrt[n]{x} ::: x^(1/n)
\sqrt2 x ::: sqrt(2)*x
a/b/c ::: a/b/c
a/b\cdot c ::: a*c/b
1/{2m} ::: 1/(2*m)
a \div b \ast c ::: a/b*c
\left. a \middle/ b \right. ::: a/b
a\big/(2b) ::: a/(2*b)
2\cdot-x ::: -2*x
-x^2 ::: -(x^2)
-\frac{a+b}{c} ::: -(a+b)/c
2\frac{m}{d} ::: 2*m/d
(a+b).(a-b) ::: a^2-b^2
2n! ::: 2*factorial(n)
n!=n(n-1)! ::: factorial(n) = n*factorial(n-1)
x \not= y ::: x != y
x <= y ::: x <= y
5\% ::: 0.05
.5x ::: x/2
0{,}05 ::: 0.05
10\,000 + 1,000,000 ::: 1010000
1.5\times10^{-6} ::: 0.0000015
3 \times 10^{-12} x ::: 3e-12*x
\epsilon \le 1e-6 ::: eps <= 1e-6
\boxed{m \ge 2}. ::: m >= 2
{\color{blue} a+b} \stackrel{?}{\le} c \tag{3} ::: a+b <= c
$x \le 1$ ::: x <= 1
\[ x \le 1. \] ::: x <= 1
\begin{align*} a &= b \\ &\quad + c \\ &\le{} d \end{align*} ::: a = b + c <= d
\left(a \right. \\ \left. + b\right)c ::: (a+b)*c
ε ≤ ½ ::: eps <= 1/2
log₂(1/δ) ≥ log2(1/δ) ::: log2(1/delta) >= log2(1/delta)
m ≥ (1/ϵ)·ln(2/δ) ::: m >= log(2/delta)/eps
e^(−εm) ≠ 2^10 ::: exp(-eps*m) != 1024
ε**2 * sqrt(m) ::: eps^2*sqrt(m)
10⁻³ + x⁻¹ + 2ⁿ⁺¹ + m₀ ::: 0.001 + 1/x + 2^(n+1) + m_0
√m/2 + √10 + ∛x ::: sqrt(m)/2 + sqrt(10) + x^(1/3)
√a√b ::: sqrt(a)*sqrt(b)
⌊𝜀𝑚⌋ ÷ µ ::: floor(eps*m)/mu
∑_{i=0}^{d} ¾i ::: sum(3/4*i,i,0,d)
2 eps m + \Delta ::: 2*eps*m + Delta
x \in (0, 1/2] ::: 0 < x <= 1/2
2x ∈ [1, ∞) ::: 1 <= 2*x
x̄ + ŷ + ε̃ ::: x_bar + y_hat + eps_tilde
{\log_2}n + \mid x \mid + \varDelta ::: log2(n) + abs(x) + Delta
\sqrt{\smash[b]{x}} + \textcolor[rgb]{1,0,0}{y} ::: sqrt(x) + y
a &= b \\[4pt] &\le c ::: a = b <= c
d_(vc) ≤ 2^(εm) ::: d_vc <= 2^(eps*m)
\mbox{$\frac12$}\lparen x+1 \rparen ::: (x+1)/2
ℯ^x ::: exp(x)
c_1(d+1) + m_0(m_0-1) ::: c_1*(d+1) + m_0*(m_0-1)
\ln(2)(n+1) + \exp(1-x)(1+x) ::: log(2)*(n+1) + exp(1-x)*(1+x)
\mleft(x+1\mright)^2 ::: (x+1)^2
\frac{\cancel{2}x}{\cancel{2}} ::: x
\alert<2->{x} \pause \le \only<3>{y} ::: x <= y
OPT + err^2 ::: OPT + err^2
\beta^T + {w}^T + {C_n}^k ::: beta^T + w^T + C_n^k
""")

REFUSED = table(r"""
\log mn ::: \ln(m n)
\ln\frac1\delta \cdot m ::: ambiguous
\log 1/\delta ::: \ln \frac{1}{\delta}
\ln(n+1)(n+2) ::: ambiguous
\ln(n)! ::: ambiguous
\exp(x)^2 ::: ambiguous
\ln{1+x} ::: ambiguous
\log^{-1} x ::: inverse
\log_10 x ::: _{10}
\log2(x) ::: ambiguous
a/bc ::: \frac{a}{b c}
1/\epsilon\ln(1/\delta) ::: ambiguous
2\frac12 ::: 2 + \frac{1}{2}
1½ ::: ambiguous
√2x ::: ambiguous
2{a+b} ::: 2 a + b
x-{a+b} ::: ambiguous
{2m}^d ::: ambiguous
\sum_{i=1}^n i - n ::: ambiguous
\sum_i i ::: both ends
\max_x x ::: ranges over
x^-1 ::: ^{-1}
x^2.5 ::: ^{2.5}
e^eps ::: braces|one character
x_10 ::: _{10}
\frac123 ::: braces
\sqrt10 ::: braces
x^2^3 ::: twice
n!! ::: twice
x2 ::: x_{2}
2 3 ::: two numbers
2e-3 ::: ambiguous
0,5 ::: decimal point
1.2.3 ::: not a number
ε!=0 ::: ≠
g(x+1) ::: function
h^{-1}(x+1) ::: function
O(n+1) ::: function
H(p) ::: function
\Pi_H(2m) ::: function
W_0(x+1) ::: function
\mathrm{err}(h) ::: function
\frac{dy}{dx} ::: derivative
x \pm 1 ::: \pm
x \approx 1 ::: \approx
x := 1 ::: :=
x \not\le 1 ::: \not
1 + \dots + n ::: \dots
x \le 1 \quad y \ge 2 ::: two formulas
a \le b \\ -c \le d ::: two formulas
x \le 1, y \le 2 ::: on its own
x \le 1 \text{ if } y ::: \text
x \le 1 \text{if} y ::: \text
(0,1] ::: closed by
\frac{1}{2 ::: never closed|missing
x) ::: closes no bracket
\frac{1} ::: missing
x \le ::: missing
x % y ::: %
\input{secrets} ::: \input
e^-εm ::: how far
x \in (-\infty, \infty) ::: \in
\min{12 ::: brackets
2^εm ::: ^(εm)
d_vc ≤ n ::: _(vc)
gamma(x+1) ≥ 1 ::: Γ
-2\frac12 ::: ambiguous
x + 3\frac12 ::: ambiguous
\left(x+1) ::: pair up
x^{(t+1)} ::: index
\log^{(2)} n ::: iterated
w^Tx ::: transpose
C_n^k ::: binomial
\Phi_d(m-1) ::: function
""")


def sides(item):
    return (item.terms, item.signs) if isinstance(item, Formula) else ((item,), ())


def assert_same_meaning(read, meant):
    (terms, signs), (wanted, wanted_signs) = sides(read), sides(meant)
    assert signs == wanted_signs
    assert variables(*terms) == variables(*wanted)
    whole = {"n": 11, "m": 13, "d": 3, "s": 4, "i": 17}
    point = {
        name: fmpq(whole[name]) if name in whole else fmpq(3 + place, 17 + 4 * place)
        for place, name in enumerate(variables(*terms))
    }
    for ours, theirs in zip(terms, wanted, strict=True):
        if ours != theirs:
            ratio = refine(lambda a=ours, b=theirs: value(app("div", a, b), point))
            assert float(ratio) == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize(
    ("latex", "plain"), [(c["latex"], c["plain"]) for c in cases("formulas.jsonl")] + READ
)
def test_a_formula_is_read_as_it_was_meant(latex, plain):
    assert_same_meaning(parse_latex(latex), parse(plain))


@pytest.mark.parametrize("case", cases("ambiguous.jsonl"), ids=lambda case: case["id"])
def test_an_ambiguous_formula_is_refused_with_spellings_or_its_fault(case):
    with pytest.raises(InputError, match="write|never closed"):
        parse_latex(case["latex"])


@pytest.mark.parametrize(("latex", "causes"), REFUSED)
def test_a_refusal_names_its_cause(latex, causes):
    with pytest.raises(InputError) as refusal:
        parse_latex(latex)
    message = str(refusal.value).removesuffix("^").replace(f"\n  {latex}\n", "")
    assert any(cause in message for cause in causes.split("|"))


def test_the_offered_spellings_can_be_pasted_back():
    with pytest.raises(InputError) as refusal:
        parse_latex(r"\log m / \epsilon")
    spellings = str(refusal.value).splitlines()[1:]
    assert list(map(parse_latex, spellings)) == [parse("log(m)/eps"), parse("log(m/eps)")]


@pytest.mark.parametrize(
    "piece", ["(", "{", r"\sqrt", r"\ln ", "x^", "x^(", "x+", "x", "|x", "1/2x", r"x\over", r"\rm "]
)
def test_a_huge_formula_is_refused_cleanly(piece):
    with pytest.raises(InputError):
        parse_latex(piece * 1500 + "x" + ")" * 1500 * piece.endswith("("))


NAMES = (
    "x m d e_1 f E W Gamma eps gamma i x_i m_0 m0 LS p_hat w_star x_prime_1 n_max l n T C_n x_sqrt"
)
LEAVES = st.sampled_from(
    [
        *map(Var, NAMES.split()),
        *map(parse, ["0", "1", "2", "10", "0.25", "1e-30", "3e20", "e", "pi"]),
    ]
)
UNARY = "neg neg neg exp log log log2 sqrt abs floor ceil factorial gamma cosh"
BINARY = "add sub mul mul mul div div pow min binomial"


def compound(terms):
    return st.one_of(
        st.builds(app, st.sampled_from(UNARY.split()), terms),
        st.builds(app, st.sampled_from(BINARY.split()), terms, terms),
        st.builds(app, st.sampled_from(BINARY.split()), terms, terms),
        st.builds(app, st.just("sum"), terms, st.just(Var("i")), terms, terms),
        st.builds(app, st.just("lambertw"), terms, st.sampled_from([number(0), number(-1)])),
    )


TERMS = st.recursive(LEAVES, compound, max_leaves=12)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TERMS, st.sampled_from(list(SIGNS)), TERMS)
def test_printed_latex_reads_back_as_the_same_term(left, sign, right):
    formula = Formula((left, right), (sign,))
    assert parse_latex(to_latex(formula)) == formula


@pytest.mark.parametrize(
    ("plain", "latex"),
    table(r"""
    (1-eps)^m <= exp(-eps*m) ::: (1 - \varepsilon)^{m} \le e^{-\varepsilon m}
    8*d/eps*log2(13/eps) ::: \frac{8 d}{\varepsilon} \log_{2} \frac{13}{\varepsilon}
    -(a+b)/c ::: -\frac{a + b}{c}
    log(m)*n + f*(1-x) ::: \ln(m) n + f \cdot (1 - x)
    sum(i, i, 1, n) + 1 ::: \left(\sum_{i=1}^{n} i\right) + 1
    """),
)
def test_terms_are_printed_as_in_a_textbook(plain, latex):
    assert to_latex(parse(plain)) == latex


def test_the_tables_of_the_manual_are_right():
    page = (Path(__file__).parents[2] / "docs" / "syntax.md").read_text("utf-8")
    read, refused = page.split("## LaTeX")[1].split("## What is refused")
    givens = re.search(r"assumes the givens(.*?)\.\n", read, re.DOTALL)[1]
    declared = Declared.of(map(parse, re.findall("`(.*?)`", givens)))
    for table in re.findall(r"read as \|\n(.*?)\n\n", read, re.DOTALL):
        known = declared if "for t in" in table else Declared()
        for spellings, plain in re.findall(r"^\| (`.*`) \| `(.*)` \|$", table, re.MULTILINE):
            for latex in re.findall("`(.*?)`", spellings):
                assert parse_latex(latex, known) == parse(plain, known.functions)
    for spellings in re.findall(r"^\| (`.*?`) \|", refused.split("\n## ")[0], re.MULTILINE):
        for latex in re.findall("`(.*?)`", spellings):
            with pytest.raises(InputError):
                parse_latex(latex)
