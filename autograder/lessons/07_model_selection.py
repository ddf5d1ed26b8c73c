# %% [markdown]
# # 7. Choosing a model
#
# **You try ten models, and report the score of the best. Can anyone believe it?** No θ was fitted
# to the examples that gave the score, so it seems fair. We will measure how unfair it is.
#
# In about **40 minutes** you will learn to:
#
# - split a pile of examples at random, and say when you must not;
# - say how much choosing on the test set flatters the winner;
# - choose a degree on a validation set, or by *k-fold cross-validation*.

# %% setup="setup"
import numpy as np

from helpers import answer, check
from helpers.dam import simulate
from helpers.explorers.selection import flattery, take_turns
from helpers.regression import error, fit, polynomial
from helpers.split_plots import plot_k_fold, plot_splits, plot_wearing_gate, sorted_days

pile = sorted_days(60)
baseline = 2.0

# %% [markdown]
# ## Exercise: make your own split
#
# So far, the sets came ready made. Real data comes in one pile. Ours has 60 days, in `pile.x` and
# `pile.y`, and whoever saved it sorted them by water level.
#
# A **split** deals the examples into sets. A common one is 70% for training and 30% for testing.
# Write `split_in_two`. It returns **row numbers**, which can then pick from `x` and `y` alike.
#
# Deal the rows at random; `rng` is a generator like lesson 4's, which makes the deal repeatable.
# Every row must land in exactly one set. If 70% is not a whole number of rows, round either way.


# %% exercise="split_in_two"
def split_in_two(m, rng):
    """Return (training rows, test rows): the integers 0 to m - 1, dealt 70/30 at random."""
    ### BEGIN SOLUTION
    order = rng.permutation(m)
    cut = round(0.7 * m)
    return order[:cut], order[cut:]
    ### END SOLUTION


# %% check="split_in_two" points=2
check("split_in_two", split_in_two)

# %% [markdown] tags=["hints"]
# 1. Do it as you would with cards: shuffle once, then cut.
# 2. Lesson 4 made a shuffled list of row numbers, with `rng.permutation`.
# 3. `a[:5]` and `a[5:]` share nothing and miss nothing. The number in a slice must be an integer.

# %% [markdown]
# **Predict:** what would go wrong if we just took the first 42 rows for training?

# %%
in_order = np.arange(42), np.arange(42, 60)
at_random = split_in_two(60, np.random.default_rng(0))
plot_splits(pile, {"Cut as it came": in_order, "Your split": at_random})

# %% [markdown]
# On the left, every test day has higher water than any training day. The model would be examined on
# a subject that it was never taught. On the right, both sets hold the same kinds of day.
#
# ## A tempting shortcut
#
# Now, which degree? Here is a plan. Fit degrees 1 to 10 to the training set. Keep the one with the
# lowest test error, and report that error.
#
# What we hope to report is the model's **true error**: its error on endless new days. In real life
# nobody knows it. At a simulated dam we do, so we can put the plan on trial.
#
# Below, 2,000 simulated teams follow it. Each has its own 42 training days and 18 test days. We
# give each team's report as a percentage of its winner's true error, so 100% is exactly right. For
# comparison, each winner also sits a second exam, on an untouched set of the same size.
#
# **Predict:** after trying ten degrees, will the average report be above 100%, below it, or on it?

# %%
flattery()

# %% [markdown]
# - With 1 degree tried, there is no choice. How far can one team's report be from the truth?
# - Try more degrees. Which of the two heaps slides to the left?
# - Stay at 10 degrees. Shrink the test set to 6 days, then grow it to 100.
#
# With no choice, single reports are often a third too high or too low. But luck runs both ways, and
# the average is right. With ten degrees, the average report is about 88% of the truth, and with
# only 6 test days it is under 80%. The untouched set stays close to 100% throughout.
#
# Every score is part merit and part luck. Picking the lowest picks good luck as well as merit, and
# the luck does not come along to new days. This flattery is called **optimism**. It grows with the
# number of candidates, and shrinks as the set that judges them grows.
#
# (Why average percentages, and not errors? Once in a while a team picks a wild curve, with a true
# error above 100. That one team would outweigh dozens of the others.)
#
# ## Exercise: three sets
#
# The cure is the untouched set. Whichever set does the choosing is a *validation* set, whatever we
# call it, and the test set must be another. Write `split_in_three`, which deals 60% of the rows to
# training, 20% to validation and 20% to testing.


