# %% [markdown]
# # 4. Learning curves
#
# **The line predicts badly. Should we spend six months collecting more data?** Twelve examples are
# very few, so it sounds sensible. One plot can tell us, before anyone goes near the dam.
#
# In about **35 minutes** you will learn to:
#
# - judge an error against a *baseline*;
# - compute a learning curve, and smooth out its luck;
# - recognise *high bias*, and say why more data does not cure it.

# %% setup="setup"
import numpy as np

from helpers import answer, check, load_dam
from helpers.dam import simulate
from helpers.explorers.lines import growing_line
from helpers.plots import plot_learning_curve
from helpers.regression import error, fit, with_ones

data = load_dam()
X, y = with_ones(data.train.x), data.train.y
X_val, y_val = with_ones(data.val.x), data.val.y
baseline = 2.0

# %% [markdown]
# `fit(X, y, lam)` does the job of your `train`, and returns θ. `error(theta, X, y)` is the error,
# with no penalty. Measured on the training set it is the **training error**; on the validation set,
# the **validation error**.

# %%
theta = fit(X, y, 0)
print(f"training error:   {error(theta, X, y):.1f}")
print(f"validation error: {error(theta, X_val, y_val):.1f}")

# %% [markdown]
# ## High compared with what?
#
# Is 12.7 bad? A number alone cannot say. We need a **baseline**: the error that a good model could
# hope to reach. At work it might come from an expert's performance, a rival system, or the
# precision of the instrument.
#
# Our flow meter's readings are typically off by 2 m³/s, at random. No model can predict that
# **noise**, so even a perfect one has an error of about $2^2 / 2 = 2$ on new days. That is our
# baseline, and the line's errors are about six times as large.
#
# ## Watch the line learn
#
# We cannot try more examples than we have. But we can try *fewer*, and see where the trend is
# heading. A **learning curve** plots both errors against the number of training examples.
#
# **Predict:** as examples are added, will the training error go up or down? And the validation
# error?

# %%
growing_line(data, baseline)

# %% [markdown]
# - With 2 examples, why is the training error 0?
# - Add the rest one by one. Which example helps the validation error most?
# - At 12, compare the gap between the two curves with their height above the baseline.
#
# A line can pass through any two points, so the training error starts at 0. It *rises* as there are
# more points to please. The validation error falls, as the line depends less on the luck of a few
# days. The two end close together, and far above the baseline.
#
# ## Exercise: the learning curve
#
# Write `learning_curve`. For each size $i = 1, 2, \dots, m$:
#
# 1. Fit θ to the **first $i$** training examples, with the given λ.
# 2. Measure the training error on **those same $i$** examples: the ones that the fit has seen.
# 3. Measure the validation error on the **whole** validation set, so that every fit sits the same
#    exam.
#
# λ is for fitting only. Neither error includes the penalty.


# %% exercise="learning_curve"
def learning_curve(X, y, X_val, y_val, lam):
    """Return (training errors, validation errors), each of shape (m,).

    X is (m, n + 1) and y is (m,). The validation set may have another number of rows.
    """
    ### BEGIN SOLUTION
    training, validation = [], []
    for i in range(1, len(y) + 1):
        theta = fit(X[:i], y[:i], lam)
        training.append(error(theta, X[:i], y[:i]))
        validation.append(error(theta, X_val, y_val))
    return np.array(training), np.array(validation)
    ### END SOLUTION


# %% check="learning_curve" points=4
check("learning_curve", learning_curve)

# %% [markdown] tags=["hints"]
# 1. Start two empty lists, and add one error to each on every turn of a loop. Each turn calls `fit`
#    once and `error` twice.
# 2. `X[:3]` is the first three rows of `X`.
# 3. `range(a, b)` starts at `a` and stops *before* `b`. Your first size is 1 and your last is $m$.

# %%
training, validation = learning_curve(X, y, X_val, y_val, 0)
plot_learning_curve(data, training, validation, baseline)

# %% [markdown]
# Your curve matches the explorer's. It moves in jerks, at 5 examples and again at 8, because those
# happen to be the first days with really low water. Another order would jerk elsewhere.
#
# ## Exercise: average out the luck
#
# To see the trend, shuffle the training examples many times, and average the curves. An **order**
# is a shuffled list of row numbers, and indexing an array with one rearranges its rows:

# %%
rng = np.random.default_rng(0)  # random numbers, but the same ones on every run
orders = np.array([rng.permutation(len(y)) for _ in range(50)])
print("the first order:", orders[0])
print("y in that order:", y[orders[0]].round())

# %% [markdown]
# The first $i$ rows of a shuffled set are a random subset of size $i$. To average a table, tell
# NumPy which way to go: `axis=0` runs down each column, and `axis=1` runs along each row.

