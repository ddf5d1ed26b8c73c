"""Put a training and a validation error into words."""

from helpers.view.description import number

# An error counts as high at this many times the baseline.
HIGH = 2.0


def reading(training: float, validation: float, baseline: float) -> str:
    """The diagnosis. Bias is the climb from baseline to training; variance, on to validation."""
    if max(training, validation) <= HIGH * baseline:
        return "a good fit"
    bias, variance = training - baseline, validation - max(training, baseline)
    if min(bias, variance) > max(baseline, max(bias, variance) / 2):
        return "high bias and high variance"
    return "high bias" if bias > variance else "high variance"


def sentence(training: float, validation: float, baseline: float) -> str:
    """Such as "Training error 0.03, validation error 54: high variance"."""
    errors = f"Training error {number(training)}, validation error {number(validation)}"
    return f"{errors}: {reading(training, validation, baseline)}."
