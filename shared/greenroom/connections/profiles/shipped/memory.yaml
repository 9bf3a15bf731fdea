# The Model Context Protocol's reference memory server, which keeps a knowledge graph.
# `open_nodes` gives the named entities, and every relation to or from one of them.
server: [memory-server]
tools:
  create_entities:
    preview: open_nodes
    with: "{names: entities[].name}"
    summary: Remember {entities[].name}
    undo: delete_entities
    undo_with: "{entityNames: result.structuredContent.entities[].name}"
  delete_entities:
    preview: open_nodes
    with: "{names: entityNames}"
    summary: Forget {entityNames}, with their relations
  create_relations, delete_relations:
    preview: open_nodes
    with: "{names: relations[].[from, to][]}"
  create_relations:
    summary: "Relate: {relations[].join(' ', [from, relationType, to])}"
    undo: delete_relations
    undo_with: "{relations: result.structuredContent.relations}"
  delete_relations:
    summary: "Delete relations: {relations[].join(' ', [from, relationType, to])}"
  add_observations:
    preview: open_nodes
    with: "{names: observations[].entityName}"
    summary: Add observations of {observations[].entityName}
  delete_observations:
    preview: open_nodes
    with: "{names: deletions[].entityName}"
    summary: Delete observations of {deletions[].entityName}
