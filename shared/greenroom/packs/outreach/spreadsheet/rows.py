"""One row as a person. A cell that cannot be read costs that cell, never the person."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from pydantic import ValidationError

from greenroom.packs.outreach.profile import (
    DO_NOT_CONTACT,
    NOTES_LENGTH,
    ListRow,
    Profile,
    addresses_in,
    fold,
    handle_in_url,
)
from greenroom.packs.outreach.spreadsheet import headers
from greenroom.packs.outreach.spreadsheet.cells import WORD, first_part, is_x, opts_out, read_handle
from greenroom.packs.outreach.spreadsheet.counts import groups_with_dots, read_count, unit_in
from greenroom.packs.outreach.spreadsheet.layout import Body, Header, Questions, letter
from greenroom.packs.outreach.spreadsheet.tables import unescape
from greenroom.packs.outreach.wishes import hints_at_refusal, may_be_wish, mentions_opt_out

_BLANKS = {"-", "–", "—", "n/a", "#n/a", "na", "none", "null", "없음"}
# What people say of themselves, where a "no" or an "only" is seldom about contact.
_OWN_WORDS = ("name", "first_name", "last_name", "category", "bio")
_WITH_REMARK = re.compile(r"(@[\w.]*\w(?= )|@?[a-z\d._]+(?= ?[(\[,:]| [-–—] ))(.+)", re.DOTALL)
_HANGUL = re.compile("[가-힣]+")


@dataclass
class Reading:
    """A row gives a profile, or the cause for which it is left out."""

    row: int
    profile: ListRow | None = None
    cause: str = ""
    warnings: list[str] = field(default_factory=list)
    opted_out: bool = False
    notes: str = ""
    # If they opted out or are left out: every address of theirs in the row.
    addresses: list[str] = field(default_factory=list)


class RowReader:
    def __init__(self, header: Header, body: Body, questions: Questions) -> None:
        self.header, self.body, titles = header, body, dict(enumerate(header.titles))
        self.units = {at: unit_in(titles[at]) for at in header.columns("followers")}
        counts = (cells[at] for cells in body.values() for at in self.units)
        self.dots_group = header.table.decimal_comma or any(map(groups_with_dots, counts))
        self.others = {at for at, title in titles.items() if headers.is_for_others(title)}
        self.handles, self.exported = header.columns("handle"), header.columns("needs_check")
        self.surely_instagram = any(headers.says_instagram(titles[at]) for at in self.handles)
        # For each column that may be about contact, whether each of its rows opts out.
        self.verdicts = {
            at: self._verdicts(at, questions)
            for at, title in titles.items()
            if header.fields.get(at) in ("opt_out", "opt_in")
            or (at not in header.fields and hints_at_refusal(title))
        }

    def _verdicts(self, at: int, questions: Questions) -> dict[int, bool | None]:
        name, title = self.header.fields.get(at), self.header.title(at)
        cells = {row: each[at] for row, each in self.body.items() if each[at]}
        cells = {row: text for row, text in cells.items() if fold(text) not in _BLANKS}
        values = set(map(first_part, cells.values()))
        verdicts = {value: opts_out(value, values, by_yes=name != "opt_in") for value in values}
        found = {row: verdicts[first_part(text)] for row, text in cells.items()}
        if name is None:
            # "Opt-out reason" is about contact whatever it holds. "No. of posts" is not.
            about = mentions_opt_out(title)
            plain = {r for r in cells if found[r] is not None and not cells[r].isdigit()}
            found = {r: None for r in cells if r in plain or (about and "://" not in cells[r])}
        unclear = [row for row, verdict in found.items() if verdict is None]
        # Nobody chooses the columns of the other sheets, so an unclear cell there is only a note.
        if unclear and at not in self.header.chosen and not questions.prefix:
            text = f"what does {cells[unclear[0]]!r:.40} under {title!r:.60} say about contact?"
            questions.ask(unclear, text, "opt_out", "opt_in", "notes", column=letter(at))
        return found

    def read(self, row: int, opted_out: bool, network: str) -> Reading:
        """`network` is the heading or the sheet's name above the row, if it names another one."""
        cells, reading = list(map(unescape, self.body[row])), Reading(row, opted_out=opted_out)
        exported = next((cells[at].lower() for at in self.exported), "")
        texts = self._texts(cells, reading, exported=bool(exported))
        if shifted := len(cells) > self.header.width:
            # Its cells may be under the wrong titles, so none of them is certain.
            if self.verdicts or any(hints_at_refusal(cell) for cell in cells if " " not in cell):
                reading.notes = f"Unclear row: {', '.join(cells)}"
            reading.opted_out = opted_out
        try:
            if shifted and not (opted_out or may_be_wish(reading.notes)):
                raise ValueError("it has more cells than the header; quote any value with a comma")
            if (platform := texts.get("platform")) and headers.is_for_others(platform):
                raise ValueError(f"its platform is {platform!r:.60}, not Instagram")
            if not (exported and WORD.fullmatch(handle := texts.get("handle", ""))):
                handle = self._handle(cells, network, reading)
            values = {"handle": handle} | ({} if shifted else self._details(cells, texts, reading))
            if reading.notes:
                values["notes"] = reading.notes[:NOTES_LENGTH]
            if cut := reading.notes[NOTES_LENGTH:]:
                reading.warnings.append(f"its notes are cut to {NOTES_LENGTH:,} characters")
            if exported in ("yes", "answered") or cut:
                values["needs_check"] = exported != "answered"
            if reading.opted_out:
                values["grade"] = DO_NOT_CONTACT
            reading.profile = _validated(values, texts, reading.warnings)
        except ValueError as error:
            reading.cause = str(error)
        if reading.opted_out or reading.cause:
            own = [cell for at, cell in enumerate(cells) if shifted or at not in self.others]
            reading.addresses = addresses_in(" ".join([texts.get("email", ""), *own]))
        return reading

    def _texts(self, cells: list[str], reading: Reading, *, exported: bool) -> dict[str, str]:
        """Each field's text. A plain opt-out, and whatever is kept as a note, go in `reading`."""
        texts: dict[str, str] = {}
        notes = []
        for at, text in enumerate(cells[: len(self.header.titles)]):
            name, row = self.header.fields.get(at), reading.row
            if name == "email" and "@" not in text:
                link = self.header.table.links.get((row, at), "")
                text = unquote(link.partition("?")[0]) if link.startswith("mailto:") else text
            blank = not exported and name not in _OWN_WORDS and fold(text) in _BLANKS
            if not text or blank or name == "ignore":
                continue
            split = name == "handle" and _WITH_REMARK.fullmatch(text)
            if row in self.verdicts.get(at, ()):
                reading.opted_out |= bool(verdict := self.verdicts[at][row])
                if verdict is None or (not verdict and first_part(text) != fold(text)):
                    notes.append(f"Unclear under {self.header.title(at)}: {text}")
            elif is_x(name, text):
                reading.opted_out, text = True, DO_NOT_CONTACT
            elif name == "notes":
                title = self.header.title(at)
                notes.append(f"{title}: {text}" if hints_at_refusal(title) else text)
            elif split and hints_at_refusal(split[2]):
                cells[at] = text = split[1]
                notes.append(split[2].strip(" ,:-–—"))
            elif not (exported and name) and _is_note(name, text):
                notes.append(f"{self.header.title(at)}: {text}")
            if name and texts.setdefault(name, text) != text and name in Profile.model_fields:
                reading.warnings.append(f"a second column's {name}, {text!r:.60}, was not used")
        reading.notes = "\n".join(notes)
        return texts

    def _handle(self, cells: list[str], network: str, reading: Reading) -> str:
        """The row's Instagram handle. Raises ValueError if it has none, or is another network's."""
        links, found, cause = self.header.table.links, [], "it has no handle"
        urls = {at: links.get((reading.row, at), cells[at]) for at in self.header.fields}
        for at in filter(urls.get, self.handles):
            try:
                found.append(read_handle(cells[at], links.get((reading.row, at))))
            except ValueError as error:
                cause = str(error)
        if len({handle.lower() for handle in found}) > 1:
            raise ValueError(f"two columns give its handle: {found[0]!r:.60} and {found[1]!r:.60}")

        def linked(*names: str) -> str | None:
            handles = (handle_in_url(urls[at]) for at in self.header.columns(*names))
            return next(filter(None, handles), None)

        handle, profile = found[0] if found else "", linked("link")
        if not (handle := handle if WORD.fullmatch(handle) else linked("link", "name") or handle):
            raise ValueError(cause)
        if profile and profile.lower() != handle.lower():
            # A first name or a label, where the URL has the handle.
            if re.fullmatch("[A-Z][A-Za-z-]*", handle) and handle in cells:
                return profile
            reading.warnings.append(f"its profile URL is that of @{profile:.60}, not @{handle:.60}")
        for at in self.header.columns("link"):
            host, _, path = fold(urls[at]).split("//")[-1].partition("/")
            if headers.OTHER_NETWORK.search(host) and handle.lower() in re.split("[/@?]", path):
                network = host
        if network and not (self.surely_instagram or linked("handle", "link")):
            raise ValueError(f"it is on {network!r:.60}; if not, call the column Instagram handle")
        return handle

    def _details(self, cells: list[str], texts: dict[str, str], reading: Reading) -> dict[str, Any]:
        values: dict[str, Any] = {k: texts[k] for k in ("email", "category", "bio") if k in texts}
        warnings = reading.warnings
        first, last = texts.get("first_name", ""), texts.get("last_name", "")
        name = texts.get("name") or first
        whole = f" {last} " in f" {name} " or (_HANGUL.fullmatch(name) and last in name != first)
        if last and not whole:
            name = last + name if _HANGUL.fullmatch(name + last) else f"{name} {last}"
        values |= {"name": name} if name else {}
        # As in "Name <name@example.com>".
        email = values.get("email", "")
        if re.search(r"[\s<:]|[.,;]$", email) and len(found := addresses_in(email)) == 1:
            values["email"] = found[0]
            # The other words may say that it is a manager's, or no longer theirs.
            if re.search(r"\w", email.replace(found[0], "")) and not re.search("<|^mailto:", email):
                warnings.append(f"email {email!r:.60} was read as {found[0]}")
        if "grade" in texts:
            values["grade"] = fold(texts["grade"]).upper().replace(" ", "")
        if text := texts.get("followers"):
            unit = next(unit for at, unit in self.units.items() if cells[at] == text)
            try:
                count, exact = read_count(text, dots_group=self.dots_group, unit=unit)
            except ValueError as error:
                warnings.append(f"followers {text!r:.60} {error}; the cell is skipped")
            else:
                values["followers"] = count
                if not exact:
                    warnings.append(f"followers {text!r:.60} was read as {count:,}")
        return values


