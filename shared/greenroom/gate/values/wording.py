"""What is wrong with a value, for a person at a form. Agents get the validator's exact words."""

from pydantic_core import ErrorDetails

# By pydantic's name for the error. A field in braces is from the error's context.
_SENTENCES = {
    "missing": "fill this in",
    "string_too_short": "use {min_length} or more characters",
    "string_too_long": "use {max_length} or fewer characters",
    "too_short": "give {min_length} or more",
    "too_long": "give {max_length} or fewer",
    "greater_than": "it must be more than {gt}",
    "greater_than_equal": "it must be {ge} or more",
    "less_than": "it must be less than {lt}",
    "less_than_equal": "it must be {le} or less",
    "string_pattern_mismatch": "it has a character or a form that is not allowed here",
    "int_type": "it must be a whole number",
    "float_type": "it must be a number",
    "decimal_parsing": "it must be a number",
    "literal_error": "it must be {expected}",
    "enum": "it must be {expected}",
    "extra_forbidden": "there is no such setting",
    # These two are sentences that someone wrote for people.
    "value_error": "{error}",
    "assertion_error": "{error}",
}


def for_people(problem: ErrorDetails) -> str:
    context = problem.get("ctx", {})
    is_empty = problem["type"] == "string_too_short" and context["min_length"] == 1
    sentence = _SENTENCES.get("missing" if is_empty else problem["type"])
    return (sentence or "this is not the kind of value that it takes").format(**context).rstrip(".")
