# %% [markdown]
# # 3. The gradient
#
# **How do you find the bottom of a valley in fog?** With nine parameters, or nine million, there is
# no map of the cost to look at. But you can always feel the slope under your feet.
#
# In about **40 minutes** you will learn to:
#
# - compute the cost's gradient, and test it against the cost itself;
# - walk downhill by gradient descent, and recognise a step size that is too small or too large;
# - hand the job to a real optimiser.

# %% setup="setup"
import numpy as np
from scipy.optimize import minimize

from helpers import answer, check, load_dam
from helpers.explorers.bowl import descent_paths
from helpers.plots import plot_fit
from helpers.regression import cost, error, with_ones

data = load_dam()
X, y = with_ones(data.train.x), data.train.y

# %% [markdown]
# From lesson 2, `helpers` gives you `cost(theta, X, y, lam)`, and `error(theta, X, y)`, which is
# the cost with no penalty.
#
# ## The slope of the cost
#
# Nudge one parameter, $\theta_j$. Prediction $h_i$ moves $X_{ij}$ times as far, where $X_{ij}$ is
# the entry in row $i$ and column $j$. The derivative of ½(residual)² is the residual itself, so by
# the chain rule the cost moves at the rate
#
# $$\frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_{i=1}^{m} (h_i - y_i)\, X_{ij}
# \;+\; \frac{\lambda}{m}\, \theta_j$$
#
# For $\theta_0$ the last term is absent, because $\theta_0$ is not penalised.
#
# The **gradient** $\nabla J$ is the list of these slopes, one for each parameter. Each sum runs
# down a column of $X$. The **transpose** $X^\top$, or `X.T`, is $X$ with its columns turned into
# rows, so one matrix product does all the sums:
#
# $$\nabla J = \frac{1}{m} X^\top (h - y) + \frac{\lambda}{m}\, (0, \theta_1, \dots, \theta_n)$$
#
# ## Exercise: the gradient
#
# Write `gradient`. Leave the caller's `theta` as you found it.


# %% exercise="gradient"
def gradient(theta, X, y, lam):
    """Return the slopes of J, shape (n + 1,). Shapes: theta (n + 1,), X (m, n + 1), y (m,)."""
    ### BEGIN SOLUTION
    weights = theta.copy()
    weights[0] = 0
    return (X.T @ (X @ theta - y) + lam * weights) / len(y)
    ### END SOLUTION


# %% check="gradient" points=3
check("gradient", gradient)

# %% [markdown] tags=["hints"]
# 1. Start with the residuals, and get the first term right. With λ = 0, that is all there is.
# 2. The second term needs an array like θ, but with 0 in its first place.
# 3. `b = a` gives one array a second name, so changing `b` changes `a`. `a.copy()` makes a new one.

# %% [markdown]
# ## Exercise: test it without calculus
#
# A wrong gradient rarely crashes. It just leads somewhere else. Outside this workbook there is no
# `check` to tell you, so here is how to make your own.
#
# A slope is rise over run. Move $\theta_j$ up by a small $\varepsilon$ (epsilon), then down by the
# same, leaving the other parameters alone, and see how much a function $f$ changes:
#
# $$\frac{\partial f}{\partial \theta_j} \approx
# \frac{f(\dots, \theta_j + \varepsilon, \dots) - f(\dots, \theta_j - \varepsilon, \dots)}
# {2\varepsilon}$$
#
# Write `numerical_gradient`. Its argument `f` is itself a function: `f(theta)` gives one number.


# %% exercise="numerical_gradient"
def numerical_gradient(f, theta, eps):
    """Return the estimated slope of f along each entry of theta, with theta's shape."""
    ### BEGIN SOLUTION
    slopes = np.zeros(len(theta))
    for j in range(len(theta)):
        nudge = np.zeros(len(theta))
        nudge[j] = eps
        slopes[j] = (f(theta + nudge) - f(theta - nudge)) / (2 * eps)
    return slopes
    ### END SOLUTION


# %% check="numerical_gradient" points=2
check("numerical_gradient", numerical_gradient)

# %% [markdown] tags=["hints"]
# 1. Loop over the positions $j$. Each turn calls `f` twice and gives one slope.
# 2. An array of zeros with `eps` in one place can be added to θ, or subtracted from it. Both make a
#    new array, and leave θ alone.

# %% [markdown]
# The cost has four arguments, and `f` may only have one. In Python, `lambda t: cost(t, X, y, 3)`
# makes a small function of `t` alone, with the rest filled in. (That keyword has nothing to do with
# our λ.) For ε we use `1e-4`, which is how Python writes $1 \times 10^{-4}$.
#
# **Predict:** how many digits will the two gradients share?

# %%
theta = np.array([1.0, 1.0])
print("by calculus:", np.ravel(gradient(theta, X, y, 3)))
print("by nudging: ", np.ravel(numerical_gradient(lambda t: cost(t, X, y, 3), theta, 1e-4)))

# %% [markdown]
# At least six. Nudging takes two evaluations of the cost for every parameter, so it is too slow to
# train a large model with. Use it once, as a test.
#
# ## Exercise: walk downhill
#
# The gradient points uphill. So take a small step the other way, feel the slope again, and repeat.
# This is **gradient descent**, and $\alpha$ (alpha) is its **step size**:
#
# $$\theta \leftarrow \theta - \alpha\, \nabla J(\theta)$$
#
# Write `gradient_descent`. Its first argument is a function: `gradient_of(theta)` gives the
# gradient there.


