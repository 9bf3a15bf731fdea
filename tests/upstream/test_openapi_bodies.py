"""Request bodies: which media type is used, what is offered of it, and what arrives."""

import base64
from email import message_from_bytes, policy

import pytest

from tests.upstream.connected import Connected, document

TEXT, BINARY = {"type": "string"}, {"type": "string", "format": "binary"}
MERGE, PATCH = "application/merge-patch+json", "application/json-patch+json"
STEPS = [{"op": "replace", "path": "/n", "value": 1}]
PNG = b"\x89PNG\r\n\0\xff"
ENCODED = base64.b64encode(PNG).decode()


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def fields(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@pytest.fixture
def taking(function, api):
    def connect(schemas, method="post", encoding=None, parameters=(), **components):
        content = {it: {"schema": schemas[it], "encoding": encoding or {}} for it in schemas}
        operation = {"operationId": "it", "requestBody": {"content": content}}
        paths = {"/things": {method: operation | {"parameters": list(parameters)}}}
        return Connected(function, api.url, document(paths, components={"schemas": components}))

    return connect


def parts_of(request):
    """Each part's name, file name, media type and content, as Python's mail parser reads them."""
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    return [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            part["content-type"],
            part.get_payload(decode=True),
        )
        for part in message_from_bytes(head + request.body, policy=policy.HTTP).iter_parts()
    ]


ID = {"type": "integer", "readOnly": True}


@pytest.mark.parametrize(
    "pet",
    [
        fields("id", "name", id=ID, name=TEXT),
        {"allOf": [ref("Base"), fields("id", "name", name=TEXT)]},
        {"allOf": [ref("Base"), fields(name=TEXT)], "required": ["id", "name"]},
        {"allOf": [ref("Plain"), fields(id={"readOnly": True})]},
        ref("Plain") | {"properties": {"id": ID}},
        fields("id", "name", id={"allOf": [ref("Id")]}, name=TEXT),
        fields(id=ref("Id")) | {"oneOf": [fields("id", "name", name=TEXT)]},
    ],
    ids=range(7),
)
def test_a_read_only_field_is_neither_required_nor_offered(taking, api, pet):
    plain = fields("id", "name", id={"type": "integer"}, name=TEXT)
    pets = taking({"application/json": pet}, Base=fields(id=ID), Plain=plain, Id=ID)

    outcomes = [pets.write("it", {"body": it}).cause for it in ({"name": "a"}, {})]

    assert outcomes == [None, "invalid_arguments"]
    assert [it.json for it in api.received] == [{"name": "a"}]
    assert "'id'" not in str(pets.tools["it"].input_schema)


def test_a_field_that_is_read_only_in_one_place_is_still_required_in_another(taking):
    new = {"allOf": [ref("Pet"), fields(id=ID)]}
    query = {"name": "id", "in": "query", "required": True, "schema": ref("Id")}
    body = {"application/json": fields(new=new, parent=ref("Pet"))}
    pets = taking(body, parameters=[query], Pet=fields("id", id={}), Id=ID)

    problem = pets.write("it", {"body": {"new": {}, "parent": {}}}).problem

    assert sorted(problem.removesuffix(".").split("; ")) == [
        '"id" is a required property',
        'body.parent: "id" is a required property',
    ]
    assert "id" in pets.tools["it"].input_schema["properties"]


@pytest.mark.parametrize(
    ("offered", "of_an_object"),
    [
        # As Kubernetes has it.
        (
            dict.fromkeys([PATCH, "application/strategic-merge-patch+json", MERGE], ref("Any")),
            MERGE,
        ),
        ({PATCH: {"type": "array"}, MERGE: fields(n={"type": "integer"})}, MERGE),
        ({PATCH: {"type": "array"}, MERGE: {"allOf": [ref("Any")]}}, MERGE),
        ({PATCH: {"type": "array"}, "application/json": ref("Any")}, "application/json"),
    ],
)
def test_a_patch_is_labelled_by_what_it_holds(taking, api, offered, of_an_object):
    connected = taking(offered, "patch", Any={"type": "object"})

    causes = [connected.write("it", {"body": it}).cause for it in ({"n": 1}, STEPS, "text")]

    assert causes == [None, None, "invalid_arguments"]
    sent = [(it.headers["content-type"], it.json) for it in api.received]
    assert sent == [(of_an_object, {"n": 1}), (PATCH, STEPS)]


def test_an_object_is_never_labelled_json_patch(taking, api):
    only = taking({PATCH: {"type": "object"}}, "patch")
    listed_first = taking(dict.fromkeys([PATCH, "text/json"], {"type": "object"}))  # noqa: RUF024

    assert only.write("it", {"body": {"n": 1}}).cause == "invalid_arguments"
    only.write("it", {"body": STEPS}), listed_first.write("it", {"body": {}})

    assert [it.headers["content-type"] for it in api.received] == [PATCH, "text/json"]


