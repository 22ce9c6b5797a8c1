"""Steps with indices, binders, functions and vectors, each on the smallest notes that show it."""

import pytest

from pacsym.audit import audit_text


def checked(text):
    return [step for step in audit_text(text).steps if step.status != "skipped"]


def statuses(text):
    return " ".join(step.status for step in checked(text))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A, B \in \mathbb{R}^{n \times n}$. \[ (A + B)(A - B) = A^2 - B^2 \]",
        r"For a matrix $C$ and a matrix $D$, \[ (CD)^2 = C^2 D^2 \]",
        r"The eigenvalues show that \[ e^{A + B} = e^A e^B \]",
        r"\[ \mathbf{A}\mathbf{B} + \mathbf{B}\mathbf{A} = 2\mathbf{A}\mathbf{B} \]",
        r"Let $A$ be a matrix. \[ |2A| = 2|A| \]",
        r"Let $A$ be a matrix. \[ A^2 + A^4 \ge 0 \]",
        r"\[ tr(ABC) = tr(BAC) \]",
        r"\[ det(A + B) = det(A) + det(B) \]",
        r"\[ (AB)^\top = A^\top B^\top \]",
        r"Let $u, v \in \mathbb{R}^d$. \[ (u \cdot v)^2 = (u \cdot u)(v \cdot v) \]",
        r"\[ (u^\top v)^2 = \|u\|^2 \|v\|^2 \]",
        r"\[ \|u + v\|_1^2 + \|u - v\|_1^2 = 2\|u\|_1^2 + 2\|v\|_1^2 \]",
        r"\[ F(0.6) + F(0.2) = F(0.8) \]",
        r"\[ u(x + y) = u(x) + u(y) \]",
        r"\[ G(a + b) + G(a - b) = G(2a) \]",
        r"Let $T$ be an operator. \[ T(v + w) - T(v - w) = T(2w) \]",
        r"Let $W > 0$. Later, $W(x)$ is the work. \[ W(n/2) + W(n/2) = W(2 \cdot n/2) \]",
        r"\[ KL(p + q) = KL(p) + KL(q) \]",
        r"Let $i = \sqrt{-1}$. \[ |e^{it}| = e^{it} \]",
        r"For a complex number $z$, \[ z^2 + 1 \ge 1 \]",
        r"Let $z \in \mathbb{C}$. \[ |z|^2 = z \cdot z \]",
        r"\[ E[X^2] = E[X]^2 + 0 \]",
        r"\[ \mathbb{E}[XY] = X \, \mathbb{E}[Y] \]",
        r"\[ \mathbb{E}[XY \mid Z] = X \, \mathbb{E}[Y \mid Z] \]",
        r"\[ \mathbb{E}[N(t)^2] = \mathbb{E}[N(t)]^2 \]",
        r"\[ \mathbb{E}_{x \sim p}[f(x)] = \mathbb{E}_{x \sim q}[f(x)] \]",
        r"Let $g_t = h_t + 1$. \[ \mathbb{E}[g_t^2] = \mathbb{E}[g_t]^2 \]",
        r"Let $X$, $Y$ be pairwise independent of $Z$. \[ E[XY] = E[X] E[Y] \]",
        r"\[ \sum_{i=1}^n a_i b_i = \sum_{i=1}^n a_i \sum_{i=1}^n b_i \]",
        r"\[ \sum_{x \in A} f(x) = \sum_{x \in B} f(x) \]",
        r"\[ \max_i (a_i + b_i) = \max_i a_i + \max_i b_i \]",
        r"\[ \mathbb{E}[w_t + Y] - \mathbb{E}[Y] + \mathbb{E}[w_t] = 2w_t \]",
        r"\[ \pi(x) + \pi(y) = \pi(x + y) \]",
        r"Let $a_n = 0$. \[ \sum_{i=1}^n 2a_i = \sum_{i=1}^n 3a_i \]",
        r"\[ n + O(1) - O(1) = n \]",
        r"\[ \frac{d}{dx} y = 0 \]",
        r"\[ \pi(a + b) - \pi(a \mid s) = \pi(a \mid s) \cdot 0 \]",
        r"\[ \min_w (w_1 - w_2) + 1 = 1 \]",
        r"\[ 1 + \max_{f \in F} (f(a) + f(b)) = 1 + \max_{f \in F} f(a + b) \]",
        r"\[ \int_0^\infty x e^{-2x} dx = 3 \int_0^\infty x e^{-2} dx \]",
        r"\[ 2\infty - \infty = \infty \]",
    ],
)
def test_what_holds_only_of_numbers_is_not_proved(text):
    assert "proved" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \sum_{i=1}^n p_i (x_i + c) = \sum_{i=1}^n p_i x_i + c \]",
        r"\[ \mathbb{E}[(X + Y)^2] = \mathbb{E}[X^2] + \mathbb{E}[Y^2] \]",
        r"\[ \sum_{i=1}^n y_i^2 = \sum_{i=1}^n y_i \]",
        r"\[ \sum_{i=0}^n a_i = \sum_{i=1}^n a_i \]",
        r"\[ \mathbb{E}[\sigma_1 f(z)] = \mathbb{E}[-\sigma_1 f(z)] \]",
        r"\[ \Pr[X - \mu \ge t] = \Pr[\mu - X \ge t] \]",
        r"\[ \Pr[X + 1 \ge k] = \Pr[X + 1 > k - 1] \]",
        r"\[ f(2x) + 1 = 2f(x) + 1 \]",
        r"\[ (I - P)^\top (I - P) = I - P \]",
        r"Let $A$ and $B$ be commuting matrices. \[ (A + B)^2 = A^2 + 2AB + B^2 \]",
        r"Let $\omega = e^{2 \pi i / n}$. \[ \omega^{kn} - 1 = 1 - 1 = 0 \cdot k \]",
        r"Arm $a$ has mean $\mu^a$. \[ \mu^a - \mu^b \le U^a - \mu^b \le U^b - \mu^b \]",
        r"\[ v^\pi + 1 = T v^\pi + 1 \]",
        r"\[ \frac{N_1}{N} - \frac{N_1^2}{N^2} + 0 N_0 = \frac{N_1 N_0}{N^2} \]",
        r"Let $f(x) = \sqrt{x}$. \[ 1 + f^2(x) = 1 + x^{1/4} \]",
        r"\[ cn \lg n + \lg n + \Theta(n) = cn \lg n + \Theta(n) \]",
        r"\[ 2^{10} \approx 1000, \quad 0.2507 / 0.00177 \approx 141.8, \quad 7/3 \approx 233 \]",
        r"Take $n \ge 1$. We go on. Thus \[ cn + c \lg n + 9c \le 2cn \]",
        r"It diverges if $\eta \lambda > 2$. Compare this with the range $0 < \eta \lambda < 2$.",
        r"Let $u$ be a root of unity. \[ \frac{u^{kn} - 1}{u^k - 1} = \frac{1 - 1}{u^k - 1} = 0 \]",
        r"The update is $r = r + 2 = 3$.",
        # A letter for another, or for 1
        r"In one case $a = b$. \section{Then} \[ S = (a + c)(b + c) = a^2 + 2ac + c^2 \]",
        r"The variances are equal. \[ V = \frac{s^2}{n} + \frac{t^2}{n} = \frac{2s^2}{n} \]",
        r"\[ S = a + b + 2c = a + d + 2c \]",
        r"With a = 1 and b = 2, \[ S = n^{\log_b a} = n^{\log_2 1} \]",
        r"\[ S = (y - Xb)^T V^{-1} (y - Xb) = (y - Xb)^T (y - Xb) \]",
        r"\[ S = \frac{p^2 + 2pq}{(p + q)^2} = p^2 + 2pq \]",
        # What one dimension, or a sign, makes look like a slip
        r"Let $A$ be a matrix. \[ S = tr(I_p) / 2 + p = p/2 + p \]",
        r"\[ S = u^\top u + u^\top v + v^\top u + v^\top v = u^\top u + v^\top v \]",
        r"\[ \Pr(Z > z_\alpha - \sqrt{n}) = \Pr(Z < \sqrt{n} - z_\alpha) = p \]",
        r"For a Bernoulli $X$, \[ E[(X - a)^2] = E[X] - 2a E[X] + a^2 \]",
        r"\[ \sum_{i=1}^n |a_i| \le |\sum_{i=1}^n a_i| \]",
        r"\[ f = \frac{1}{\sqrt{8\pi}} e^{-x^2} = K_1 e^{-x^2} \]",
        r"For $k < 1/4$, \begin{align} e^{k \cos x} &= e^k / 2 \\ x &= \arccos(c) \end{align}",
        r"\[ C = Cov[N(s), N(s)] + Cov[N(s), N(t) - N(s)] = Var[N(s)] \]",
        r"It moves $2 \cdot 10^9 \cdot 16 \cdot 32 = 10^{12}$ bytes.",
        r"\[ S = \sum_j y_j - n \bar y = \sum_j y_j - n \frac1n \sum_j y_j \]",
        r"\[ f(x + c) = g(x + c) + h(x + c) = a \] Next, \[ f(x + c) = g(x + c) h(x + c) = b \]",
        r"\[ \frac{d}{dx} \log(1 + (x - 1)^{10}) = (1 + (x - 1)^{10})^{-1} 10 (x - 1)^9 \]",
        r"\[ s = -\frac{\vec u_k}{\vec v_k} = \left| \frac{\vec u_k}{\vec v_k} \right| \]",
        r"Let $i = k/2$. It is 0 when we have $\frac{i}{k - i} = 2^{-2} = 1/4$.",
        # Notation
        r"So $\Pr\\{X > 2\lg n\\} = O(1/n)$.",
        r"So $\sum_{i=n-1}^{1} \ln i = \ln((n-1)!) = S$.",
        r"An expression $e$ of one bit has $e = 0$ or $e = 1$.",
        r"Integrate by parts, with $dv = (k + 1)^{-2} dk$.",
        r"So $\log(\infty) = \infty$.",
        r"Then $x.p.rank = 1 + x.rank$.",
        r"\[ y = x r \bmod n = x r^2 / r = x * r^2 \]",
        r"\[ B = \binom{2n}{n} = \frac{\sqrt{4 \pi n} (2n/e)^{2n}}{2 \pi n (n/e)^{2n}} \]",
        r"\[ f = \frac{30 y^4}{6} = 5 y^4 ~~~ y \in (0, 1) \]",
        r"Let $n \le 2$. \[ X = \sum_{i=1}^{n-6} p = (n - 6) p \]",
    ],
)
def test_what_may_rest_on_the_prose_raises_no_alarm(text):
    assert not {"refuted", "unreadable"} & set(statuses(text).split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Definitions and earlier results, at another index and under a binder
        (r"Let $x_{t+1} = x_t - \eta g_t$. \[ x_{s+2} - x_s = -\eta (g_s + g_{s+1}) \]", "proved"),
        (r"Let $g(x) = x^2$. \[ 1 + g(4t) = 1 + 16t^2 \]", "proved"),
        (r"Let $g(x) = x^2$. \[ t^2 + g(4t) = t^2 + 4t^2 \]", "refuted"),
        (r"Let $D_i = Z_i - Z_{i-1}$. \[ \sum_{k=1}^n D_k = Z_n - Z_0 \]", "proved"),
        (r"For all $t$, $a_t \le b_t$. \[ \sum_{s=1}^n a_s \le \sum_{s=1}^n b_s \]", "proved"),
        (r"We will show $a_t \le b_t$. \[ 2a_s \le 2b_s \]", ""),
        # Sums, products and dots
        (r"\[ \sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + nc \]", "proved"),
        (r"\[ \sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i - nc \]", "refuted"),
        (r"\[ 1 + 2 + \dots + n = \frac{n(n+1)}{2} \]", "proved"),
        (r"\[ 1 + x + \cdots + x^n = \frac{1 - x^n}{1 - x} \]", "refuted"),
        (r"\[ n(n-1) \cdots (n-k+1) = \frac{n!}{(n-k+1)!} \]", "refuted"),
        (r"\[ 1 + 2 + 4 + \dots + n = 2n - 1 \]", ""),
        (r"\[ 1 + 2 + \dots + n - 1 = \frac{n(n-1)}{2} \]", "proved"),
        (r"\[ S = \sum_{i=1}^{|B|} (n_i - 1) = \sum_{i=1}^{|B|} n_i + |B| \]", "refuted"),
        (r"\[ S = \sum_{k=0}^\infty 2k p_k = \sum_{k=0}^\infty k p_k \]", "refuted"),
        (r"\[ \min_w f(w) + \sum_{t=1}^T w_t = \sum_{t=1}^T w_t + \min_w f(w) \]", "proved"),
        # A wrong letter or index, a term copied twice, and two slips in one step
        (r"\[ S = (a + b)(c + d) = ac + ad + bc + bx \]", "refuted"),
        (r"\[ S = \sum_{s=1}^t (a_s - a_{s+1}) = a_1 - a_t \]", "refuted"),
        (r"\[ S = \sum_{i=1}^{n-1} \ln k = \ln((n-1)!) \]", "refuted"),
        (r"\[ C = E[XY] - 2E[X]E[Y] + E[X]E[Y] = E[XY] - E[XY] \]", "refuted"),
        (
            r"\[ \sum_i (a_i - b)^2 = \sum_i (a_i^2 + 3a_i b - b^2) = \sum_i (b - a_i)^2 \]",
            "refuted",
        ),
        (
            r"\[ S = \sum_i (u_i/s)^2 + \sum_i (v_i/s)^2 = \sum_i u_i^2/s + \sum_i v_i^2/s \]",
            "refuted",
        ),
        # Means and probabilities
        (r"\[ E[X^2] + 1 \le E[X]^2 + 1 \]", "refuted"),
        (r"\[ E[(X - a)^2] = E[X] - 2a E[X] + a^2 \]", "refuted"),
        (r"\[ E[aX + b] = a E[X] + b \]", "proved"),
        (
            r"\[ Var(aX + Y) = a Var(X) + 2a Cov(X, Y) + Var(Y) \]",
            "refuted",
        ),
        (r"Let $X$ and $Y$ be independent. \[ E[XY] = E[X] E[Y] \]", "proved"),
        (
            r"\[ \mathbb{E}[2X + Y \mid Z] = 2\mathbb{E}[X \mid Z] + \mathbb{E}[Y \mid Z] \]",
            "proved",
        ),
        (r"For $t > 0$, \[ \Pr[2X - 2\mu \ge t] = \Pr[X - \mu \ge t] \]", "refuted"),
        # Vectors and matrices
        (r"\[ \|u - v\|^2 = \|u\|^2 - 2u^\top v + \|v\|^2 \]", "proved"),
        (r"\[ \|u - v\|^2 = \|u\|^2 - \langle u, v \rangle + \|v\|^2 \]", "refuted"),
        (r"\[ u^\top v \le \|u\| \|v\| \quad \text{by Cauchy-Schwarz} \]", "proved"),
        (r"Let $A$, $B$ be matrices. \[ A(A + B) = A^2 + AB \]", "proved"),
        (r"\[ (y - Xw)^T (y - Xw) = y^T y - w^T X^T y + w^T X^T X w \]", "refuted"),
        (r"Let $f$ be convex. \[ 0 \le f(u) - f(v) \le \nabla f(u)^\top (u - v) \]", "proved"),
        (r"Let $H$ be a matrix. \[ G = x - \eta H x = (I - \eta H) x \]", "proved"),
        (r"\[ G = \|x + d\|_1 + 1 \ge \|x\|_1 - \|d\|_1 + 1 \]", "proved"),
        (r"\[ G = \|x + d\|_1 + 1 \ge \|x\|_1 - \|d\|_\infty + 1 \]", ""),
        (r"\[ G = \|x + d\|_{1/2} + 1 \le \|x\|_{1/2} + \|d\|_{1/2} + 1 \]", ""),
        # Calculus
        (r"\[ \int_0^\infty x \lambda e^{-\lambda x} dx = 2/\lambda \]", "refuted"),
        (r"\[ \int_a^b 2x \, dx = x^2 \Big|_a^b = b^2 + a^2 \]", "proved refuted"),
        (r"\[ \int_1^5 0.3 e^{-0.3 x} dx \approx 0.571 \]", "refuted"),
        (r"\[ \frac{d}{dx} (x \ln x) = \ln x + 1 \]", "proved"),
        (r"Let $f(x) = x e^{-x}$. \[ f'(x) = e^{-x} + x e^{-x} \]", "refuted"),
        (
            r"\[ \frac{\partial}{\partial b} \sum_i (y_i - b)^2 = 2 \sum_i (y_i - b) \]",
            "refuted",
        ),
        (r"\[ \lim_{h \to 0} \frac{(x + h)^2 - x^2}{h} = 2x \]", "proved"),
        (r"\[ \int_0^a (a - x) \, dx = a^2 \]", "refuted"),
        (
            r"We have $f(x) = x^2 - 6bx$. \[ f'(x) = 2x - 6b = 0 \implies x = 6b \]",
            "proved refuted",
        ),
        (r"\[ \prod_{i=1}^n a e^{-x_i} = a e^{-\sum_{i=1}^n x_i} \]", "refuted"),
        # Less than equality
        (r"So $\ln 20 \approx 2.996$ and $\ln 2 \approx 0.683$.", "proved refuted"),
        (r"\[ 2(n + 1) + O(1/n) = 2n + 2 + O(1/n) = 2(n + 2) + O(1/n) \]", "proved refuted"),
        (r"\[ \frac{624}{2598960} \approx .0024 \]", "refuted"),
        (r"\[ 2^n - 1 = \Theta(n^2) \]", "refuted"),
        # Lone inline formulas, and ranges
        (r"There are $7 \cdot 8 = 54$ cells.", "refuted"),
        (r"Students often write $7 \cdot 8 = 54$.", "conditional"),
        (r"Then $x^2 + 2 = 3x$.", "conditional"),
        (r"So $(10a + b)(10c + d) = 100ac + 10(ad + da) + bd$.", "refuted"),
        (r"For $0 < x < 1$, \[ \frac{1}{1 - x} \le 1 + 2x \]", "refuted"),
        (r"For $0 < x < 1$ small enough, \[ \frac{1}{1 - x} \le 1 + 2x \]", "conditional"),
    ],
)
def test_status(text, expected):
    assert statuses(text) == expected