# %% exercise="split_in_three"
def split_in_three(m, rng):
    """Return (training rows, validation rows, test rows), dealt 60/20/20 at random."""
    ### BEGIN SOLUTION
    order = rng.permutation(m)
    first, second = round(0.6 * m), round(0.8 * m)
    return order[:first], order[first:second], order[second:]
    ### END SOLUTION


# %% check="split_in_three" points=1
check("split_in_three", split_in_three)

# %% [markdown] tags=["hints"]
# 1. You still shuffle only once. How many cuts make three sets?
# 2. The second cut comes after the training rows *and* the validation rows.

# %% [markdown]
# There are many right splits. So that your figures match ours, we go on with 60 other days, already
# dealt in those shares. (We picked an unusually misleading deal, to show what can go wrong.)

# %%
data = simulate(seed=1286, sizes=(36, 12, 12))
degrees = list(range(1, 11))

# %% [markdown]
# ## Exercise: choose the degree
#
# Write `choose_degree`. For each degree in `degrees`, fit a polynomial to the training set with
# λ = 0, and measure its validation error. Return the best degree, and its validation error.
#
# As in lesson 6, `design = polynomial(x, degree)` gives a function, and `design(any_x)` is a design
# matrix, scaled as `x` was. Notice that your function is not given the test set. It cannot peek.


# %% exercise="choose_degree"
def choose_degree(x, y, x_val, y_val, degrees):
    """Return (the chosen degree, its validation error). x, y, x_val and y_val are flat."""
    ### BEGIN SOLUTION
    errors = []
    for degree in degrees:
        design = polynomial(x, degree)
        theta = fit(design(x), y, 0)
        errors.append(error(theta, design(x_val), y_val))
    best = np.argmin(errors)
    return degrees[best], errors[best]
    ### END SOLUTION


# %% check="choose_degree" points=3
check("choose_degree", choose_degree)

# %% [markdown] tags=["hints"]
# 1. This has the shape of lesson 6's choice of λ, but now each candidate has its own features.
# 2. Call `polynomial` once for each degree. The function that it gives you serves both sets.
# 3. `degrees` might be `[2, 4, 8]`, so a position in it is not a degree.

# %% [markdown]
# **Predict:** no model's true error can be below the baseline of 2. Can the winner's validation
# error be?

# %%
degree, score = choose_degree(data.train.x, data.train.y, data.val.x, data.val.y, degrees)
print("chosen degree:", degree, "  validation error:", np.round(score, 2))

# %% [markdown]
# Easily. Degree 10 wins with 1.29, which is better than the true curve itself could expect. The
# simulator knows that this model's true error is about 20. Without a simulator, how could we have
# seen through it?
#
# ## Let every example take a turn
#
# Keep the test set sealed. Pool the other 48 days, and cut them into four equal parts, called
# **folds**. They are in random order already. Any fold could have been the validation set, with the
# other three for training. Ours happened to be the last.

# %%
x, y = np.concatenate([data.train.x, data.val.x]), np.concatenate([data.train.y, data.val.y])
folds = np.array_split(np.arange(48), 4)
print("the rows of the second fold:", folds[1])

# %% [markdown]
# **Predict:** how many of the other three folds will also pick degree 10?

# %%
take_turns(x, y, folds)

# %% [markdown]
# - Look at the two ends of the winning curve. Why did fold 4 not notice?
# - Hold out each of the other folds. Where does the star go?
# - Is there a degree that does badly on every fold?
#
# Degree 10 plunges at both ends, where fold 4 happens to have no days. No other fold picks it: they
# pick 9, 4 and 2. Twelve days are enough to reject the line, but not to rank the rest.
#
# So ask all the folds, and average their answers. With $k$ folds, that is called
# **k-fold cross-validation**, and the average is the **k-fold error**:
#
# $$E_{k\text{-fold}} = \frac{1}{k} \sum_{j=1}^{k}
# \big(\text{the error on fold } j \text{ of a model fitted to all the other folds}\big)$$
#
# Every example is used for judging once, and never judges a model that was fitted to it. The price
# is $k$ fits for each candidate. Common choices of $k$ are 5 and 10.
#
# ## Exercise: the k-fold error
#
# Write `k_fold_error`, for a polynomial of the given degree and λ. Each turn must start afresh. The
# scaling is part of the model, so it too must come from that turn's training rows alone.


