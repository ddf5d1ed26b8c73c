# %% [markdown]
# # 1. Look at the data
#
# **A dam's reservoir has risen by 30 cm. How much water will flow out?** Over the next lessons you
# will build a model that answers this badly, find out why, and mend it. It starts with a look.
#
# In about **30 minutes** you will learn to:
#
# - read a MATLAB data file, and get its arrays into the right shape;
# - draw a plot that someone else can read;
# - write a straight-line model as one matrix product;
# - say what the training, validation and test sets are each for.
#
# Run a cell by clicking it and pressing **Shift + Enter**. Start with this one. It loads
# NumPy, for arrays, as `np`, and Matplotlib, for plots, as `plt`.

# %% setup="setup"
import matplotlib.pyplot as plt
import numpy as np
import scipy.io

from helpers import answer, check, load_dam
from helpers.explorers.lines import line_by_hand
from helpers.explorers.sets import three_sets
from helpers.paths import DATA
from helpers.style import TRAINING

data = load_dam()

# %% [markdown]
# ## Read the file
#
# Each **example** is one day at the dam. Its **input** $x$ is the change in the water level, in cm.
# Its **target** $y$ is the outflow that we want to predict, in m³/s. The dam is simulated, which
# will let us compare our models with the truth.
#
# `scipy.io.loadmat` reads a MATLAB file into a dictionary of arrays.

# %%
file = scipy.io.loadmat(DATA / "dam.mat")
for name in ["X", "y", "Xval", "yval", "Xtest", "ytest"]:
    print(name, file[name].shape)

# %% [markdown]
# There are three sets of examples: 12 for training, 21 for validation and 21 for testing. We write
# $m$ for the number of examples in a set.
#
# Each array is a **column**, of shape `(m, 1)`. NumPy also has **flat** arrays, of shape `(m,)`.
# They hold the same numbers, and `.ravel()` turns a column flat, but the two do not mix.
#
# **Predict:** what shape do you get when you subtract a column of 12 from a flat array of 12?

# %%
column = file["y"]
flat = column.ravel()
print("flat - flat:  ", (flat - flat).shape)
print("flat - column:", (flat - column).shape)

# %% [markdown]
# A 12 × 12 table, of every value minus every other, and no warning. Add that up and you get a
# number that looks plausible and is wrong. So in this workbook **every vector is flat**.
#
# `load_dam()`, in the first cell, has read the file and flattened it for you. It gave you
# `data.train`, `data.val` and `data.test`, each with a flat `.x` and `.y`.
#
# ## Exercise: plot the data
#
# Write `plot_data`. It draws one marker for each example, with no line between them, and labels
# both axes with a name and a unit. If you like, give the markers `color=TRAINING.color`: the blue
# that training points have throughout the workbook.
#
# Replace `raise NotImplementedError()` with your code and run the cell. Then run the `check` below
# it, as often as you like. Hints are folded under each check.


# %% exercise="plot_data"
def plot_data(x, y):
    """Draw outflow y (m³/s) against change in water level x (cm). Both have shape (m,)."""
    ### BEGIN SOLUTION
    plt.scatter(x, y, color=TRAINING.color)
    plt.xlabel("Change in water level (cm)")
    plt.ylabel("Outflow (m³/s)")
    ### END SOLUTION


# %% check="plot_data" points=1
check("plot_data", plot_data)

# %% [markdown] tags=["hints"]
# 1. You need three calls to `plt`: one for the points, and one for each label.
# 2. Look up `plt.scatter` and `plt.xlabel`: type `plt.scatter?` in a new cell and run it.

# %%
plot_data(data.train.x, data.train.y)

# %% [markdown]
# While the level is below 0, the outflow stays under 10 m³/s. Above 0 it climbs steeply. The points
# bend, and they scatter a little, because no reading is exact. Remember the bend.
#
# ## Fit a line by hand
#
# The simplest model is a straight line. Its **prediction** for an input $x$ is
#
# $$h = \theta_0 + \theta_1 x$$
#
# The **parameters** $\theta$ (theta) are the numbers that we are free to choose: the intercept
# $\theta_0$ and the slope $\theta_1$. An example's **residual**, $h - y$, is how far the prediction
# misses.
#
# **Predict:** can any line pass within 2 m³/s of all twelve points?

# %%
line_by_hand(data)

