"""A sheet's rows, each read in the light of the title and the heading above it."""

import re
from collections.abc import Iterator
from statistics import multimode

from greenroom.packs.outreach.spreadsheet import headers
from greenroom.packs.outreach.spreadsheet.cells import WORD, not_a_handle
from greenroom.packs.outreach.spreadsheet.layout import Body, Header, Questions
from greenroom.packs.outreach.spreadsheet.rows import Reading, RowReader
from greenroom.packs.outreach.wishes import hints_at_refusal, is_opt_out_label

_TOPIC = re.compile(
    r"beauty|fashion|fitness|food|travel|lifestyle|skincare|makeup|wellness|health|parenting|family"
    r"|gaming|tech|music|sports?|outdoors|pets|home|others?|misc|nano|micro|mid|macro|mega"
    r"|(tier|wave|batch|group|round|week|phase|priority|top|q)([-_]?\d+|[-_][a-d])"
)
_NETWORK = f"(?:instagram|ig|인스타그램|{headers.OTHER_NETWORK.pattern})"
# As in "TikTok creators" and "Creators (TikTok)".
_NETWORK_TITLE = re.compile(rf"\W*{_NETWORK}(?:[ :].*)?|.*[ (]{_NETWORK}\W?", re.IGNORECASE)
_FOOTER_LABEL = re.compile(
    r"count|rows|records|median|mean|avg|max|min|updated|exported|generated|created|date|source"
    r"|version|notes?|legend|key"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{2,4}")
_FOOTER_ROWS = 5
_MARKED, _LOWER_CASE, _CAPITALS = range(3)


def readings(header: Header, questions: Questions, name: str, whole: bool) -> Iterator[Reading]:
    """`name` is the sheet's or the file's. `whole` says that everyone on it has opted out."""
    body, titles = header.body(), header.titles_above()
    reader = RowReader(header, body, questions)
    headings, leading, footer = _headings_and_footer(header, body)
    network = next(filter(_NETWORK_TITLE.fullmatch, [*titles, header.table.name or ""]), "")
    # The last title or heading that may mean do not contact. Where its reach ends is never certain.
    above = next(filter(hints_at_refusal, [*titles, name]), "")
    # A title after the first could be a key to the sheet's colours.
    title = titles[0] if titles else ""
    for start, rows in _sections(body, headings, footer):
        heading, title = headings.get(start, title), ""
        certain = whole or is_opt_out_label(heading)
        answer: str | None = "opt_out" if certain else "people"
        if start in headings:
            network = heading if _NETWORK_TITLE.fullmatch(heading) else network
            # Among opt-outs, what looks like a heading could be someone's name or handle.
            doubted = (whole or bool(above and not rows)) and not is_opt_out_label(heading)
            cause = f"{heading!r:.60} looks like a heading; if it is a handle, write it with @"
            notes = "" if rows or is_opt_out_label(heading) else heading
            yield Reading(start, cause=cause, opted_out=doubted, notes=notes)
        above = heading if hints_at_refusal(heading) else above
        if start == footer and (above or whole or not questions.prefix):
            text = f"is {', '.join(filter(None, body[start]))!r:.60} a person, or a footer?"
            answer = questions.ask(rows, text, "opt_out" if above or whole else "people")
        elif above and rows and not certain:
            under = f" under {heading!r:.60}" if start in headings and heading != above else ""
            text = f"does {above!r:.60} mean that the people here{under} must not be contacted?"
            answer = questions.ask(rows, text, "opt_out", "people")
        other = network if headers.names_other_network(network) else ""
        for row in rows:
            reading = reader.read(row, answer == "opt_out", other)
            if row in leading:
                word = max(body[row])
                reading.warnings.append(f"{word!r:.60} may be a heading, but was imported")
            yield Reading(row, cause="you chose to leave it out") if answer == "ignore" else reading


def _sections(body: Body, headings: dict[int, str], footer: int) -> list[tuple[int, list[int]]]:
    """Each one's first row, and its rows but the heading. A heading or a gap begins one."""
    sections: list[tuple[int, list[int]]] = []
    for row in body:
        after_gap = not sections or (row - 1 not in body and sections[-1][1])
        if row in headings or row == footer or (after_gap and not 0 < footer < row):
            sections.append((row, []))
        sections[-1][1].extend(() if row in headings else (row,))
    return sections


def _headings_and_footer(header: Header, body: Body) -> tuple[dict[int, str], set[int], int]:
    """The headings, the lone words that might be headings, and the footer's first row or 0."""
    at = min(header.columns("handle", "link") or header.columns("email", "name"))
    exported = header.columns("needs_check")
    texts = {
        row: text
        for row, cells in body.items()
        if (text := cells[at] or max(cells[: at + 1])) and not any(cells[e] for e in exported)
    }
    filled = {row: len(body[row]) - body[row].count("") for row in texts}

    def style(row: int) -> int:
        if re.match(r"\S*(@|\.\w+/)", texts[row]) or (row, at) in header.table.links:
            return _MARKED
        return _CAPITALS if re.fullmatch("[A-Z][A-Za-z-]*", texts[row]) else _LOWER_CASE

    detailed = [row for row in texts if filled[row] > 1]
    sample, top = detailed or list(texts), min(body, default=0)
    # The first half sets the style, so that a short list's footer does not.
    styles = multimode(map(style, sample[: (len(sample) + 1) // 2]))
    usual = max(min(styles, default=_MARKED), _MARKED if detailed else _LOWER_CASE)

    words = {row for row, text in texts.items() if text.replace("-", "").isalpha()}
    # Lone words above people with details are headings if they divide the list from its top.
    leading = {row for row in words if filled[row] == 1 < filled.get(row + 1, 0)}
    dividers = leading if top in leading and 1 < len(leading) < len(detailed) else set()

    def stands_out(row: int) -> bool:
        apart = bool(detailed) and row > top and row - 1 not in body
        return row in words and (style(row) > usual or apart or row in dividers)

    def is_heading(row: int, text: str) -> bool:
        named = _TOPIC.fullmatch(text.lower()) or _NETWORK_TITLE.fullmatch(text)
        shaped = row in header.table.merged_rows or not WORD.fullmatch(text) or stands_out(row)
        return bool(named or is_opt_out_label(text) or (shaped and not not_a_handle(text)))

    alone = (row for row in texts if filled[row] == 1 and style(row) != _MARKED)
    headings, footer = {row: texts[row] for row in alone if is_heading(row, texts[row])}, 0
    for row, text in list(texts.items())[: -_FOOTER_ROWS - 1 : -1]:
        if row in headings or not_a_handle(text) or " " in text:
            continue
        if row not in words or style(row) == _MARKED or "@" in "".join(body[row]):
            break
        # A capital letter alone makes no footer, since people also write handles that way.
        detached = usual == _MARKED and row - 1 not in body and filled[row] < 3
        summary = stands_out(row) and (detached or _sums_up(header, body, row))
        labelled = filled[row] < 3 and _FOOTER_LABEL.fullmatch(text.lower())
        footer = row if summary or labelled else footer
    return headings, leading, footer


def _sums_up(header: Header, body: Body, row: int) -> bool:
    """Whether it has a date, or the count or sum of the rows above, where a detail belongs."""
    for at in header.columns("followers", "name", "email"):
        *above, cell = (cells[at].replace(",", "") for each, cells in body.items() if each <= row)
        total = sum(int(each) for each in above if re.fullmatch(r"\d{1,12}", each))
        if _DATE.fullmatch(cell) or (above[1:] and cell in (str(len(above)), total and str(total))):
            return True
    return False
