# %% [markdown]
# # The Bias–Variance Workbook
#
# **Your model predicts badly. What should you try next?** More data? More features? A different
# penalty? The wrong guess can cost months. These lessons teach you to find out first.
#
# You need basic Python and a little calculus. Take the lessons in order.
#
# | Lesson | The question | Minutes |
# |:--|:--|--:|
# | [1. Look at the data](01_visualize_data.ipynb) | How much water will flow out of a dam? | 30 |
# | [2. The cost](02_cost.ipynb) | What makes one line better than another? | 25 |
# | [3. The gradient](03_gradient.ipynb) | How do you find the best one? | 40 |
# | [4. Learning curves](04_learning_curves.ipynb) | Would more data help? | 35 |
# | [5. Polynomial features](05_polynomial_features.ipynb) | Can a model be too flexible? | 40 |
# | [6. Choosing λ](06_lambda_selection.ipynb) | How strong should the penalty be? | 40 |
