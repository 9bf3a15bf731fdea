"""The writes of the memory MCP server. A scene's `direct` is the file that holds its graph."""

import json

from tests.system.previews.table import WORD, Case, Thing


def graph(scene):
    return [json.loads(line) for line in scene.direct.read_text().splitlines()]


def keep(scene, items):
    scene.direct.write_text("\n".join(map(json.dumps, items)))


def entity(name):
    return {"name": name, "entityType": "person", "observations": ["{seen}", WORD]}


def relation(kind):
    return {"from": "{one}", "to": "{two}", "relationType": kind}


def start(scene):
    entities = [{"type": "entity"} | entity(name) for name in ("{one}", "{two}")]
    keep(scene, scene.fill([*entities, {"type": "relation"} | relation("{knows}")]))


def add(kind, item):
    return lambda scene: keep(scene, [*graph(scene), {"type": kind} | scene.fill(item)])


def observe(scene):
    first, *rest = graph(scene)
    first["observations"].append(scene["word"])
    keep(scene, [first, *rest])


GRAPH = Thing(
    graph,
    [start],
    [observe, add("relation", relation(WORD)), add("entity", entity("{three}"))],
    ordered=False,
)
WITH_A_LONER = Thing(graph, [start, add("entity", entity("{three}"))], ordered=False)


SEEN = [{"entityName": "{one}", "observations": ["{seen}"]}]
NEWS = [{"entityName": "{one}", "contents": [WORD]}]
NEW = [entity("{three}")]

CASES = [
    Case("create_entities", "context", GRAPH, {"entities": NEW}),
    Case("create_relations", "context", GRAPH, {"relations": [relation(WORD)]}),
    Case("add_observations", "context", GRAPH, {"observations": NEWS}),
    Case("delete_entities", "context", GRAPH, {"entityNames": ["{one}"]}),
    Case("delete_entities", "context", WITH_A_LONER, {"entityNames": ["{three}"]}, "unrelated"),
    Case("delete_observations", "context", GRAPH, {"deletions": SEEN}),
    Case("delete_relations", "context", GRAPH, {"relations": [relation("{knows}")]}),
]
