"""The tools that the conformance suite asks for by name, as an ordinary pack."""

from greenroom import Input, Model, Pack, Plan, Refusal

pack = Pack()


class Nothing(Input):
    pass


class Named(Input):
    name: str


class Work(Input):
    seconds: float = 1
    label: str = ""


class Said(Model):
    text: str


@pack.read(Nothing, Said)
def test_simple_text(state, call):
    """Say something."""
    return Said(text="Something.")


@pack.read(Nothing, Said)
def test_error_handling(state, call):
    """Refuse."""
    raise Refusal("conflict", "This tool always refuses.")


@pack.read(Named, Said)
def greet(state, call):
    """Greet someone."""
    return Said(text=f"Hello, {call.name}!")


@pack.write(Work, Said, "probing", consequential=True)
def slow_compute(state, call):
    """Wait for the reviewer, who approves after `seconds`."""
    return Plan(result=Said(text=call.label), summary="Compute")


@pack.write(Work, Said, "probing", consequential=True)
def failing_job(state, call):
    """Wait for the reviewer, who rejects."""
    return Plan(result=Said(text=call.label), summary="Fail")