def test_a_proof_lists_each_earlier_formula_and_sort_that_it_used_with_its_line():
    notes = "Let $X_t$ be random variables,\nand $Y_t = 2X_t$.\n\\[ 1 + E[Y_3] = 1 + 2E[X_3] \\]"
    (step,) = checked(notes)
    given = {given.text: given.origin for given in step.given}
    assert given.items() >= {"random X": "line 1", "Y[3] == 2*X[3]": "line 2"}.items()
    assert "finite" in step.reason


def test_a_slip_under_a_sum_comes_with_a_finite_counterexample_and_the_likely_mend():
    (step,) = checked(r"\[ \sum_{i=1}^n (a_i - b)^2 = \sum_{i=1}^n (a_i^2 + 2a_i b + b^2) \]")
    n, b = (float(step.counterexample[name]) for name in ("n", "b"))
    assert b * sum(float(step.counterexample[f"a[{i + 1}]"]) for i in range(int(n))) != 0
    assert "may be meant" in step.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"$x \in A$", "sets"),
        (r"$a = b \pmod 7$", "modulus"),
        (r"$x := y$", "definition"),
        (r"$a \propto b$", r"\propto"),
        (r"$f(x) \approx g(x)$", "ends in a number"),
        (r"\[ f(x) + g(y) \le h(x, y) + 1 \]", "does not hold of all values"),
        (r"\[ 1 + 2 + 5 + \dots + n = 3n \]", "dots"),
        (r"\[ A = \begin{pmatrix} 1 & 2 \end{pmatrix} \]", "written out"),
    ],
)
def test_a_skipped_sign_says_why(text, cause):
    (step,) = audit_text(text).steps
    assert (step.status, cause in step.reason) == ("skipped", True)
