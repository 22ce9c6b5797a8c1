"""Standard proofs that are not in the course, each line as one would first type it."""

import pytest

from pacsym import Derivation, verify


def weighted_majority():
    given = [
        "finite H",
        "k in H",
        "T >= 0",
        "0 < beta < 1",
        "all((wrong[t, i] == 0 or wrong[t, i] == 1) for t in 1..T for i in H)",
        "all(w[1, i] == 1 for i in H)",
        "all(w[t + 1, i] == w[t, i]*(1 - (1 - beta)*wrong[t, i]) for t in 1..T for i in H)",
        "let W[t] = sum(w[t, i] for i in H)",
        "all(sum(w[t, i]*wrong[t, i] for i in H) >= W[t]/2 for t in 1..T)",
        "let m = sum(wrong[t, k] for t in 1..T)",
    ]
    proof = Derivation("T", given, "T")
    proof.induct("all(w[t, i] > 0 for i in H)", "t in 1..T + 1")
    proof.have("all(W[t + 1] <= (1 + beta)/2*W[t] for t in 1..T)")
    proof.have("W[T + 1] <= card(H)*((1 + beta)/2)^T")
    proof.induct("w[t + 1, k] == beta^sum(wrong[s, k] for s in 1..t)", "t in 0..T")
    proof.have("beta^m <= W[T + 1]")
    proof.have("m*log(beta) <= log(card(H)) + T*log((1 + beta)/2)")
    return proof.step("<=", "(m*log(1/beta) + log(card(H)))/log(2/(1 + beta))")


def adaboost_training_error():
    given = [
        "m >= 1",
        "T >= 0",
        "all(D[1, i] == 1/m for i in 1..m)",
        "all(Z[t] > 0 for t in 1..T)",
        "all(D[t + 1, i] == D[t, i]*exp(-alpha[t]*y[i]*h[t, i])/Z[t] for t in 1..T for i in 1..m)",
        "sum(D[T + 1, i] for i in 1..m) == 1",
        "all(Z[t] == 2*sqrt(eps[t]*(1 - eps[t])) and 0 < eps[t] <= 1/2 - gam for t in 1..T)",
        "gam > 0",
        "let F[i] = sum(alpha[t]*h[t, i] for t in 1..T)",
    ]
    proof = Derivation("sum(ind(y[i]*F[i] <= 0) for i in 1..m)/m", given, ["m", "T"])
    with proof.fix("i in 1..m"):
        proof.induct(
            "D[t + 1, i]*prod(Z[s] for s in 1..t)"
            " == exp(-y[i]*sum(alpha[s]*h[s, i] for s in 1..t))/m",
            "t in 0..T",
        )
        proof.have("exp(-y[i]*F[i])/m == D[T + 1, i]*prod(Z[t] for t in 1..T)")
    proof.step("<=", "sum(exp(-y[i]*F[i]) for i in 1..m)/m")
    proof.step("=", "prod(Z[t] for t in 1..T)")
    proof.step("<=", "prod(sqrt(1 - 4*gam^2) for t in 1..T)")
    return proof.step("<=", "exp(-2*gam^2*T)")


def median_of_means():
    given = [
        "random Y",
        "independent Y",
        "k >= 1",
        "n >= 1",
        "sigma > 0",
        "all(E[Y[j]] == mu and Var[Y[j]] <= sigma^2/n for j in 1..k)",
        "let r = 2*sigma/sqrt(n)",
        "random M",
        "sum(ind(Y[j] >= M) for j in 1..k) >= k/2",
        "sum(ind(Y[j] <= M) for j in 1..k) >= k/2",
    ]
    proof = Derivation("Pr[abs(M - mu) > r]", given, ["k", "n"])
    proof.let("B[j] = ind(abs(Y[j] - mu) > r)")
    proof.have("all(E[B[j]] <= 1/4 for j in 1..k)", "Chebyshev")
    proof.step(
        "<=",
        "Pr[sum(B[j] for j in 1..k) >= k/2]",
        "half of the blocks are as far out as the median",
    )
    proof.step("<=", "Pr[sum(B[j] - E[B[j]] for j in 1..k) >= k/4]")
    return proof.step("<=", "exp(-k/8)", "Hoeffding")


def maximal_inequality():
    given = [
        "random X",
        "n >= 2",
        "sigma > 0",
        "all(E[exp(u*X[i])] <= exp(u^2*sigma^2/2) for i in 1..n for u in Reals)",
        "let M = max(X[i] for i in 1..n)",
    ]
    proof = Derivation("E[M]", given, "n").let("s = sqrt(2*log(n))/sigma")
    proof.step("=", "log(exp(s*E[M]))/s")
    proof.step("<=", "log(E[exp(s*M)])/s", "Jensen")
    proof.step("=", "log(E[max(exp(s*X[i]) for i in 1..n)])/s")
    proof.step("<=", "log(sum(E[exp(s*X[i])] for i in 1..n))/s")
    proof.step("<=", "log(n*exp(s^2*sigma^2/2))/s")
    proof.step("=", "log(n)/s + s*sigma^2/2")
    return proof.step("=", "sigma*sqrt(2*log(n))")


