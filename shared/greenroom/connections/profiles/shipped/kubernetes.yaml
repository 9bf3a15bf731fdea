# The Kubernetes API. This is checked against its published description, and has met no real server.
server: [Kubernetes]
tools:
  # Controllers change these all the time, which would make every write stale.
  delete*, patch*, replace*:
    ignore: [metadata.resourceVersion, metadata.managedFields]
  delete*, patch*, replace*, !*Status:
    ignore: [status]
  delete*:
    exact_when: "!(arguments.dryRun) && !(arguments.body.dryRun)"
    note: What it owns may be deleted too, and a finalizer can keep it for a while.
  # The server fills in defaults, rewrites quantities, and lets admission webhooks change the rest.
  patch*, replace*:
    exact_when: "`false`"

  "*Secret":
    secret: [data, stringData, metadata.annotations, body.value]
  read*Secret, list*Secret*, watch*Secret*:
    access: hidden
  delete*Collection*:
    access: hidden
  # Even as a GET, these run a command in a container, or pass any request on to one.
  connect*:
    access: write
