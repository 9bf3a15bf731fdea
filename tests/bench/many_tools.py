"""A pack of 1,500 tools that do nothing, named as an API's are."""

from greenroom import Input, Model, Pack, Plan

THINGS, VERBS = 300, ("create", "edit", "delete", "move", "close")

pack = Pack()


class Call(Input):
    cents: int
    path: str


class Done(Model):
    ok: bool = True


for thing in range(THINGS):
    for verb in VERBS:

        def run(state, call):
            """Do nothing."""
            return Plan(result=Done(), summary="Nothing")

        run.__name__ = f"api_{verb}_thing{thing}"
        pack.write(Call, Done, "api")(run)
