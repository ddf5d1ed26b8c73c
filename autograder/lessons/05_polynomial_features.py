# %% [markdown]
# # 5. Polynomial features
#
# **If a line is too stiff, why not use the most flexible curve that we can?** Let us try, and meet
# the opposite of high bias.
#
# In about **40 minutes** you will learn to:
#
# - make a linear model bend, by giving it powers of $x$;
# - scale features, using the training set's statistics for every set;
# - recognise *high variance*, and treat it with λ.

# %% setup="setup"
import numpy as np

from helpers import answer, check, load_dam
from helpers.explorers.main import explore_degree
from helpers.plots import plot_fit_and_learning_curve
from helpers.regression import error, fit, with_ones

data = load_dam()
baseline = 2.0

# %% [markdown]
# ## New features from old
#
# Our code never asks where the columns of $X$ came from. So we can invent some:
#
# $$h = \theta_0 + \theta_1 x + \theta_2 x^2 + \dots + \theta_p x^p$$
#
# This is a polynomial of **degree** $p$. It curves as $x$ changes, but it is still a weighted sum
# of features, so the cost, the gradient and `fit` all work as they are.
#
# ## Exercise: the powers
#
# Write `poly_features`. For `x = [2, 3]` and degree 3, it returns `[[2, 4, 8], [3, 9, 27]]`. Leave
# out the column of ones for now.


# %% exercise="poly_features"
def poly_features(x, degree):
    """Return the powers 1 to `degree` of x as columns: shape (m,) becomes (m, degree)."""
    ### BEGIN SOLUTION
    return np.column_stack([x**power for power in range(1, degree + 1)])
    ### END SOLUTION


# %% check="poly_features" points=2
check("poly_features", poly_features)

# %% [markdown] tags=["hints"]
# 1. `x**3` cubes every entry. You need one such array for each power.
# 2. `np.column_stack` turns a list of flat arrays into the columns of a matrix.

# %% [markdown]
# **Predict:** the level reaches about 50 cm either way. How large do the numbers in the eighth
# column get?

# %%
for power, column in enumerate(np.transpose(poly_features(data.train.x, 8)), start=1):
    print(f"x^{power} reaches {np.abs(column).max():22,.0f}")

# %% [markdown]
# ## Put the features on one scale
#
# Tens of trillions, beside a first column that stays under 50. That does two kinds of harm:
#
# - The cost becomes an extreme version of lesson 3's narrow trench, where optimisers stall.
# - The penalty becomes unfair. A tiny weight on $x^8$ has a huge effect, and costs almost nothing.
#
# So we **scale** each column. Subtract its mean $\mu$ (mu), and divide by its standard deviation
# $\sigma$ (sigma), which measures its spread. Every column then has mean 0 and spread 1.
#
# $$z_i = \frac{x_i - \mu}{\sigma} \qquad\text{where}\qquad
# \sigma = \sqrt{\frac{1}{m - 1} \sum_{i=1}^{m} (x_i - \mu)^2}$$
#
# ## Exercise: scale the columns
#
# Write `normalize`. Its `X` is a matrix of features, with no ones yet. Return $\mu$ and $\sigma$
# too: you will need them again.
#
# NumPy's `std` divides by $m$ unless you pass `ddof=1`. The check accepts either; the figures in
# these lessons use $m - 1$.


# %% exercise="normalize"
def normalize(X):
    """Return (scaled, mu, sigma). X and scaled have shape (m, n); mu and sigma have shape (n,)."""
    ### BEGIN SOLUTION
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma
    ### END SOLUTION


# %% check="normalize" points=2
check("normalize", normalize)

# %% [markdown] tags=["hints"]
# 1. You need one mean and one σ for each column. `np.mean` and `np.std` both take an `axis`.
# 2. When you subtract an array of shape `(n,)` from one of shape `(m, n)`, NumPy subtracts it from
#    every row. Division works the same way.

# %% [markdown]
# ## Exercise: one scale for every set
#
# The weights will be fitted to features that were scaled by the *training* set's $\mu$ and
# $\sigma$. Those numbers are now part of the model. A level of 30 cm must turn into the same
# features whichever set it comes from, or the weights will mean something else.
#
# Write `poly_design`. It takes the training inputs `x`, and any other inputs `x_other`, and returns
# a design matrix for each:
#
# 1. Take the powers of both.
# 2. Scale both by the $\mu$ and $\sigma$ of the **training** powers.
# 3. Put the ones in front, with `with_ones`. Do it after scaling, because their $\sigma$ is 0.


# %% exercise="poly_design"
def poly_design(x, x_other, degree):
    """Return (X, X_other), of shapes (len(x), degree + 1) and (len(x_other), degree + 1)."""
    ### BEGIN SOLUTION
    scaled, mu, sigma = normalize(poly_features(x, degree))
    scaled_other = (poly_features(x_other, degree) - mu) / sigma
    return with_ones(scaled), with_ones(scaled_other)
    ### END SOLUTION


# %% check="poly_design" points=3
check("poly_design", poly_design)

# %% [markdown] tags=["hints"]
# 1. Build on the two functions that you have just written.
# 2. Call `normalize` only once. It hands back what you need to scale the other set yourself.