def _is_note(name: str | None, text: str) -> bool:
    """Whether a cell outside the columns of notes may be a wish about contact."""
    if text.isdigit() or (name in ("handle", "link") and " " not in text):
        return False  # A handle can hold any word.
    # Outside a column of statuses, a tick or a code of up to three letters is no wish.
    if name in _OWN_WORDS or (len(text) < 4 and name != "status"):
        return mentions_opt_out(text)
    # Three words in a row are a sentence in some language, unless they end as a name does.
    sentence = any(map(str.islower, re.findall(r"(?<=\w )(?=[^\W\d]+ ([^\W\d]+))", text)))
    return may_be_wish(text) if name == "status" or sentence else hints_at_refusal(text)


def _validated(values: dict[str, Any], texts: dict[str, str], warnings: list[str]) -> ListRow:
    try:
        return ListRow.model_validate(values)
    except ValidationError as invalid:
        for error in invalid.errors():
            name = str(error["loc"][0])
            problem = re.sub(r"^Value error, |^Input |^String ", "", error["msg"])
            sentence = f"{name} {texts.get(name, values[name])!r:.60} {problem}"
            if name == "handle":
                raise ValueError(sentence) from None
            warnings.append(f"{sentence}; the cell is skipped")
            del values[name]
    return ListRow.model_validate(values)
