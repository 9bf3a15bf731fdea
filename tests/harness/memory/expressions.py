"""DynamoDB's condition and update expressions, compiled once into functions.

Each function takes an item, the request's attribute names and its values, all in their wire form.
Anything outside the part of the grammar that Greenroom uses raises `NotImplementedError`.
"""

import operator
import re
from functools import lru_cache

_TOKEN = re.compile(r"[#:]?\w+|<>|<=|>=|\S")
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Invalid(Exception):
    """DynamoDB would answer with a ValidationException."""


def plain(value):
    ((kind, content),) = value.items()
    return int(content) if kind == "N" else content


def _ordered(compare, left, right):
    return bool(left and right and left.keys() == right.keys()) and compare(
        plain(left), plain(right)
    )


def _number(value):
    if not value or "N" not in value:
        raise Invalid("An operand in the update expression is missing, or is not a number")
    return int(value["N"])


class _Parser:
    def __init__(self, text):
        self.text, self.tokens = text, _TOKEN.findall(text)[::-1]

    def take(self, token):
        found = self.tokens[-1:] == [token]
        if found:
            self.tokens.pop()
        return found

    def expect(self, found):
        if not found:
            raise NotImplementedError(f"The stand-in cannot read the expression {self.text!r}.")

    def name(self):
        token = self.tokens.pop()
        self.expect(token.lstrip("#").isidentifier())
        return (lambda names: names[token]) if token[0] == "#" else (lambda _: token)

    def arguments(self, count):
        found = []
        for mark in "(" + "," * (count - 1):
            self.expect(self.take(mark))
            found.append(self.operand())
        self.expect(self.take(")"))
        return found

    def operand(self):
        if self.take("if_not_exists"):
            stored, default = self.arguments(2)
            return lambda *on: stored(*on) or default(*on)
        if self.tokens[-1][0] == ":":
            token = self.tokens.pop()
            return lambda item, names, values: values[token]
        name = self.name()
        return lambda item, names, values: item.get(name(names))

    def either(self):
        left = self.both()
        if not self.take("OR"):
            return left
        right = self.either()
        return lambda *on: left(*on) or right(*on)

    def both(self):
        left = self.test()
        if not self.take("AND"):
            return left
        right = self.both()
        return lambda *on: left(*on) and right(*on)

    def test(self):
        if self.take("NOT"):
            inner = self.test()
            return lambda *on: not inner(*on)
        if self.take("("):
            inner = self.either()
            self.expect(self.take(")"))
            return inner
        for function, absent in ("attribute_exists", False), ("attribute_not_exists", True):
            if self.take(function):
                (stored,) = self.arguments(1)
                return lambda *on, stored=stored, absent=absent: (stored(*on) is None) == absent
        if self.take("begins_with"):
            text, start = self.arguments(2)
            return lambda *on: _ordered(str.startswith, text(*on), start(*on))
        left, sign, right = self.operand(), self.tokens.pop(), self.operand()
        if sign in ("=", "<>"):
            return lambda *on: (left(*on) == right(*on)) == (sign == "=")
        self.expect(compare := _ORDER.get(sign))
        return lambda *on: _ordered(compare, left(*on), right(*on))

    def assignment(self, name):
        self.expect(self.take("="))
        left = self.operand()
        if sign := self.take("+") - self.take("-"):
            right = self.operand()
            return lambda *on: {"N": str(_number(left(*on)) + sign * _number(right(*on)))}
        return left

    def addition(self, name):
        amount = self.operand()

        def add(item, names, values):
            before, more = item.get(name(names)), amount(item, names, values)
            if "SS" in more:
                return {"SS": sorted({*(before or more)["SS"], *more["SS"]})}
            return {"N": str(_number(before or {"N": "0"}) + _number(more))}

        return add

    def removal(self, name):
        return lambda *_: None

    def actions(self):
        clauses = {"SET": self.assignment, "ADD": self.addition, "REMOVE": self.removal}
        while self.tokens:
            self.expect(clause := clauses.pop(self.tokens.pop(), None))
            while True:
                name = self.name()
                yield name, clause(name)
                if not self.take(","):
                    break


@lru_cache(maxsize=1024)
def condition(text):
    parser = _Parser(text)
    holds = parser.either()
    parser.expect(not parser.tokens)
    return holds


@lru_cache(maxsize=1024)
def update(text):
    """The function returns the new item. Every action reads the old one."""
    actions = list(_Parser(text).actions())

    def apply(item, names, values):
        changes = {name(names): value(item, names, values) for name, value in actions}
        if len(changes) < len(actions):
            raise Invalid("Two document paths overlap with each other")
        return {name: value for name, value in (item | changes).items() if value}

    return apply