# %% [markdown]
# ## Degree 8, with no penalty
#
# The next cell uses your design matrices to fit degree 8. It prints the errors and the largest
# weight, and draws the fit beside its learning curve.
#
# **Predict:** with nine parameters and twelve examples, where will each error be, compared with the
# baseline of 2?


# %%
def degree_8(lam):
    X, X_val = poly_design(data.train.x, data.val.x, 8)
    theta = fit(X, data.train.y, lam)
    print(f"training error:   {error(theta, X, data.train.y):.2f}")
    print(f"validation error: {error(theta, X_val, data.val.y):.2f}")
    print(f"largest weight:   {np.abs(theta[1:]).max():.1f}")
    plot_fit_and_learning_curve(data, lambda x: poly_design(data.train.x, x, 8)[1], lam, baseline)


degree_8(lam=0)

# %% [markdown]
# The training error is about 0.5, which is *below* the baseline: the curve is fitting the noise.
# Between the training points it wanders, and beyond them it plunges. It needs weights of up to 200
# to do so. The validation error is about 29, worse than the straight line's 12.7.
#
# In the learning curve, the training error hugs 0. The validation error leaps about, off the top of
# the plot from 7 to 11 examples, because one example more or less changes the whole curve.
#
# That wide **gap** between the two errors is the mark of **high variance**, also called
# **overfitting**: the model depends too much on which examples it happened to get.
#
# ## The same model, with λ = 1
#
# **Predict:** which error will rise, and which will fall?

# %%
degree_8(lam=1)

# %% [markdown]
# The largest weight has dropped below 10, and the wiggles have gone. The training error rises to
# about 1.8, and the validation error falls to about 2.7. Both end near the baseline, with a small
# gap: a **good fit**. (Notice that the error axis has zoomed in.) This is the bargain of lesson 2
# paying off.
#
# ## And with λ = 100
#
# **Predict:** if some penalty is good, is more better?

# %%
degree_8(lam=100)

# %% [markdown]
# No. The weights are all below 1, and the curve is too flat to reach the points. Both errors level
# off near 40 or 50, far above the baseline. As in lesson 4, that is high bias. So one model can
# have either fault, depending on λ.
#
# (This time the training error *falls* as examples are added. The penalty is divided by $m$, so the
# same λ restrains a larger set less.)
#
# ## Two ways to set the flexibility
#
# Here you control both λ and the degree. The learning curve now has a log scale, on which each
# labelled line is ten times the one below, so that small and huge errors both fit. An error too
# small for the scale sits on its bottom edge.
#
# **Predict:** at λ = 0, which degree has the lowest validation error?

# %%
explore_degree(data, baseline)

# %% [markdown]
# - At λ = 0, raise the degree from 1 to 10. Watch each error in the sentence.
# - Stay at degree 10, and raise λ until the sentence says "a good fit". Then go on until it stops.
# - Go back to degree 1. Can any λ rescue it?
#
# The training error falls with every degree. The validation error is lowest at degree 2, and climbs
# into the hundreds by degree 9. A penalty of about 1 tames even degree 10. Nothing rescues the
# line, because a penalty can only take flexibility away.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# The baseline is 2. A model has training error 0.3 and validation error 35. What is wrong?
#
# - [ ] High bias: the validation error is far above the baseline.
#   > Both faults raise the validation error. The training error tells them apart, and it is low.
# - [x] High variance: the gap is wide.
#   > It fits the examples it has seen and fails on new ones. Try a larger λ, or more data.
# - [ ] Nothing: the training error beats the baseline.
#   > No model can really beat the noise. A training error below the baseline is a warning.

# %% [markdown] tags=["question"]
# Another model has training error 1.7 and validation error 2.4, with the same baseline. What is
# wrong with this one?
#
# - [x] Nothing much.
#   > Both errors are near the baseline. A small gap is normal: it has seen the training set.
# - [ ] High variance, because there is a gap.
#   > Nearly every model has some gap. Even closing this one could gain only about 0.4.
# - [ ] You cannot tell without the test error.
#   > The test set has no part in a diagnosis. These three numbers are all that it takes.

# %% [markdown] tags=["question"]
# Tomorrow you get one new water level, and want a prediction. How do you scale its features?
#
# - [x] By the training set's μ and σ.
#   > They are part of the model, just as θ is.
# - [ ] By its own μ and σ.
#   > One value is its own mean and has no spread. Every level would look the same.
# - [ ] Not at all: scaling is only for training.
#   > The weights were fitted to features of about 1, and would meet features in the trillions.

# %% [markdown]
# ## Summary
#
# | | Training error | Validation error | Seen here at |
# |---|---|---|---|
# | **High bias** | well above the baseline | close to the training error | degree 1; λ = 100 |
# | **High variance** | low | far above the training error | degree 8 with λ = 0 |
# | **Good fit** | near the baseline | near the baseline | degree 8 with λ = 1 |
#
# Scale every set by the training set's $\mu$ and $\sigma$.
#
# **Next:** [6. Choosing λ](06_lambda_selection.ipynb) replaces our lucky guess with a method.
