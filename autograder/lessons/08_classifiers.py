# %% [markdown]
# # 8. Classifiers
#
# **A model tells harmless tumours from dangerous ones, and is right two times in three. Is it any
# good?** Its answer is a yes or a no, so we need new ways to measure error. The rest of our method
# carries over unchanged.
#
# In about **40 minutes** you will learn to:
#
# - measure a classifier by its *log loss* and its *0/1 error*, and say when they disagree;
# - compare it with the *majority class*;
# - see bias and variance in a *decision boundary*, and choose λ on real data.

# %% setup="setup"
import numpy as np

from helpers import answer, check
from helpers.classification import fit_logistic, load_tumours, logistic_errors, probability
from helpers.explorers.boundary import decision_boundary, plot_both_errors

print("Loading the tumours…")
(X, y), (X_val, y_val), (X_test, y_test) = load_tumours()
print(f"{len(y)} for training, {len(y_val)} for validation and {len(y_test)} for testing.")

# %% [markdown]
# ## From a number to a yes or no
#
# These examples are real: 569 breast tumours, studied at the University of Wisconsin. Each has 30
# features, measured from a picture of its cells. They are already split, and scaled by the training
# set's $\mu$ and $\sigma$.
#
# The target is a **class**: $y = 1$ for malignant, and $y = 0$ for benign. A model that predicts a
# class is a **classifier**. Ours is **logistic regression**. It takes the weighted sum that we
# know, $X\theta$, and squeezes it to lie between 0 and 1:
#
# $$h = \frac{1}{1 + e^{-X\theta}}$$
#
# Read $h$ as the model's *probability* that $y$ is 1. A large positive sum gives nearly 1, a large
# negative one gives nearly 0, and a sum of 0 gives 0.5.
#
# `fit_logistic(X, y, lam)` returns θ, and `probability(theta, X)` returns $h$. Here are the first
# eight validation tumours, for a trial λ of 10.

# %%
h = probability(fit_logistic(X, y, 10), X_val)
print("h:", h[:8].round(2))
print("y:", y_val[:8])

# %% [markdown]
# ## Exercise: count the mistakes
#
# To get a yes or no, **predict 1 when $h \ge 0.5$**, and 0 otherwise. The **0/1 error**, or
# **misclassification error**, is the share of examples whose predicted class is wrong. Each example
# scores 0 or 1, hence the name. Write `misclassification_error`.


# %% exercise="misclassification_error"
def misclassification_error(h, y):
    """Return the share of wrong predictions, from 0 to 1. h and y have shape (m,)."""
    ### BEGIN SOLUTION
    predicted = h >= 0.5
    return np.mean(predicted != y)
    ### END SOLUTION


# %% check="misclassification_error" points=2
check("misclassification_error", misclassification_error)

# %% [markdown] tags=["hints"]
# 1. There are two steps: turn each probability into a class, then compare the classes with `y`.
# 2. A comparison on an array gives `True` or `False` for each entry. In arithmetic, those count as
#    1 and 0.

# %% [markdown]
# ## Exercise: a score to beat
#
# As ever, an error means nothing alone. The laziest classifier ignores the features, and always
# predicts the **majority class**: whichever is commoner in the training set. Its error is the
# **majority-class baseline**.
#
# The dam's baseline was the best that a model could hope for. This one marks the other end: it is
# what you get for learning nothing, so it cannot tell you whether an error is high bias. Write
# `majority_error`. You may assume that there is no tie.


# %% exercise="majority_error"
def majority_error(y, y_other):
    """Return the 0/1 error, on y_other, of always predicting the commoner class in y."""
    ### BEGIN SOLUTION
    commoner = 1 if np.mean(y) > 0.5 else 0
    return np.mean(y_other != commoner)
    ### END SOLUTION


# %% check="majority_error" points=1
check("majority_error", majority_error)

# %% [markdown] tags=["hints"]
# 1. `y` decides what to predict. `y_other` decides how often that is wrong.
# 2. What does the mean of an array of 0s and 1s tell you?

# %% [markdown]
# **Predict:** will a classifier that never looks at the tumour be wrong half the time?

# %%
majority = majority_error(y, y_val)
print("majority class:     ", np.round(majority, 3))
print("logistic regression:", np.round(misclassification_error(h, y_val), 3))