# %% exercise="gradient_descent"
def gradient_descent(gradient_of, theta, step, iterations):
    """Start at theta, take `iterations` steps with step size `step`, and return the final theta."""
    ### BEGIN SOLUTION
    for _ in range(iterations):
        theta = theta - step * gradient_of(theta)
    return theta
    ### END SOLUTION


# %% check="gradient_descent" points=2
check("gradient_descent", gradient_descent)

# %% [markdown] tags=["hints"]
# 1. The arrow in the formula is an assignment, and it goes inside a loop.
# 2. On an array, `a -= b` changes the caller's array too. `a = a - b` does not.

# %% [markdown]
# Here is descent on the map from lesson 2, with the level in metres again. Beside it runs
# **conjugate gradient**, a method that picks the length of each step for itself, and steers so as
# not to undo the steps before.
#
# **Predict:** is a larger step size always faster?

# %%
descent_paths(data)

# %% [markdown]
# - At α = 0.1, take all 40 steps. Does descent arrive?
# - Raise α. What happens to the path above 1? And above 2?
# - Go back to 0 steps, and count how many conjugate gradient needs.
#
# At α = 0.1, descent is still far from the bottom after 40 steps. Above 1 it overshoots the valley
# floor and zigzags. Above 2 each overshoot is larger than the last, so the cost *rises*: descent
# **diverges**. Conjugate gradient arrives in two steps, with nothing to tune.
#
# The safe step size depends on the units. **Predict:** with the level in centimetres, as in our
# `X`, will α = 0.1 still creep safely downhill?

# %%
for step in [0.1, 0.001]:
    theta = gradient_descent(lambda t: np.ravel(gradient(t, X, y, 0)), np.zeros(2), step, 40)
    print(f"α = {step}: error {error(theta, X, y):.3g} after 40 steps")

# %% [markdown]
# No: it explodes, to an error with over 150 digits. In centimetres the valley is a steep, narrow
# trench. A step that is small enough for its walls barely moves along its floor, so α = 0.001 is
# left with an error above 100, where the least is 11.5.
#
# ## Exercise: train with a real optimiser
#
# We are about to diagnose models by their errors. An optimiser that stops short would make a good
# model look bad, so we want one that needs no tuning. SciPy's `minimize` is used like this:


# %%
def bowl(v):
    return (v[0] - 3) ** 2 + (v[1] + 1) ** 2


def bowl_gradient(v):
    return np.array([2 * (v[0] - 3), 2 * (v[1] + 1)])


result = minimize(bowl, np.zeros(2), jac=bowl_gradient, method="CG")  # CG: conjugate gradient
result.x

# %% [markdown]
# It took a function, a flat starting point and, as `jac`, the function's gradient. It returned a
# report, whose `.x` is the bottom of that bowl at (3, −1). Write `train`, which does the same with
# `cost` and your `gradient`.


# %% exercise="train"
def train(X, y, lam):
    """Return the theta, shape (n + 1,), that minimises the cost. X is (m, n + 1) and y is (m,)."""
    ### BEGIN SOLUTION
    result = minimize(
        lambda theta: cost(theta, X, y, lam),
        np.zeros(X.shape[1]),
        jac=lambda theta: gradient(theta, X, y, lam),
        method="CG",
    )
    return result.x
    ### END SOLUTION


# %% check="train" points=3
check("train", train)

# %% [markdown] tags=["hints"]
# 1. `minimize` wants functions of θ alone. You saw how to make one when you tested the gradient.
# 2. The starting point needs one entry for each column of `X`. Zeros will do.
# 3. The cost and the gradient must be given the same `lam`, or they describe different valleys.

# %%
theta = np.ravel(train(X, y, 0))
print("θ =", theta.round(2), "  training error:", round(error(theta, X, y), 1))
plot_fit(data, lambda x: with_ones(x) @ theta)

# %% [markdown]
# This is the line that you were hunting by hand in lesson 1: intercept 16.2, slope 0.32, training
# error 11.5. No line fits the training set better. Yet it runs under the points at both ends and
# over them in the middle. The optimiser has done its job; the fault lies elsewhere.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# During gradient descent, the cost goes up at every step. Your gradient has passed the numerical
# test. What should you try first?
#
# - [ ] More steps.
#   > Set α to 2.1 in the explorer and add steps: each one makes it worse.
# - [x] A smaller step size.
#   > Each step is leaping across the valley and landing higher on the other side.
# - [ ] A larger step size.
#   > Steps that are too small lower the cost slowly. They never raise it.

# %% [markdown] tags=["question"]
# Your two gradients agree at λ = 0. At λ = 3 they differ, but only in their first entry. What is
# the likely cause?
#
# - [ ] The nudge ε is too large for the slope to be accurate.
#   > That would not single out one entry, or depend on λ.
# - [ ] The gradient's sum has not been divided by m.
#   > Then every entry would be off, at λ = 0 too.
# - [x] Only one of them penalises θ₀.
#   > The fault needs λ, so it is in the penalty, and the first entry belongs to θ₀.

# %% [markdown]
# ## Summary
#
# - The gradient lists the cost's slopes. Test it by nudging.
# - Gradient descent crawls if its step size is too small, and diverges if it is too large.
# - Make sure that the optimiser has finished before you blame the model.
#
# **Next:** [4. Learning curves](04_learning_curves.ipynb) asks whether more data would help.
