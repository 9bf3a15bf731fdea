"""The writes of the filesystem MCP server. A scene's `direct` is a folder of its own."""

from tests.system.previews.table import WORD, Case, Thing

PATH, OTHER = "{folder}/notes.txt", "{folder}/other.txt"
LONG = "".join(f"Line {number} of a long file.\n" for number in range(4000))


def write(name, template):
    def step(scene):
        (path := scene.direct / name).parent.mkdir(exist_ok=True)
        with path.open("a") as file:
            file.write(scene.fill(template))

    return step


def text(scene):
    path = scene.direct / "notes.txt"
    return path.read_text() if path.exists() else None


def tree(scene):
    paths = sorted(scene.direct.rglob("*"))
    return [{"name": each.name, "text": each.is_file() and each.read_text()} for each in paths]


APPEND = write("notes.txt", "{word}\n")
FILE = Thing(text, [write("notes.txt", "{first}\n{word}\n")], [APPEND])
UNENDED_FILE = Thing(text, [write("notes.txt", "{word}\n{first}")])
NO_FILE = Thing(text, [], [APPEND])
JSON_FILE = Thing(text, [write("notes.txt", '{{"data": {{"size": 1}}}}\n')], [APPEND])
LONG_FILE = Thing(text, [write("notes.txt", LONG)], [APPEND])
FOLDER = Thing(tree, FILE.make, [APPEND, write("other.txt", WORD), write("new/inside.txt", WORD)])

EDITED = LONG.replace("Line 7 ", "{word} ").replace("Line 3000 ", "{word}\n{word} ")


def holding(content):
    return {"path": PATH, "content": content}


def edits(*olds):
    return {"path": PATH, "edits": [{"oldText": each, "newText": WORD} for each in olds]}


CASES = [
    Case("write_file", "exact", FILE, holding("{first}\n  {word}\n\n")),
    Case("write_file", "exact", FILE, holding(""), "emptied"),
    Case("write_file", "exact", NO_FILE, holding(WORD), "new"),
    Case("write_file", "exact", JSON_FILE, holding('{{"data": {{"size": 2}}}}'), "json"),
    Case("write_file", "exact", LONG_FILE, holding(EDITED), "long"),
    Case("edit_file", "context", FILE, edits("{first}")),
    Case(
        "edit_file", "context", LONG_FILE, edits("Line 7 ", "Line 3000 of a long file.\n"), "long"
    ),
    Case("edit_file", "context", UNENDED_FILE, edits("{first}"), "no last line break"),
    Case("move_file", "context", FOLDER, {"source": PATH, "destination": OTHER}),
    Case("create_directory", "context", FOLDER, {"path": "{folder}/new"}),
]
LASTING = """
    write_file-new edit_file edit_file-long edit_file-no-last-line-break create_directory
"""