# %% [markdown]
# Only 34% of the time. So "right two times in three" is what you get by calling every tumour
# benign, and missing every cancer. Logistic regression gets under 3% wrong.
#
# ## Exercise: charge for confidence
#
# To the 0/1 error, $h = 0.51$ and $h = 0.99$ are the same answer. To a doctor they are not. The
# **log loss**, or **logistic error**, charges each example $-\log$ of the probability that the
# model gave to its *true* class. That probability is $h$ when $y = 1$, and $1 - h$ when $y = 0$:
#
# $$E = -\frac{1}{m} \sum_{i=1}^{m} \big[\, y_i \log h_i + (1 - y_i) \log(1 - h_i) \,\big]$$
#
# For each example, one of the two terms is multiplied by 0. The log is the natural one, and there
# is no ½.
#
# | Probability given to the true class | 0.99 | 0.9 | 0.5 | 0.1 | 0.01 | 0.000001 |
# |:--|--:|--:|--:|--:|--:|--:|
# | Charge | 0.01 | 0.11 | 0.69 | 2.3 | 4.6 | 13.8 |
#
# `fit_logistic` minimises this error plus lesson 2's penalty, $\frac{\lambda}{2m} \sum_{j=1}^{n}
# \theta_j^2$. It could not use the 0/1 error, which moves in jumps and has no slope to follow.
#
# Write `log_loss`. There is one trap. A computer rounds a very confident $h$ to exactly 0 or 1, and
# $\log 0$ is $-\infty$. Your result must stay finite, so first **clip** $h$: move any value that is
# within a tiny margin of 0 or 1, such as `1e-12`, out to that margin. Leave the
# caller's `h` as you found it.


# %% exercise="log_loss"
def log_loss(h, y):
    """Return the mean log loss: one finite number, even if h holds 0 or 1. Shapes are (m,)."""
    ### BEGIN SOLUTION
    h = np.clip(h, 1e-12, 1 - 1e-12)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    ### END SOLUTION


# %% check="log_loss" points=3
check("log_loss", log_loss)

# %% [markdown] tags=["hints"]
# 1. Get the formula right first: the check will tell you when only the trap is left. `np.log` is
#    the natural log.
# 2. Look up `np.clip`. Both ends need a margin, because the formula takes two logs.

# %% [markdown]
# Two models judge ten malignant tumours. The timid one says 0.6 for eight, and 0.4 for the other
# two. The bold one says 0.99 for nine, and 0.000001 for the last.
#
# **Predict:** which model does each error prefer?

# %%
malignant = np.ones(10)
models = {"timid": np.array([0.6] * 8 + [0.4] * 2), "bold": np.array([0.99] * 9 + [0.000001])}
for name, said in models.items():
    share, loss = misclassification_error(said, malignant), log_loss(said, malignant)
    print(f"{name:5}  0/1 error:", np.round(share, 2), "  log loss:", np.round(loss, 2))

# %% [markdown]
# They disagree. The bold model makes half as many mistakes, and has more than twice the log loss.
# It told one patient that her cancer was a million-to-one chance. The 0/1 error asks *how often* a
# model is wrong. The log loss asks whether its probabilities can be believed.
#
# ## See the boundary
#
# We cannot draw 30 features, so this explorer uses two: the size of the cells' nuclei, and how
# mottled they look. It is fitted to only 100 training tumours. The shading is $h$. The line where
# $h = 0.5$ is the **decision boundary**: the predicted class changes there.
#
# With features $a$ and $b$ alone, the boundary is straight. Degree 2 adds $a^2$, $ab$ and $b^2$,
# which let it bend, and so on upwards.
#
# **Predict:** at degree 6 with almost no penalty, which of the two validation errors will suffer
# more?

# %%
decision_boundary()

# %% [markdown]
# - Leave λ at its smallest, and raise the degree to 6. Watch the boundary, and the shading near it.
# - Stay at degree 6, and raise λ to 0.1. What happens to the islands?
# - Go on to λ = 1000. Compare the share that is wrong with the majority class's 34%.
#
# At degree 6 with the smallest λ, the boundary twists between the tumours and breaks into islands.
# The shading jumps from one certainty to the other, even where there are no examples. That is high
# variance. The validation 0/1 error only creeps from 11% to 13%, but the log loss is ten times the
# straight boundary's.
#
# At λ = 0.1 the boundary is one calm curve. At λ = 1000 nearly every tumour is called benign, and
# the model is little better than the majority class, even on its training set. That is high bias.
#
# ## All 30 features
#
# Back to the whole training set, with all its features and no powers. Our grid leaves out λ = 0. If
# a boundary can separate the training classes perfectly, then larger weights always lower the log
# loss, and with no penalty they would grow for ever.
#
# **Predict:** will the two validation curves be lowest at the same λ?

# %%
lams = np.array([0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000])
plot_both_errors([(X, y), (X_val, y_val)], lams, majority)

