# The Model Context Protocol's reference memory server, which keeps a knowledge graph.
# `open_nodes` gives the named entities, and every relation to or from one of them.
server: [memory-server]
tools:
  create_entities:
    preview: open_nodes
    with: "{names: entities[].name}"
    summary: Remember {entities[].name}
    undo: delete_entities
    # Deleting an entity also deletes any relation that named it before it was made.
    undo_with: "!(before.relations) && {entityNames: result.structuredContent.entities[].name}"
  delete_entities:
    preview: open_nodes
    with: "{names: entityNames}"
    summary: Forget {entityNames}, with their relations
    undo: create_entities
    undo_with: "!(before.relations) && {entities: before.entities}"
  create_relations, delete_relations:
    preview: open_nodes
    with: "{names: relations[].[from, to][]}"
  create_relations:
    summary: "Relate: {relations[].join(' ', [from, relationType, to])}"
    undo: delete_relations
    undo_with: "{relations: result.structuredContent.relations}"
  delete_relations:
    summary: "Delete relations: {relations[].join(' ', [from, relationType, to])}"
    # The server skips those that are still there.
    undo: create_relations
    undo_with: "{relations: before.relations}"
  add_observations:
    preview: open_nodes
    with: "{names: observations[].entityName}"
    summary: Add observations of {observations[].entityName}
    undo: delete_observations
    undo_with: >-
      {deletions: result.structuredContent.results[].{entityName: entityName,
      observations: addedObservations}}
  delete_observations:
    preview: open_nodes
    with: "{names: deletions[].entityName}"
    summary: Delete observations of {deletions[].entityName}
    # The server skips those that are still there, and adds the others at the end.
    undo: add_observations
    undo_with: "{observations: before.entities[].{entityName: name, contents: observations}}"