def test_a_schema_that_is_mostly_prose_is_callable_and_shown_to_its_last_field(taking, api):
    prose = {"description": "It says a great deal. " * 40}
    port = {"type": "string", "format": "int-or-string"}
    container = fields(port=port, **{f"f{n}": TEXT | prose for n in range(300)})
    spec = fields(template=fields(containers={"type": "array", "items": container}))
    connected = taking({"*/*": fields(spec=spec | prose)})

    def deploy(**given):
        return connected.write("it", {"body": {"spec": {"template": {"containers": [given]}}}})

    assert (deploy(port=80).cause, deploy(f299=1).cause) == (None, "invalid_arguments")
    shown = str(connected.tools["it"].input_schema)
    assert "f299" in shown
    assert shown.count(prose["description"]) == 1


def test_a_multipart_body_has_a_part_for_each_value(taking, api):
    upload = fields(cover=ref("File"), pages={"type": "array", "items": BINARY})
    schema = {"allOf": [ref("Upload"), fields(tags={}, about={}, deep={}, title=TEXT)]}
    encoding = {"cover": {"contentType": "image/png, image/gif"}, "deep": {"style": "deepObject"}}
    connected = taking(
        {"multipart/form-data": schema}, encoding=encoding, Upload=upload, File=BINARY
    )
    page = {"content": "aG\nk=", "filename": "é.txt", "content_type": "text/plain"}
    body = {"cover": ENCODED, "pages": [page, ""], "tags": [1, True], "about": {"a": 1}}

    connected.write("it", {"body": body | {"deep": {"k": "a=b c"}, "title": "é", "no": None}})

    assert parts_of(api.received[0]) == [
        ("cover", "cover", "image/png", PNG),
        ("pages", "é.txt", "text/plain", b"hi"),
        ("pages", "pages", "application/octet-stream", b""),
        ("tags", None, None, b"1"),
        ("tags", None, None, b"true"),
        ("about", None, "application/json", b'{"a":1}'),
        ("deep[k]", None, None, b"a=b c"),
        ("title", None, None, "é".encode()),
    ]


def test_a_name_stays_inside_its_part(taking, api):
    name = 'a"; name="admin"\r\nX: y'

    taking({"multipart/form-data": BINARY}).write(
        "it", {"body": {name: {"content": "", "filename": name}}}
    )

    escaped = "a%22; name=%22admin%22%0D%0AX: y"
    assert parts_of(api.received[0]) == [(escaped, escaped, "application/octet-stream", b"")]


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        ("Hello, world", "body.file: a file is given in base64."),
        ({"content": "é"}, "body.file: a file is given in base64."),
        ({"content": "", "content_type": "a/b\r\nX: y"}, "body.file"),
        ({"content": "", "content_type": "a/b\n"}, "body.file"),
        ({"filename": "a"}, "body.file"),
    ],
)
def test_what_is_no_file_is_refused_before_anything_is_sent(taking, api, file, problem):
    connected = taking({"multipart/form-data": fields(file=BINARY)})

    reply = connected.write("it", {"body": {"file": file}})

    assert (reply.cause, api.received) == ("invalid_arguments", [])
    assert reply.problem.startswith(problem)


@pytest.mark.parametrize(
    ("offered", "body", "label", "content"),
    [
        ({"text/plain": TEXT}, "é\r\n", "text/plain; charset=utf-8", "é\r\n".encode()),
        ({"text/plain": {"type": "integer"}}, 7, "text/plain; charset=utf-8", b"7"),
        ({"text/csv": {}}, "a,b", "text/csv; charset=utf-8", b"a,b"),
        ({"application/xml": fields(a=TEXT)}, "<a/>", "application/xml", b"<a/>"),
        ({"application/x-ndjson": TEXT}, "{}\n{}\n", "application/x-ndjson", b"{}\n{}\n"),
        ({"application/yaml": fields(a=TEXT)}, {"a": "NO"}, "application/yaml", b'{"a":"NO"}'),
        ({"application/octet-stream": TEXT}, ENCODED, "application/octet-stream", PNG),
        ({"application/pdf": {}}, ENCODED, "application/pdf", PNG),
        ({"*/*": BINARY}, ENCODED, "application/octet-stream", PNG),
        ({"image/*": {}}, {"content": ENCODED, "content_type": "image/png"}, "image/png", PNG),
        ({"image/gif": {"contentMediaType": "image/gif"}}, ENCODED, "image/gif", PNG),
    ],
    ids=range(11),
)
def test_a_text_or_a_file_is_the_whole_body(taking, api, offered, body, label, content):
    taking(offered, "put").write("it", {"body": body})

    assert [(it.headers["content-type"], it.body) for it in api.received] == [(label, content)]


def test_a_file_has_only_a_media_type_that_the_api_takes(taking):
    file = {"content": ENCODED, "content_type": "application/json"}

    for offered in "image/*", "image/png":
        assert taking({offered: BINARY}).write("it", {"body": file}).cause == "invalid_arguments"
