# GitHub's REST API. This is checked against its published description, and has met no real server.
server: [GitHub*]
tools:
  # A file is written with `branch` in the body, and read with `ref`.
  repos/delete-file:
    preview: repos/get-content
    with: "{owner: owner, repo: repo, path: path, ref: body.branch}"
    summary: Delete {path} in {owner}/{repo} on {body.branch || 'its default branch'}
  repos/create-or-update-file-contents:
    preview: repos/get-content
    with: "{owner: owner, repo: repo, path: path, ref: body.branch}"
    after: "{content: body.content}"
    summary: Write {path} in {owner}/{repo} on {body.branch || 'its default branch'}
  repos/create-or-update-file-contents, repos/delete-file:
    decode: [content]
    unrelated: [body.sha, body.message, body.author, body.committer]
    # A file over 1 MB is read with no content, and a link is read as the file that it points to.
    exact_when: before.encoding == 'base64' && before.path == arguments.path

  # Only the commits and the target matter, and not the counters of the two repositories.
  pulls/merge, pulls/merge-async, pulls/update-branch:
    preview: pulls/get
    basis: "[head.ref, head.sha, base.ref, state]"
  pulls/merge, pulls/merge-async:
    summary: Merge pull request {pull_number} of {owner}/{repo}

  # A reference is written at `refs/`, and read at `ref/`.
  git/update-ref, git/delete-ref:
    preview: git/get-ref
  git/update-ref:
    preview: git/get-ref
    after: "{object: {sha: body.sha}}"
    unrelated: [body.force]
    summary: Point {ref} of {owner}/{repo} at {body.sha}

  issues/lock:
    undo: issues/unlock
    undo_with: "{owner: arguments.owner, repo: arguments.repo, issue_number: arguments.issue_number}"
  repos/update-webhook, orgs/update-webhook:
    note: If this sends no secret, GitHub removes the webhook's secret.
  # It is written as flags and names, and read as objects.
  repos/update-branch-protection:
    exact_when: "`false`"

  "*/create-or-update-*secret*":
    secret: [body.encrypted_value]
  "*/create-webhook, */update-webhook*":
    secret: [secret]