# %% exercise="k_fold_error"
def k_fold_error(x, y, degree, lam, folds):
    """Return the mean of the k held-out errors. `folds` is a list of k arrays of row numbers."""
    ### BEGIN SOLUTION
    errors = []
    for fold in folds:
        x_rest, y_rest = np.delete(x, fold), np.delete(y, fold)
        design = polynomial(x_rest, degree)
        theta = fit(design(x_rest), y_rest, lam)
        errors.append(error(theta, design(x[fold]), y[fold]))
    return np.mean(errors)
    ### END SOLUTION


# %% check="k_fold_error" points=3
check("k_fold_error", k_fold_error)

# %% [markdown] tags=["hints"]
# 1. Loop over the folds. Each turn makes a training set and a validation set, and gives one error.
# 2. `x[fold]` is the held-out inputs. For all the others, look up `np.delete`.
# 3. `polynomial` belongs inside the loop. Which inputs should it be given?

# %% [markdown]
# **Predict:** will degree 10 still win?

# %%
errors = [k_fold_error(x, y, degree, 0, folds) for degree in degrees]
plot_k_fold(degrees, errors, baseline)

# %% [markdown]
# No. Degree 2 wins, and degree 10 is now the worst but for the line. One lucky fold can no longer
# carry a wild curve. But the winning error is still the lowest of ten tries, so it is not the
# figure to report.
#
# The choice is made. Fit degree 2 to all 48 days, and open the test set, once.

# %%
design = polynomial(x, 2)
theta = fit(design(x), y, 0)
print(f"test error: {error(theta, design(data.test.x), data.test.y):.2f}")

# %% [markdown]
# We report 2.52. Twelve days make that a rough figure, but they had no say in the choice.
#
# ## When not to shuffle
#
# Shuffling assumes that new days will be like the old ones. Suppose instead that the dam's gate is
# wearing, and leaks a little more each day. We have a log of 200 days, and want to predict the next
# 60. We could split the log at random, or **by date**: train on the first 70%, and test on the
# rest. Either way, we then fit to all 200 days, and put that model to use.
#
# **Predict:** which split will give the lower test error? Which will be nearer the error in use?

# %%
plot_wearing_gate()

# %% [markdown]
# Each plot shows one fit's residuals, $h - y$, day by day. The shuffled split reports 5, and the
# future brings 16. Shuffled test days lie *among* the training days, so the model is never asked to
# look ahead. The split by date reports 11. Even that is too hopeful, but it sounds the alarm:
# nearly all its test residuals are below 0, just as the future's will be.
#
# The rule is that **held-out examples must be new in the way that real ones will be**. To predict
# the future, hold out the latest days. To predict for new dams, or new patients, hold out whole
# dams or whole patients.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# Two teams each choose a model on a set of 20 examples, and report its error on that same set. One
# tried 3 models, and the other tried 300. Whose report is likely to be nearer the truth?
#
# - [x] The team that tried 3.
#   > Both reports are optimistic, but the best of 3 owes less to luck than the best of 300.
# - [ ] The team that tried 300.
#   > They may have found a better model, but they also had 300 chances to be lucky.
# - [ ] Neither: their sets are the same size.
#   > Size is only half of it. Move "Degrees tried" in the first explorer.

# %% [markdown] tags=["question"]
# You compare 50 models by 10-fold cross-validation. Do you still need a test set?
#
# - [ ] No: every error was measured on held-out rows.
#   > That makes each of the 50 figures fair. Picking the lowest of them is what brings optimism.
# - [x] Yes: the folds chose the winner.
#   > Together they are one large validation set. That lessens the optimism, but does not end it.
# - [ ] Yes: to choose between the best few.
#   > Then the test set would be choosing too, and nothing would be left to measure the winner.

# %% [markdown] tags=["question"]
# You have 30 readings from each of 40 dams, and want a model for dams that you have never visited.
# How do you split the 1,200 rows?
#
# - [ ] Shuffle the rows, and cut.
#   > Almost every dam would be in every set, so a model could score well by learning their quirks.
# - [ ] Hold out the latest readings from each dam.
#   > That tests new days at dams that the model knows. You need it to work at new dams.
# - [x] Hold out whole dams.
#   > Then the held-out dams are strangers to the model, as the real ones will be.

# %% [markdown]
# ## Summary
#
# - A set that chooses the winner flatters it: more so with many candidates and few examples.
# - So fit on the training set, choose on the validation set, and use the test set once.
# - When examples are few, k-fold cross-validation lets each one take a turn at judging.
# - Shuffle before you split, unless the examples are ordered in time or come in groups.
#
# **Next:** [8. Classifiers](08_classifiers.ipynb) takes the same method to yes-or-no questions.
