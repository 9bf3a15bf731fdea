"""What is unclear about a sheet, and what a person has answered."""

from dataclasses import dataclass, field

from greenroom import Model


class Question(Model):
    """Setting `key` to one of `answers`, in the `rows` or `columns` of `Choices`, settles it."""

    text: str
    choice: str
    key: str
    answers: list[str]
    answer: str | None


@dataclass
class Questions:
    answers: dict[str, str]
    # Empty for the sheet that is imported. Any other is named as in a formula: Old!3-7.
    prefix: str
    asked: list[Question] = field(default_factory=list)

    def ask(self, rows: list[int], text: str, *answers: str, column: str = "") -> str | None:
        """Returns the answer, if there is one yet."""
        span = f"{rows[0]}-{rows[-1]}" if rows[1:] else str(rows[0])
        choice, key = ("columns", column) if column else ("rows", self.prefix + span)
        valid, given = [*answers, "ignore"], self.answers.get(key)
        answer = given if given in valid else None
        if rows[-1] - rows[0] >= len(rows):
            span = ", ".join(map(str, rows[:10])) + (" and more" if rows[10:] else "")
        sheet = f" of {self.prefix[:-1]!r}" if self.prefix else ""
        text = f"{'Rows' if rows[1:] else 'Row'} {span}{sheet}: {text}"
        self.asked.append(Question(text=text, choice=choice, key=key, answers=valid, answer=answer))
        return answer