# %%
table = np.array([[1, 2, 3], [5, 6, 7]])
print("axis=0:", np.mean(table, axis=0), "  axis=1:", np.mean(table, axis=1))

# %% [markdown]
# Write `average_learning_curve`: compute one learning curve for each order, and return the mean at
# each size. Shuffle only the training set.


# %% exercise="average_learning_curve"
def average_learning_curve(X, y, X_val, y_val, lam, orders):
    """Return (mean training errors, mean validation errors), each of shape (m,).

    Each row of `orders` is one shuffle of the row numbers 0 to m - 1.
    """
    ### BEGIN SOLUTION
    trainings, validations = [], []
    for order in orders:
        training, validation = learning_curve(X[order], y[order], X_val, y_val, lam)
        trainings.append(training)
        validations.append(validation)
    return np.mean(trainings, axis=0), np.mean(validations, axis=0)
    ### END SOLUTION


# %% check="average_learning_curve" points=2
check("average_learning_curve", average_learning_curve)

# %% [markdown] tags=["hints"]
# 1. Your `learning_curve` does most of the work. Call it once for each order.
# 2. An example is an input *and* its target, so `X` and `y` must be rearranged together.
# 3. A list of curves is a table with a row for each order. Which `axis` leaves one value for each
#    size?

# %% [markdown]
# **Predict:** will averaging change the last point of each curve?

# %%
training, validation = average_learning_curve(X, y, X_val, y_val, 0, orders)
plot_learning_curve(data, training, validation, baseline)

# %% [markdown]
# No: all 12 examples give the same fit in any order. The rest is smoother now. (A line through two
# close points can point anywhere, which is why the validation error at 2 is still off the top.)
#
# The two curves close in on each other and level off, well above the baseline. This is the mark of
# **high bias**, also called **underfitting**: the model is too simple to fit even the examples that
# it has seen.
#
# ## So, would more data help?
#
# As examples are added, the training error tends to rise, and the validation error comes down to
# meet it. So the validation error has little room to fall: the training error is already at 11.5.
#
# Our dam is simulated, so we can skip the six months. **Predict** the validation error with 200
# training examples. We draw 500 new validation days too, so the figures will shift a little.

# %%
more = simulate(seed=1, sizes=(200, 500, 0))
training, validation = learning_curve(
    with_ones(more.train.x), more.train.y, with_ones(more.val.x), more.val.y, 0
)
plot_learning_curve(more, training, validation, baseline)

# %% [markdown]
# About 11. From 25 examples to 200, the validation error improves by less than 1, and the baseline
# is as far off as ever. More data pins down the best line more exactly, and it is still a line.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# Why does the training error rise as examples are added?
#
# - [ ] The model is getting worse.
#   > Its validation error is falling, so it is getting better at what matters.
# - [ ] The error is a sum, so it grows with the number of examples in it.
#   > It is a mean: the sum is divided by m.
# - [x] A few points are easy to fit closely, and many are not.
#   > With few examples the training error flatters the model. With more, it becomes honest.

# %% [markdown] tags=["question"]
# A colleague's learning curves have levelled off at a training error of 40 and a validation error
# of 41. Does their model have high bias?
#
# - [ ] Yes, because the curves have met.
#   > The curves of an excellent model meet too. What matters is how high they meet.
# - [ ] Yes, because 40 is a large error.
#   > In other units the same error would be 0.004. Large compared with what?
# - [x] You cannot tell without a baseline.
#   > If the noise alone gives 39, the model is nearly perfect. If it gives 2, the bias is high.

# %% [markdown]
# ## In your own words
#
# The dam's manager offers to collect readings for six more months, to improve the straight-line
# model. In two or three sentences, advise them, and give your evidence. Double-click the next cell
# to write in it. An instructor marks this one.

# %% [markdown] written="advice_on_more_data" points=2
# Six more months of readings would not help this model. Its training error, 11.5, is already about
# six times the baseline of 2, and its validation error is barely higher, so it has high bias: a
# straight line cannot follow the bend. The time is better spent on a model that can curve.
#
# **Rubric.** 1 point: advises against, because the training error is far above the baseline and the
# validation error is close to it. 1 point: proposes a more flexible model.

# %% [markdown]
# ## Summary
#
# - "High" means high compared with a baseline.
# - A learning curve shows both errors as the training set grows. Neither includes the penalty.
# - **High bias:** the training error is well above the baseline, and the validation error is close
#   to it. More data will not help; a more flexible model might.
#
# **Next:** [5. Polynomial features](05_polynomial_features.ipynb) lets the model bend.
