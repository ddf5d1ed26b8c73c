# %% [markdown]
# # 11. What to try next
#
# **Six clients have models that predict badly, and you have one year. Can you cure them all?**
# Welcome to the clinic. Guess, and the year will run out. Diagnose first, and it is enough.
#
# In about **40 minutes** you will learn to:
#
# - turn three numbers into a diagnosis, and a diagnosis into a short list of remedies;
# - choose among those remedies when each one costs time;
# - spot four situations in which this recipe misleads.

# %% setup="setup"
from helpers import answer, check
from helpers.clinic.chart import method_chart
from helpers.clinic.year import Clinic
from helpers.explorers.clinic import examine, look_for_clues, practice, traps

# %% [markdown]
# ## Three numbers, two steps
#
# Picture the errors as a staircase, with the baseline as the floor:
#
# $$\text{baseline} \;\xrightarrow{\;\text{bias}\;}\; \text{training error}
# \;\xrightarrow{\;\text{variance}\;}\; \text{validation error}$$
#
# The first step is what the model cannot learn, even from examples that it has seen. The second is
# what it loses on new ones. Either step can be large, or both, or neither.
#
# The steps are *signs* of the two faults, and not the exact amounts that lesson 9 measured. There,
# the gap came to about twice the variance.
#
# ## Exercise: the diagnosis
#
# We will call a step large when it **more than doubles** the error. That is a rule of thumb, so
# near the line, trust the learning curve more. Exactly double can count either way.
#
# - The model has high bias if its training error is more than twice the baseline.
# - It has high variance if its validation error is more than twice the training error, *and* more
#   than twice the baseline. A step that is still near the floor does no harm.
#
# Write `diagnosis`. It returns a **verdict**: one of the four strings in its docstring.


# %% exercise="diagnosis"
def diagnosis(training, validation, baseline):
    """Return "high bias", "high variance", "both" or "good fit". Each argument is one number."""
    ### BEGIN SOLUTION
    bias = training > 2 * baseline
    variance = validation > 2 * training and validation > 2 * baseline
    if bias and variance:
        return "both"
    if bias:
        return "high bias"
    if variance:
        return "high variance"
    return "good fit"
    ### END SOLUTION


# %% check="diagnosis" points=3
check("diagnosis", diagnosis)

# %% [markdown] tags=["hints"]
# 1. Ask two separate questions, one for each step, and keep each answer in a variable.
# 2. A function ends at the first `return` that it reaches. Which verdict must you test for before
#    the two that it contains?

# %% [markdown]
# ## Six remedies
#
# A **remedy** is a change that might lower the validation error. The clinic offers six. Each one
# really runs: the data or the model is changed, θ is fitted again, and the errors are measured.
#
# | Remedy | What happens | Weeks |
# |:--|:--|--:|
# | smaller λ | λ is divided by 1,000 | 1 |
# | larger λ | λ is multiplied by 1,000 | 1 |
# | fewer features | only the fifth of the features with the largest weights is kept | 2 |
# | polynomial terms | the square of each feature is added | 3 |
# | more features | three new things are measured for every example | 8 |
# | more examples | the training set grows from 60 examples to 600 | 26 |
#
# A **case** is one client's linear model, with its data. All of them are simulated. A case is
# **cured** when its validation error reaches the **goal**: no more than twice its baseline.
#
# Start with three practice cases, where the weeks are free. The plots divide each error by the
# baseline, so 1 is as well as a model can do on new examples. An error too small for the scale
# sits on its bottom edge.
#
# **Predict:** the orchard's owner is about to spend six months on more examples. Read the three
# numbers below. What will the validation error be afterwards?

# %%
practice()

# %% [markdown]
# - Give the orchard more examples. Then find a remedy that cures it.
# - Diagnose the café, and try all six remedies. Which ones cure it? Which ones do harm?
# - Diagnose the harbour. Can any one remedy cure it?
#
# Six months buys the orchard almost nothing: 1.88 becomes 1.82. It has high bias, and three weeks
# of polynomial terms cure it. The same terms are a disaster for the café, which has high variance.
# More examples cure the café, but so do fewer features, 24 weeks sooner.
#
# The harbour has both faults. It needs a remedy for each, one after the other.
#
# ## Exercise: the remedies
#
# Three of the six remedies treat high bias, and the other three treat high variance. Write
# `remedies`, which returns the ones that are worth trying after each verdict. Spell them as in the
# table, in any order. You can type `lambda` for λ.


# %% exercise="remedies"
def remedies(verdict):
    """Return a list of strings: all the remedies that treat the faults in this verdict, if any."""
    ### BEGIN SOLUTION
    worth_trying = []
    if verdict in ("high bias", "both"):
        worth_trying += ["smaller λ", "polynomial terms", "more features"]
    if verdict in ("high variance", "both"):
        worth_trying += ["larger λ", "fewer features", "more examples"]
    return worth_trying
    ### END SOLUTION


# %% check="remedies" points=2
check("remedies", remedies)

# %% [markdown] tags=["hints"]
# 1. Ask of each remedy: does it make the training examples easier to fit, or harder? A model with
#    high bias already finds them too hard.
# 2. There are four verdicts. One needs all the help that it can get, and one needs none. An empty
#    list is written `[]`.

