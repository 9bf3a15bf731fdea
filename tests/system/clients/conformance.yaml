# Every server scenario of the official suite is under `run` or under `excluded`.

# Each runs on every protocol version that it has. The checks listed under one are expected not
# to pass, for the reason given; all its other checks must.
run:
  server-initialize: {}
  ping: {}
  tools-list: {}
  tools-call-simple-text: {}
  tools-call-error: {}
  dns-rebinding-protection: {}
  http-header-validation: {}
  input-required-result-unsupported-methods: {}
  caching:
    sep-2549-prompts-list-caching-hints: There are no prompts.
    sep-2549-resources-*: There are no resources.
  server-stateless:
    sep-2575-server-rejects-undeclared-capability: No tool needs a capability of the client's.
    sep-2575-missing-capability-http-400: No tool needs a capability of the client's.
    sep-2575-http-server-no-independent-requests-on-stream: There are no streams.
    sep-2575-server-no-log-without-loglevel: Logging is not offered.
    sep-2575-server-*subscription*: There are no subscriptions.
    sep-2575-server-honors-notification-filter: There are no subscriptions.
  tasks-capability-negotiation: {}
  tasks-wire-fields: {}
  tasks-request-state-removal: {}
  tasks-lifecycle:
    sep-2663-tasks-get-status-failed: A proposal ends in a tool result, never in a protocol error.
  tasks-request-headers:
    tasks-headers-tolerate-mcp-method-on-tools-call: It compares the text with prose; ours is JSON.
  tasks-dispatch-and-envelope:
    tasks-result-type-complete-on-non-task-responses: It needs a task that asks the client for input.

excluded:
  There are no resources, prompts, skills, completions or logging, and none is declared:
    - resources-*
    - sep-2164-resource-not-found
    - prompts-*
    - sep-2640-skills-*
    - completion-complete
    - logging-set-level
    - tools-call-with-logging
  There are no sessions or streams:
    - server-session-lifecycle
    - server-sse-*
    - tools-call-with-progress
    - tasks-status-notifications
  A tool's result is JSON, never media:
    - tools-call-image
    - tools-call-audio
    - tools-call-embedded-resource
    - tools-call-mixed-content
  The server asks the client nothing, because verdicts must come from people:
    - tools-call-sampling
    - tools-call-elicitation
    - elicitation-*
    - input-required-result-*
    - tasks-mrtr-*
  No tool requires the Tasks extension, since any client can follow a proposal:
    - tasks-required-task-error
  No argument is mirrored in a header:
    - http-custom-header-server-validation
  It wants $defs and $ref kept, and we inline them for the clients that refuse them:
    - json-schema-2020-12
