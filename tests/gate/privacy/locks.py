"""A pack whose argument is secret only because its model says so."""

from pydantic import SecretStr

from greenroom import Change, Input, Model, Pack, Plan, Record

pack = Pack()


class Lock(Record):
    partition = "locks"

    code: str


class NewCode(Input):
    code: SecretStr


class Done(Model):
    ok: bool = True


@pack.write(NewCode, Done, "locks", preload=lambda _: [Lock.key()])
def set_code(state, call):
    """Change the door's code."""
    old, new = state.get(Lock.key()), call.code.get_secret_value()
    change = Change("Door", old and old.code, new)
    return Plan(result=Done(), summary=f"Set it to {new}", changes=[change], save=[Lock(code=new)])