# %% [markdown]
# ## The clinic opens
#
# Type your full name between the quotes, and run the cell. Your six cases are drawn from it, so
# your neighbour's answers will not fit them. Grading draws them from the same name, so do not
# change it later.

# %% tags=["name"]
my_name = ""

clinic = Clinic(my_name)
clinic

# %% [markdown]
# Examine each case before you spend anything. Looking is free.
#
# Every case has about 50 features, so the count tells you nothing. Features that only repeat one
# another add little flexibility, and a model with 50 of them can still have high bias.

# %%
examine(clinic)

# %% [markdown]
# ## Exercise: diagnose your cases
#
# Write `my_diagnoses`. There is nothing to compute: return `my_name`, and a dictionary that gives
# your verdict on each case, from A to F. For two cases called X and Y, that would be:
#
# ```python
# return my_name, {"X": "good fit", "Y": "both"}
# ```
#
# In the clinic, a check looks only at the form of your answer. Grading decides whether it is right.


# %% exercise="my_diagnoses"
def my_diagnoses():
    """Return (my_name, a dictionary from each of "A" to "F" to its verdict)."""
    ### BEGIN SOLUTION
    # Each student's answers differ. The clinic's solutions are those for one example name.
    return "Ada Lovelace", {
        "A": "high bias",
        "B": "high bias",
        "C": "high bias",
        "D": "high bias",
        "E": "high variance",
        "F": "high variance",
    }
    ### END SOLUTION


# %% check="my_diagnoses" points=2
check("my_diagnoses", my_diagnoses)

# %% [markdown] tags=["hints"]
# 1. The explorer's sentence gives the three numbers that your `diagnosis` needs.
# 2. Compare with the right-hand end of the learning curve. Is the training error far above the
#    dotted line? Is there a wide gap?

# %% [markdown]
# ## Spend your year
#
# A diagnosis cuts six remedies down to three. To choose among those, look for clues:
#
# | Fault | If you see | Then perhaps |
# |:--|:--|:--|
# | high bias | residuals that lie along a slope | something is holding all the weights down |
# | | residuals that lie along a bend | the truth curves, and the model cannot |
# | | residuals in a shapeless cloud | the target depends on something that nobody measured |
# | high variance | validation error that climbs as examples are added | nothing curbs the weights |
# | | a few large weights, and many tiny ones | most of the features are clutter |
# | | neither of those | every feature matters, and 60 examples cannot pin them all down |
#
# That climb is an exception to lessons 4 and 9, where more examples helped. With next to no penalty
# and about as many examples as features, a model can only just pass through every point, and needs
# wild weights to do it. So the error peaks there, and falls again with more examples.
#
# The explorer now has two more panels: each residual against its prediction, and the size of each
# weight.

# %%
look_for_clues(clinic)

# %% [markdown]
# You have **52 weeks** for all six cases. For each, find the **quickest remedy that cures it**.
# Every trial starts from the case as it arrived, so remedies do not add up. Several cases may
# need the same remedy, and some remedies may suit none.
#
# Add one line to the cell below for each trial, and run it again. Keep the earlier lines: they are
# your record, and the same trial is never charged twice.
#
# **Predict** each result before you pay for it.

# %%
# Your trials go here, each on a line like this one, without the #:
# clinic.treat("A", "smaller lambda")

clinic.report()

# %% [markdown]
# ## Exercise: prescribe
#
# Now hand in the quickest cure for each case. Grading runs all six remedies on your cases, and sees
# which it is. The weeks that you spent cost no points. If they ran out, go by the clues.
#
# The cases are marked in pairs, so that one slip does not lose everything. The form is as before:
#
# ```python
# return my_name, {"X": "more features", "Y": "larger lambda"}
# ```


# %% exercise="cure_a_and_b"
def cure_a_and_b():
    """Return (my_name, a dictionary from "A" and "B" to the quickest cure for each)."""
    ### BEGIN SOLUTION
    return "Ada Lovelace", {"A": "more features", "B": "smaller λ"}
    ### END SOLUTION


# %% check="cure_a_and_b" points=2
check("cure_a_and_b", cure_a_and_b)

# %% [markdown] tags=["hints"]
# 1. Give the case's verdict to your `remedies`. Spend nothing on a remedy that is not on that list.
# 2. When the clues leave you unsure, try the quickest remedy on the list first.


# %% exercise="cure_c_and_d"
def cure_c_and_d():
    """Return (my_name, a dictionary from "C" and "D" to the quickest cure for each)."""
    ### BEGIN SOLUTION
    return "Ada Lovelace", {"C": "polynomial terms", "D": "smaller λ"}
    ### END SOLUTION


# %% check="cure_c_and_d" points=2
check("cure_c_and_d", cure_c_and_d)

# %% [markdown] tags=["hints"]
# 1. "Better" is not "cured". The validation error must reach the goal.
# 2. A case can have several cures. If a slow one worked, have you ruled out the quicker ones?