# %% [markdown]
# No. The log loss has the dip that you know from lesson 6, with its bottom at λ = 1. The 0/1 error
# is almost level: from λ = 0.001 to 10, it is always 2 or 3 tumours out of 114, and three values
# tie for the lowest. It cannot see that the smallest λ makes the model wildly overconfident.
#
# A difference of one tumour is mostly luck. So we *choose* by the log loss, which hears from every
# example. We also *report* the 0/1 error, which anyone can understand.
#
# ## Exercise: choose, then test
#
# From here on, `logistic_errors(theta, X, y)` does the job of your two error functions. It returns
# θ's log loss and its 0/1 error on those examples, in that order. Write `choose_classifier`:
#
# 1. Choose the λ in `lams` with the lowest validation **log loss**.
# 2. Fit θ to the training set with that λ.
# 3. Return that λ, and θ's log loss and 0/1 error on the test set.


# %% exercise="choose_classifier"
def choose_classifier(X, y, X_val, y_val, X_test, y_test, lams):
    """Return (the chosen λ, its test log loss, its test 0/1 error): three numbers."""
    ### BEGIN SOLUTION
    thetas = [fit_logistic(X, y, lam) for lam in lams]
    best = np.argmin([logistic_errors(theta, X_val, y_val)[0] for theta in thetas])
    loss, share = logistic_errors(thetas[best], X_test, y_test)
    return lams[best], loss, share
    ### END SOLUTION


# %% check="choose_classifier" points=3
check("choose_classifier", choose_classifier)

# %% [markdown] tags=["hints"]
# 1. The plan is that of lesson 6's `choose_and_test`. Only the model and the errors are new.
# 2. `logistic_errors` gives two numbers. Only one of them has a say in the choice.
# 3. `X_test` and `y_test` should not appear until the choice is made.

# %% [markdown]
# **Predict:** how many of the 114 test tumours will the chosen model get wrong?

# %%
lam, loss, share = choose_classifier(X, y, X_val, y_val, X_test, y_test, lams)
print("chosen λ:", lam, "  test log loss:", np.round(loss, 3))
print("test 0/1 error:", np.round(share, 3))
print("majority class:", np.round(majority_error(y, y_test), 3))

# %% [markdown]
# Three, or 2.6%, where the majority class gets 41% wrong. Those are the figures to report.
#
# Both of our errors treat the two kinds of mistake alike. A clinic would not: a missed cancer is
# far worse than a false alarm. It would count them separately, and raise the alarm well below
# $h = 0.5$. That threshold is one more choice to make on the validation set.
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# One card payment in 200 is a fraud. A fraud detector has a validation 0/1 error of 1%. How good is
# that?
#
# - [ ] Excellent: it is right 99 times in every 100.
#   > Compared with what? Work out the error of always saying "no fraud".
# - [x] Worse than the majority class.
#   > Always saying "no fraud" is wrong 0.5% of the time. To see any merit, count the frauds caught.
# - [ ] It has high variance.
#   > That would show as a gap, and we have not been told the training error.

# %% [markdown] tags=["question"]
# You lower λ. The validation 0/1 error stays the same, but the validation log loss triples. What
# has happened?
#
# - [ ] The model makes three times as many mistakes.
#   > Then the 0/1 error would have tripled too.
# - [ ] The penalty has grown.
#   > Errors never include the penalty.
# - [x] The model has become too sure.
#   > Larger weights push h towards 0 and 1. The mistakes are no commoner, but each costs far more.

# %% [markdown] tags=["question"]
# A classifier's 0/1 error is 31% on the training set and 32% on the validation set. The majority
# class gets 34%, and an expert gets 4%. What should you try?
#
# - [x] A smaller λ, or more features.
#   > It is far behind the expert even on examples that it has seen. That is high bias.
# - [ ] A larger λ, or more examples.
#   > Those narrow the gap between the two errors, and the gap is only one point.
# - [ ] Nothing: it beats the majority class.
#   > That only shows that it has learnt a little. The expert shows how much there is to learn.

# %% [markdown]
# ## Summary
#
# - The **0/1 error** is the share of wrong classes. The **log loss** also charges for confidence.
# - An overfitted classifier is overconfident, so the log loss often shows high variance first.
# - Compare the 0/1 error with the majority class's before you are impressed.
# - The method is the same: fit on training, choose on validation, and test once.
#
# The data is Breast Cancer Wisconsin (Diagnostic), by W. Wolberg, O. Mangasarian, N. Street and
# W. Street, from the UCI Machine Learning Repository (CC BY 4.0), as shipped with scikit-learn.
#
# **Next:** [9. Bias and variance, measured](09_bias_and_variance.ipynb) puts a number on each.