def stochastic_gradient_descent():
    given = [
        "random w, G",
        "convex f",
        "T >= 1",
        "B > 0",
        "rho > 0",
        "let eta = B/(rho*sqrt(T))",
        "w[1] == 0",
        "abs(u) <= B",
        "all(w[t + 1] == w[t] - eta*G[t] and abs(G[t]) <= rho for t in 1..T)",
        "all(E[f(w[t])] - f(u) <= E[G[t]*(w[t] - u)] for t in 1..T)",
    ]
    proof = Derivation("E[f(sum(w[t] for t in 1..T)/T)] - f(u)", given, "T")
    proof.have(
        "all(G[t]*(w[t] - u) <= ((w[t] - u)^2 - (w[t + 1] - u)^2)/(2*eta)"
        " + eta*rho^2/2 for t in 1..T)"
    )
    proof.have("sum(G[t]*(w[t] - u) for t in 1..T) <= B^2/(2*eta) + eta*T*rho^2/2")
    proof.step("<=", "E[sum(f(w[t]) for t in 1..T)/T] - f(u)", "Jensen")
    proof.step("=", "sum(E[f(w[t])] - f(u) for t in 1..T)/T")
    proof.step("<=", "E[sum(G[t]*(w[t] - u) for t in 1..T)]/T")
    proof.step("<=", "B^2/(2*eta*T) + eta*rho^2/2")
    return proof.step("=", "B*rho/sqrt(T)")


def pulls_of_a_bad_arm():
    given = [
        "random X, Y, N, Z, V",
        "iid X ~ Z",
        "iid Y ~ V",
        "0 <= Z <= 1",
        "0 <= V <= 1",
        "n >= 2",
        "let gap = E[V] - E[Z]",
        "gap > 0",
        "u >= 8*log(n)/gap^2",
        "u >= 1",
        "0 <= N <= n",
        "let bonus[s] = sqrt(2*log(n)/s)",
        "let low[s] = sum(Y[i] for i in 1..s)/s + bonus[s] <= E[V]",
        "let high = sum(X[i] for i in 1..u)/u + bonus[u] >= E[V]",
        "N <= u or high or any(low[s] for s in 1..n)",
    ]
    proof = Derivation("E[N]", given, ["n", "u"])
    proof.have("all(Pr[low[s]] <= 1/n^4 for s in 1..n)", "Hoeffding")
    proof.have("bonus[u] <= gap/2")
    proof.have("Pr[high] <= Pr[sum(X[i] for i in 1..u)/u - E[Z] >= bonus[u]]")
    proof.have("Pr[high] <= 1/n^4", "Hoeffding")
    proof.step("<=", "u + n*Pr[high or any(low[s] for s in 1..n)]")
    proof.step("<=", "u + n*(Pr[high] + sum(Pr[low[s]] for s in 1..n))", "union")
    proof.step("<=", "u + n*(n + 1)/n^4")
    return proof.step("<=", "u + 1")


def smooth_gradient_descent():
    given = [
        "vector x, g, z",
        "T >= 1",
        "L > 0",
        "all(x[t + 1] == x[t] - g[t]/L for t in 0..T - 1)",
        "all(f[t + 1] <= f[t] + dot(g[t], x[t + 1] - x[t])"
        " + L/2*norm(x[t + 1] - x[t])^2 for t in 0..T - 1)",
        "all(f[t] - best <= dot(g[t], x[t] - z) for t in 0..T - 1)",
    ]
    proof = Derivation("f[T] - best", given, "T")
    with proof.fix("t in 0..T - 1"):
        proof.have("f[t + 1] <= f[t] - norm(g[t])^2/(2*L)")
        proof.have("f[t + 1] - best <= L/2*(norm(x[t] - z)^2 - norm(x[t + 1] - z)^2)")
    proof.have("all(f[T] <= f[t] for t in 0..T)", "the values fall")
    proof.step("<=", "sum(f[t + 1] - best for t in 0..T - 1)/T")
    proof.step("<=", "L/(2*T)*(norm(x[0] - z)^2 - norm(x[T] - z)^2)")
    return proof.step("<=", "L*norm(x[0] - z)^2/(2*T)")


@pytest.mark.slow
@pytest.mark.parametrize(
    "derive",
    [
        weighted_majority,
        adaboost_training_error,
        median_of_means,
        maximal_inequality,
        smooth_gradient_descent,
    ],
)
def test_a_standard_proof_needs_no_hint(derive):
    proof = derive()
    assert proof.standing == "proved", proof
    assert verify(proof.certificate).status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("derive", [stochastic_gradient_descent, pulls_of_a_bad_arm])
def test_a_harder_proof_leaves_at_most_one_line_unknown(derive):
    assert sum(reason.startswith("unknown") for reason in derive().rests_on) <= 1
