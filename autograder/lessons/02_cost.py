# %% [markdown]
# # 2. The cost
#
# **How can a computer tell that one line is better than another?** You judged by eye. A computer
# needs one number to make small, and the number that we choose decides which model it finds.
#
# In about **25 minutes** you will learn to:
#
# - measure a model's *error*;
# - add a *penalty* on large weights, to get the *cost*;
# - say what the penalty's strength, λ, does to the best line.

# %% setup="setup"
import numpy as np

from helpers import answer, check, load_dam
from helpers.explorers.bowl import cost_contours
from helpers.regression import with_ones

data = load_dam()
X, y = with_ones(data.train.x), data.train.y

# %% [markdown]
# Each lesson starts afresh, and takes what you have already learnt from `helpers`. Here,
# `with_ones` does the job of your `add_intercept`.
#
# ## The error
#
# Example number $i$ has the prediction $h_i$ and the target $y_i$. The **error** on a set of $m$
# examples is
#
# $$E = \frac{1}{2m} \sum_{i=1}^{m} (h_i - y_i)^2$$
#
# Every part has a reason:
#
# - **Squaring** stops a miss above from cancelling a miss below, and makes big misses count most.
# - **Dividing by $m$** lets us compare sets of different sizes.
# - **The ½** will cancel a 2 when we differentiate in lesson 3. It does not change which line wins.
#
# ## Exercise: the error
#
# Write `squared_error`. It returns one number.


# %% exercise="squared_error"
def squared_error(predictions, y):
    """Return half the mean squared residual. Both arguments have shape (m,)."""
    ### BEGIN SOLUTION
    residuals = predictions - y
    return np.sum(residuals**2) / (2 * len(y))
    ### END SOLUTION


# %% check="squared_error" points=2
check("squared_error", squared_error)

# %% [markdown] tags=["hints"]
# 1. Work from the inside of the formula outwards: residuals, squares, sum, divide.
# 2. Arithmetic on arrays acts on every entry, so you need no loop. `np.sum` adds the entries up.
# 3. Get $m$ from the length of an argument. Python reads `1 / 2 * m` as $m/2$.

# %% [markdown]
# **Predict:** one model misses four days by 1 m³/s each. Another is exact on three days, and misses
# the fourth by 4 m³/s. Which has the larger error?

# %%
targets = np.zeros(4)
print("four small misses:", squared_error(np.array([1, 1, 1, 1]), targets))
print("one large miss:   ", squared_error(np.array([0, 0, 0, 4]), targets))

# %% [markdown]
# The misses add up to 4 both times, but the single large one has four times the error. A model will
# go a long way to avoid one bad miss.
#
# The error's unit is the square of the target's: (m³/s)². To get back to lesson 1's typical miss,
# take $\sqrt{2E}$. An error of 2 is a typical miss of 2 m³/s, and an error of 50 is one of 10 m³/s.
#
# ## The penalty
#
# Remember the wiggly curve, which chased every training point and failed on new days. To swing
# about like that, a model needs large weights. So we can calm it by charging for them. This is
# called **regularisation**, and the error plus the charge is the **cost**:
#
# $$J(\theta) = \underbrace{\frac{1}{2m} \sum_{i=1}^{m} (h_i - y_i)^2}_{\text{error}}
# \;+\; \underbrace{\frac{\lambda}{2m} \sum_{j=1}^{n} \theta_j^2}_{\text{penalty}}$$
#
# **λ** (lambda) sets the price, and we choose it. At λ = 0, weights are free.
#
# The penalty's sum starts at $j = 1$, so **$\theta_0$ is never penalised**. The intercept only sets
# how high the curve sits. Charging for it would pull every prediction towards 0, and would not make
# the curve any calmer.
#
# ## Exercise: the cost
#
# Write `cost`. You may call your `squared_error`. We spell λ as `lam`, because `lambda` is a
# reserved word in Python.


# %% exercise="cost"
def cost(theta, X, y, lam):
    """Return J(theta), one number. Shapes: theta (n + 1,), X (m, n + 1), y (m,)."""
    ### BEGIN SOLUTION
    penalty = lam / (2 * len(y)) * np.sum(theta[1:] ** 2)
    return squared_error(X @ theta, y) + penalty
    ### END SOLUTION


# %% check="cost" points=3
check("cost", cost)

# %% [markdown] tags=["hints"]
# 1. Compute the two terms on separate lines, then add them. The first needs the predictions,
#    $h = X\theta$.
# 2. A slice can pick out every entry of an array but the first, without changing the array.
# 3. The $m$ in the penalty is still the number of examples, not the number of weights.

# %% [markdown]
# **Predict:** at $\theta = (1, 1)$, with our 12 examples, how much does the cost rise when λ goes
# from 0 to 1?

# %%
theta = np.array([1.0, 1.0])
print("λ = 0:", np.round(cost(theta, X, y, 0), 3))
print("λ = 1:", np.round(cost(theta, X, y, 1), 3))

# %% [markdown]
# By 1/24, or about 0.042. Only $\theta_1$ is charged for.
#
# ## The cost as a landscape
#
# A line has two parameters, so we can draw its cost as a map. Each point is one line, and each ring
# joins lines of equal cost, like the contours of a valley. The star marks the bottom.
#
# On this map the level is in metres, not centimetres, so the slope of 0.32 from lesson 1 reads 32.
#
# **Predict:** as λ grows very large, where does the star go? What does the line look like then?

# %%
cost_contours(data)

# %% [markdown]
# - Raise λ slowly. Which parameter moves, and which stays put?
# - Find the λ that halves the slope.
# - Watch the error in the sentence. Can you find a λ that lowers it?
#
# The star slides towards $\theta_1 = 0$, and is half-way there at about λ = 1. The intercept stays
# near 16, the mean outflow, so the line ends up flat: it predicts the mean whatever the level.
#
# The training error only ever rises with λ. That is the bargain: we give up some fit to the
# training set, hoping to do better on new data. Our line is too stiff already, and gains nothing.
# The bargain pays off in lesson 5.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# With an enormous λ, what does the best model predict?
#
# - [ ] 0, whatever the input.
#   > It would if θ₀ were penalised too. Look at where the line settles in the explorer.
# - [x] The mean training target.
#   > The weights are squeezed to 0. The intercept is free, and the best constant is the mean.
# - [ ] Each training target, exactly.
#   > A larger λ makes the model follow the training set less closely, not more.

# %% [markdown] tags=["question"]
# Two models were fitted with different values of λ. You want to know which predicts better on the
# validation set. What do you compare?
#
# - [ ] Their costs, each with its own λ.
#   > The penalty says nothing about how far off a prediction is, and the two would be charged at
#   > different prices.
# - [ ] The sizes of their weights.
#   > Small weights are a means to an end. The flat line has the smallest, and predicts badly.
# - [x] Their errors, with no penalty.
#   > The cost is for fitting a model. The error is for judging one.

# %% [markdown]
# ## Summary
#
# - The **error** is half the mean squared residual. It is for *judging* a model.
# - The **cost** is the error plus a penalty on the weights. It is for *fitting* a model.
# - A larger λ gives smaller weights and a larger training error. $\theta_0$ is never penalised.
#
# **Next:** [3. The gradient](03_gradient.ipynb) finds the bottom of the valley without a map.
