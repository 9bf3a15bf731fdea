"""What the tables in `cases/` are made of."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from string import ascii_lowercase

import jmespath

# Stands for a new word wherever it is used.
WORD = "{word}"


@dataclass
class Thing:
    """Something that a system holds. Each step is a function of the `Scene`."""

    read: Callable
    make: Sequence[Callable] = ()
    # Each of these is tried between a proposal and its approval.
    colleague: Sequence[Callable] = ()
    # The fields that the server keeps by itself, such as the time of the last change.
    maintained: str = ""
    # False if the server decides the order of its lists, which then means nothing.
    ordered: bool = True


@dataclass
class Case:
    """One call. For an API, `arguments` is the body, and the scene gives the path's parameters."""

    tool: str
    kind: str
    thing: Thing
    arguments: object = None
    # Tells apart several cases of one tool.
    about: str = ""

    @property
    def name(self):
        return f"{self.tool} {self.about}".strip().replace(" ", "-")


@dataclass
class Scene:
    """One test's way to the system without Greenroom, and the values that fill its templates."""

    direct: object
    random: Random
    values: dict = field(default_factory=dict)

    def __getitem__(self, name):
        """A name that has no value yet gets a word, which it keeps."""
        word = "".join(self.random.choices(ascii_lowercase, k=10))
        return word if name == "word" else self.values.setdefault(name, word)

    def fill(self, template):
        match template:
            case dict():
                return {key: self.fill(each) for key, each in template.items()}
            case list():
                return [self.fill(each) for each in template]
            case str() if template[:1] + template[-1:] == "{}" and template[1:-1].isidentifier():
                return self[template[1:-1]]
            case str():
                return template.format_map(self)
        return template(self) if callable(template) else template


def in_base64(template):
    return lambda scene: base64.b64encode(scene.fill(template).encode()).decode()


def as_text(read, name):
    """The same read, with the base64 of one field decoded."""

    def decoded(scene):
        record = read(scene)
        return record and record | {name: base64.b64decode(record[name]).decode()}

    return decoded


def let(**templates):
    return lambda scene: scene.values.update(scene.fill(templates))


def get(path):
    def read(scene):
        reply = scene.direct.get(scene.fill(path))
        if reply.status_code == 404:
            return None
        return reply.raise_for_status().json() if reply.content else {"exists": True}

    return read


def send(method, path, body=None, /, *, files=None, **kept):
    """A request to an API. Each keyword names a value to keep, by its JMESPath in the reply."""

    def step(scene):
        reply = scene.direct.request(method, scene.fill(path), json=scene.fill(body), files=files)
        assert reply.is_success, f"{method} {reply.url}: {reply.text}"
        scene.values |= {name: jmespath.search(at, reply.json()) for name, at in kept.items()}

    return step