# %% [markdown]
# This is an **explorer**: sliders, plots, and a sentence that reads them. Drag a slider, or click
# its handle and use the ← and → keys. The sentence's "typical miss" is the square root of the mean
# squared residual.
#
# - Get the typical miss below 5 m³/s.
# - Now look at the residuals. Are they scattered at random, or do they have a shape?
#
# Even the best line typically misses by 4.8 m³/s. Its residuals form an arch: it predicts too
# little at both ends, and too much in the middle. A pattern in the residuals is something in the
# data that the model cannot express.
#
# ## Exercise: add the intercept's column
#
# Later models will have $n$ inputs, called **features**, each with a parameter, called its
# **weight**: $h = \theta_0 + \theta_1 x_1 + \dots + \theta_n x_n$. The intercept is the odd one
# out, with no feature. So we give it one that is always 1:
#
# $$\begin{bmatrix} -12 \\ 40 \\ 4 \end{bmatrix} \quad\text{becomes}\quad
# \begin{bmatrix} 1 & -12 \\ 1 & 40 \\ 1 & 4 \end{bmatrix}$$
#
# The result is the **design matrix**. It has a row for each example and a column for each
# parameter. Write `add_intercept`, for any number of rows and features.


# %% exercise="add_intercept"
def add_intercept(X):
    """Return X with a column of ones in front: shape (m, n) becomes (m, n + 1)."""
    ### BEGIN SOLUTION
    ones = np.ones((X.shape[0], 1))
    return np.hstack([ones, X])
    ### END SOLUTION


# %% check="add_intercept" points=1
check("add_intercept", add_intercept)

# %% [markdown] tags=["hints"]
# 1. Make the ones first, then join them to `X`. How many do you need? `X.shape` knows.
# 2. `np.ones((3, 2))` makes 3 rows and 2 columns of ones; note the double brackets. `np.hstack`
#    takes a list of arrays with the same number of rows, and sets them side by side.

# %% [markdown]
# ## Exercise: predict
#
# From here on, $X$ means a design matrix. One example's prediction is its row of $X$ times
# $\theta$, entry by entry, added up. Doing that for every row is a matrix product:
#
# $$h = X\theta$$
#
# NumPy writes a matrix product with `@`. Write `predict`. It must work for any number of
# features, and return a flat array.


# %% exercise="predict"
def predict(theta, X):
    """Return the predictions, shape (m,). theta has shape (n + 1,) and X has (m, n + 1)."""
    ### BEGIN SOLUTION
    return X @ theta
    ### END SOLUTION


# %% check="predict" points=1
check("predict", predict)

# %% [markdown] tags=["hints"]
# 1. `X` already has its ones, so θ₀ needs no special treatment.
# 2. `*` only multiplies entry by entry; `@` adds up too. Which order makes the shapes fit?

# %% [markdown]
# Now your functions can answer the opening question, with a line close to the best one.

# %%
levels = np.array([[-40.0], [0.0], [30.0]])
predict(np.array([16.0, 0.32]), add_intercept(levels))

# %% [markdown]
# For a rise of 30 cm, the line says 25.6 m³/s. The two training days near that level had 28 and 30.
#
# ## Why three sets?
#
# A model is for days that it has not seen. How well it fits the days it *has* seen is a poor guide
# to that, so we hold some examples back.
#
# | Set | Its job | Like |
# |---|---|---|
# | **training** | fit the parameters | homework |
# | **validation** | choose between models | a mock exam, sat many times |
# | **test** | measure the chosen model, once | the real exam |
#
# Below are three candidate curves, each fitted to the same training set. (These are other days at
# the dam, so that our own test set stays unseen until lesson 6.)
#
# **Predict:** will the curve that does best on the training set also do best on the validation set?

# %%
three_sets()

# %% [markdown]
# - Judge all three curves on the training set. Which wins?
# - Judge them on the validation set. Which wins now, and what happened to the other?
#
# The wiggly curve all but touches every training point, and is by far the worst on validation. The
# supple one wins there. But it was picked *because* it did well on those 21 days, perhaps partly by
# luck. So the figure to report comes from a third set, which had no say in anything.
#
# ## Check your understanding
#
# Put your letter in place of the `?` and run the cell. These questions carry no points.

# %% [markdown] tags=["question"]
# The best line's residuals form an arch. What does that tell you?
#
# - [ ] The readings are too noisy for any model to predict.
#   > Noise scatters residuals at random. It does not arrange them in an arch.
# - [ ] The slope needs more careful tuning.
#   > Changing the slope tilts the arch, and changing the intercept lifts it. Neither unbends it.
# - [x] No line can follow the data.
#   > The data bends and a line cannot, so the bend is left over in the residuals.

# %% [markdown] tags=["question"]
# You have fitted five models, and must pick one. Which set do you compare them on?
#
# - [ ] The training set.
#   > That favours whichever model follows the training points most closely, like the wiggly curve.
# - [x] The validation set.
#   > No model was fitted to it, and it leaves the test set untouched for the final measurement.
# - [ ] The test set.
#   > The winner's score would then be the luckiest of five, with no set left to check it on.

# %% [markdown]
# ## Summary
#
# - Keep vectors flat. A column minus a flat array is a table.
# - With a column of ones in $X$, all the predictions are $h = X\theta$.
# - A pattern in the residuals is something that the model cannot express.
# - Fit on the training set, choose on the validation set, and report on the test set, once.
#
# **Next:** [2. The cost](02_cost.ipynb) turns "a good fit" into a number that can be minimised.