# %% exercise="cure_e_and_f"
def cure_e_and_f():
    """Return (my_name, a dictionary from "E" and "F" to the quickest cure for each)."""
    ### BEGIN SOLUTION
    return "Ada Lovelace", {"E": "fewer features", "F": "more examples"}
    ### END SOLUTION


# %% check="cure_e_and_f" points=2
check("cure_e_and_f", cure_e_and_f)

# %% [markdown] tags=["hints"]
# 1. Every case has a cure. If two of its three remedies have failed, you need not pay for the
#    third.
# 2. Read the case's λ. Could a smaller λ matter, if λ is tiny already?

# %% [markdown]
# How did your year go? Trying the remedies blindly, quickest first, would have overrun it by more
# than four weeks. Doing the same after a diagnosis fits, and the clues save more weeks still.
#
# ## In your own words
#
# Choose one of your cases that has high bias. Its client wants to collect more examples. In three
# or four sentences, tell them what is wrong, what to do instead, and how you know. Double-click the
# next cell to write in it. An instructor marks this one.

# %% [markdown] written="letter_to_a_client" points=3
# Your model's training error is about ten times the baseline, and its validation error is only a
# little higher. So it has high bias: it cannot fit even the examples that you have, and 26 weeks of
# collecting more would not cure it. Its residuals lie along a bend, so I added polynomial terms.
# That took three weeks, and brought the validation error to less than twice the baseline.
#
# **Rubric.** Each student's figures differ; their explorer and trials show them. 1 point: supports
# high bias with the case's training error, validation error and baseline. 1 point: says why more
# examples would not cure it. 1 point: proposes a remedy for bias, with a clue or a measured result.

# %% [markdown]
# ## When the recipe misleads
#
# The recipe is: read three numbers, and apply a remedy for the verdict. It is only as good as those
# numbers. Here are four stories from the dam, each really run, in three steps: the symptom, what
# happens if we follow the recipe, and the truth.
#
# **Predict:** stop after the second step of each story. What has really gone wrong?

# %%
traps()

# %% [markdown]
# Open each explanation when you have made your guess, and seen the third step.
#
# <details><summary>Story 1</summary>
#
# The errors look like high bias, yet more flexibility does not help. The **noise floor** is the
# error that noise alone causes, and the new meter's is far above what its brochure says. The model
# was fine, and the baseline was wrong.
#
# </details>
# <details><summary>Story 2</summary>
#
# The validation error is far *below* the baseline, which should make you suspicious. This is a
# **leak**: the answer has got into the features. The bill is worked out from the very flow that we
# want to predict. Ask of each feature whether you will have it in time.
#
# </details>
# <details><summary>Story 3</summary>
#
# The gap looks like high variance, yet ten times the examples do not close it. This is **shifted
# data**: the two sets come from different conditions. The model does well on new summer days, so it
# has not overfitted. It needs winter readings, and then a curve that can follow them.
#
# </details>
# <details><summary>Story 4</summary>
#
# This looks like high bias too, but **the optimiser stopped early**. The same model reaches the
# baseline when descent is allowed to go on. Before you blame a model, check that its cost has
# stopped falling.
#
# </details>
#
# ## Check your understanding

# %% [markdown] tags=["question"]
# The baseline is 5. A model has training error 30 and validation error 33. Which of these is worth
# trying?
#
# - [ ] More examples.
#   > They narrow the gap, and the gap is only 3. The climb from 5 to 30 would remain.
# - [ ] A larger λ.
#   > That makes the training examples harder to fit, and the model cannot fit them as it is.
# - [x] More features.
#   > The large step is the first one, so the fault is bias. New features give it more to go on.

# %% [markdown] tags=["question"]
# Expert doctors misread 8% of some scans. Your first model misreads 0.1% of the validation set.
# What should you do next?
#
# - [ ] Test it, and announce the result.
#   > If the answer has leaked into the features, it has leaked in the test set too.
# - [x] Look for a leak in the features.
#   > A result far below the baseline is more often a fault than a triumph. Find out what it uses.
# - [ ] Raise λ, to curb the overfitting.
#   > Overfitting lowers the training error. It does not lower the validation error.

# %% [markdown] tags=["question"]
# A model trained on studio photos has a low training error, and a high validation error on phone
# photos. How can you tell high variance from shifted data?
#
# - [x] Measure its error on unseen studio photos.
#   > If that is high too, the fault is variance. If it is low, the fault is the change of camera.
# - [ ] Compare the size of the gap with the baseline.
#   > Either cause can open a gap of any size.
# - [ ] Train it on ten times as many studio photos.
#   > That would tell you, after months. Holding a few out tells you today.

# %% [markdown]
# ## Summary
#
# - Diagnose before you spend. Baseline to training error is bias; on to validation is variance.
# - Try the quickest remedy for that fault first, and measure what it bought.
# - The recipe misleads when the baseline is below the noise floor, when the answer leaks into the
#   features, when the data has shifted, or when the optimiser stops early.
#
# Here is the whole method on one page. To keep a copy, run `method_chart("method.pdf")`.

# %%
method_chart()

# %% [markdown]
# **Next:** [12. Your own data](12_your_own_data.ipynb) takes the method to a real river.
