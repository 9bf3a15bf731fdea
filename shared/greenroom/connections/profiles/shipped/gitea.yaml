# Gitea's API, as version 1.25 behaves.
server: [Gitea API*]
tools:
  # A file is written with `branch` in the body, and read with `ref`.
  repoCreateFile, repoUpdateFile, repoDeleteFile:
    preview: repoGetContents
    with: "{owner: owner, repo: repo, filepath: filepath, ref: body.branch}"
    decode: [content]
    unrelated: [body.sha, body.message, body.author, body.committer, body.dates, body.signoff]
    exact_when: >-
      before.encoding == 'base64' && !(arguments.body.new_branch) && !(arguments.body.from_path)
  repoCreateFile:
    summary: Create {filepath} in {owner}/{repo} on {body.new_branch || body.branch || 'its default branch'}
    undo: repoDeleteFile
    undo_with: >-
      !(arguments.body.new_branch) &&
      merge(arguments, {body: {branch: arguments.body.branch, sha: result.body.content.sha}})
  repoUpdateFile:
    preview: repoGetContents
    with: "{owner: owner, repo: repo, filepath: filepath, ref: body.branch}"
    after: "{content: body.content}"
    summary: Change {filepath} in {owner}/{repo} on {body.new_branch || body.branch || 'its default branch'}
    undo: repoUpdateFile
    undo_with: >-
      before.encoding == 'base64' && !(arguments.body.new_branch) && !(arguments.body.from_path) &&
      merge(arguments, {body: {branch: arguments.body.branch, sha: result.body.content.sha,
      content: before.content}})
  repoDeleteFile:
    summary: Delete {filepath} in {owner}/{repo} on {body.new_branch || body.branch || 'its default branch'}
    undo: repoCreateFile
    undo_with: >-
      before.encoding == 'base64' && !(arguments.body.new_branch) &&
      merge(arguments, {body: {branch: arguments.body.branch, content: before.content}})
  repoChangeFiles:
    decode: [content]
  repoCreateWikiPage, repoEditWikiPage, repoDeleteWikiPage:
    decode: [content_base64]
  repoEditWikiPage:
    resets: {content_base64: ""}

  # Only the commits and the target matter, and not the counters of the two repositories.
  repoMergePullRequest, repoUpdatePullRequest:
    preview: repoGetPullRequest
    basis: "[head.ref, head.sha, base.ref, state]"
  repoMergePullRequest:
    summary: Merge pull request {index} of {owner}/{repo}

  # These are shown beside the repository, which Gitea measures in the background after a push.
  repoCreateBranch*, repoCreateTag*, repoCreateRelease, repoCreatePullRequest:
    ignore: [size, language]
  issueCreateIssue, issueCreateLabel, issueCreateMilestone:
    ignore: [size, language]

  # A variable is written as `value`, and read as `data`.
  updateRepoVariable:
    preview: getRepoVariable
    after: "{data: body.value, description: body.description}"
    summary: Set the variable {variablename} of {owner}/{repo}
  updateOrgVariable:
    preview: getOrgVariable
    after: "{data: body.value, description: body.description}"
    summary: Set the variable {variablename} of {org}
  updateUserVariable:
    preview: getUserVariable
    after: "{data: body.value, description: body.description}"
    summary: Set your variable {variablename}
  update*Variable:
    resets: {description: ""}
    # It puts a new name in capitals, and drops carriage returns.
    exact_when: "!(arguments.body.name) && matches(arguments.body.value, '[^\\r]*')"

  orgEdit:
    resets: {full_name: "", description: "", website: "", location: ""}
    # It keeps the old value of these if they are sent empty.
    exact_when: "!contains([arguments.body.email, arguments.body.visibility], '')"
  repoEditHook, orgEditHook, userEditHook, adminEditHook:
    resets: {events: [push], branch_filter: "", authorization_header: ""}
    # Some events stand for several, and it drops those that it does not know.
    exact_when: >-
      matches(join(' ', not_null(arguments.body.events, ['push'])),
      '((create|delete|fork|push|release|repository|wiki|package|issue_comment) ?)+')
  repo*Hook, org*Hook, user*Hook, admin*Hook:
    unordered: [events]
    secret: [config.secret, authorization_header]
  issueEditLabel, orgEditLabel:
    resets: {is_archived: false}
    # It stores a colour as six lower-case digits, with no #.
    exact_when: "matches(not_null(arguments.body.color, '000000'), '[0-9a-f]{6}')"
  # These keep the old value of a text that is sent empty.
  repoEditRelease:
    exact_when: "!contains(values(arguments.body), '')"
  issueEditIssue, repoEditPullRequest, issueEditMilestone:
    exact_when: "arguments.body.title != ''"
  userUpdateOAuth2Application:
    resets: {confidential_client: false, skip_secondary_authorization: false}
    note: This also replaces the application's client secret.
    irreversible: It replaces the client secret, and the old one cannot be set again.

  # These have no GET at their own path.
  adminEditUser, adminDeleteUser, adminRenameUser:
    preview: userGet
  issueEditCommentDeprecated:
    preview: issueGetComment
    after: body
    unrelated: [index]
  issueDeleteCommentDeprecated:
    preview: issueGetComment

  # The reverses that the paths do not give away.
  deleteRepoVariable:
    undo: createRepoVariable
    undo_with: "merge(arguments, {body: {value: before.data, description: before.description}})"
  deleteOrgVariable:
    undo: createOrgVariable
    undo_with: "merge(arguments, {body: {value: before.data, description: before.description}})"
  deleteUserVariable:
    undo: createUserVariable
    undo_with: "merge(arguments, {body: {value: before.data, description: before.description}})"
  issueCreateIssue:
    undo: issueDelete
    undo_with: "{owner: arguments.owner, repo: arguments.repo, index: result.body.number}"
  issueAddLabel:
    undo: issueReplaceLabels
    undo_with: "merge(arguments, {body: {labels: before.labels[].id}})"
  issueReplaceLabels, issueClearLabels:
    undo: issueReplaceLabels
    undo_with: "type(before) == 'array' && merge(arguments, {body: {labels: before[].id}})"
  issueRemoveLabel:
    undo: issueAddLabel
    undo_with: >-
      before.id && {owner: arguments.owner, repo: arguments.repo, index: arguments.index,
      body: {labels: [before.id]}}
  issueLockIssue:
    undo: issueUnlockIssue
    undo_with: >-
      !(before.is_locked) && {owner: arguments.owner, repo: arguments.repo, index: arguments.index}
  issuePostIssueReaction:
    undo: issueDeleteIssueReaction
  issuePostCommentReaction:
    undo: issueDeleteCommentReaction
  repoAddTopic:
    undo: repoDeleteTopic
    undo_with: "!before && arguments"
  repoDeleteTopic:
    undo: repoAddTopic
    undo_with: "before && arguments"
  repoCreateBranch:
    undo: repoDeleteBranch
    undo_with: "{owner: arguments.owner, repo: arguments.repo, branch: result.body.name}"
  repoCreateTag:
    undo: repoDeleteTag
    undo_with: "{owner: arguments.owner, repo: arguments.repo, tag: result.body.name}"
  repoCreateBranchProtection:
    undo: repoDeleteBranchProtection
    undo_with: "{owner: arguments.owner, repo: arguments.repo, name: result.body.rule_name}"
  orgCreateTeam:
    undo: orgDeleteTeam
    undo_with: "{id: result.body.id}"
  orgDeleteTeam:
    unordered: [units]
  repoCreateRelease:
    irreversible: Deleting the release would leave the tag that it may create.

  update*Secret:
    secret: [body.data]
  userCreateToken:
    secret: [sha1]
  # They answer with a token that lets a machine take CI jobs, with those jobs' secrets.
  "*GetRunnerRegistrationToken":
    access: hidden
