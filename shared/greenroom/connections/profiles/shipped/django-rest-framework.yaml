# Any API whose description names its operations as this framework's generators do.
requires: ["*_partial_update"]
tools:
  # A stock view keeps an optional field that a PUT leaves out, and a view of its own may not.
  "*_update, !*_partial_update":
    may_keep: true
