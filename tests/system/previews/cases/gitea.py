"""Gitea's writes. A scene starts with `owner`, `repo`, `org` and `username`, which tests share."""

from dataclasses import replace

from tests.harness.running import eventually
from tests.system.previews.table import WORD, Case, Thing, as_text, get, in_base64, let, send

R, ORG = "/repos/{owner}/{repo}", "/orgs/{org}"
SHARED = {"owner": "sample", "repo": "shared", "org": "samples", "username": "colleague"}
PERSON = {"email": "{username}@example.com", "username": "{username}", "password": "made-up-{word}"}
PREPARE = [
    send("POST", "/user/repos", {"name": "{repo}", "auto_init": True, "default_branch": "main"}),
    send("POST", "/orgs", {"username": "{org}"}),
    send("POST", "/admin/users", PERSON),
]
TIMES = "updated_at updated"


def record(path, collection, fields, *changes, after=(), maintained="", **kept):
    """What a POST to `collection` makes, and a colleague changes with a PATCH to `path`."""
    make = [*after, send("POST", collection, fields, **(kept or {"id": "id"}))]
    colleague = [send("PATCH", path, each) for each in changes]
    return Thing(get(path), make, colleague, f"{TIMES} {maintained}")


def listed(path, *adds, after=()):
    """A collection that has one item, and to which a colleague adds another."""
    return Thing(get(path), [*after, *adds], [lambda scene: [each(scene) for each in adds]], TIMES)


def new(tool, thing, body):
    """It is shown beside what will hold it."""
    return Case(tool, "context", thing, body)


DESCRIBED, TITLED, BODY = {"description": WORD}, {"title": WORD}, {"body": WORD}
NAMED = {"name": WORD}

REPO = record(
    R,
    "/user/repos",
    NAMED | DESCRIBED,
    DESCRIBED,
    {"website": "https://{word}.example"},
    repo="name",
)
SETTINGS = {"description": WORD, "private": True, "has_wiki": False}
TOPICS = listed(
    f"{R}/topics",
    send("PUT", f"{R}/topics/{WORD}"),
    after=[*REPO.make, send("PUT", f"{R}/topics/{{topic}}")],
)
ORGANIZATION = record(
    ORG,
    "/orgs",
    {"username": WORD, "location": WORD} | DESCRIBED,
    DESCRIBED,
    {"location": WORD},
    org="name",
)
TEAM_FIELDS = NAMED | DESCRIBED | {"permission": "read", "units": ["repo.code"]}
TEAM = record("/teams/{id}", f"{ORG}/teams", TEAM_FIELDS, NAMED | DESCRIBED)
# Gitea lists a team's units in another order each time.
TEAMS = replace(listed(f"{ORG}/teams", *TEAM.make, after=ORGANIZATION.make), ordered=False)
PROFILE = Thing(
    get("/user/settings"),
    colleague=[send("PATCH", "/user/settings", each) for each in (DESCRIBED, {"location": WORD})],
)
USER = Thing(
    get("/users/{username}"),
    [let(username=WORD), send("POST", "/admin/users", PERSON)],
    [
        send(
            "PATCH",
            "/admin/users/{username}",
            {"login_name": "{username}", "source_id": 0} | DESCRIBED,
        )
    ],
)

LABEL_FIELDS = NAMED | DESCRIBED | {"color": "00aabb"}
LABEL = record(f"{R}/labels/{{id}}", f"{R}/labels", LABEL_FIELDS, NAMED, DESCRIBED)
ORG_LABEL = record(f"{ORG}/labels/{{id}}", f"{ORG}/labels", LABEL_FIELDS, NAMED, DESCRIBED)
ARCHIVED = send("PATCH", f"{ORG}/labels/{{id}}", {"is_archived": True})
ARCHIVED_LABEL = replace(ORG_LABEL, make=[*ORG_LABEL.make, ARCHIVED], colleague=[])
MILESTONE = record(
    f"{R}/milestones/{{id}}",
    f"{R}/milestones",
    TITLED | DESCRIBED,
    TITLED,
    DESCRIBED,
    maintained="closed_at",
)

I = f"{R}/issues/{{index}}"  # noqa: E741
ISSUE = record(
    I,
    f"{R}/issues",
    TITLED | BODY,
    TITLED,
    BODY,
    maintained="closed_at content_version",
    index="number",
)
COMMENT = record(f"{R}/issues/comments/{{id}}", f"{I}/comments", BODY, BODY, after=ISSUE.make)
LABELS = listed(
    f"{I}/labels", *LABEL.make, send("POST", f"{I}/labels", {"labels": ["{id}"]}), after=ISSUE.make
)
COMMENTS = listed(f"{I}/comments", send("POST", f"{I}/comments", BODY), after=ISSUE.make)
TRACKED = listed(f"{I}/times", send("POST", f"{I}/times", {"time": 60}, id="id"), after=ISSUE.make)


def reactions(path, after):
    first, second, third = (send("POST", path, {"content": it}) for it in ("+1", "eyes", "heart"))
    return Thing(get(path), [*after, first, second], [third])


REACTIONS = reactions(f"{I}/reactions", ISSUE.make)
COMMENT_REACTIONS = reactions(f"{R}/issues/comments/{{id}}/reactions", COMMENT.make)


def attachment(path, after):
    upload = send("POST", path, files={"attachment": ("sample.txt", b"Sample")}, attachment_id="id")
    one = f"{path}/{{attachment_id}}"
    rename = send("PATCH", one, FILE_NAME)
    return Thing(get(one), [*after, upload], [rename], "browser_download_url")


FILE_NAME = {"name": "{word}.txt"}
RELEASE_FIELDS = NAMED | BODY | {"tag_name": "{tag}", "target_commitish": "main"}
RELEASE = record(f"{R}/releases/{{id}}", f"{R}/releases", RELEASE_FIELDS, NAMED, BODY)
ISSUE_FILE = attachment(f"{I}/assets", ISSUE.make)
COMMENT_FILE = attachment(f"{R}/issues/comments/{{id}}/assets", COMMENT.make)
RELEASE_FILE = attachment(f"{R}/releases/{{id}}/assets", RELEASE.make)


def variable(owner):
    path, value = f"{owner}/actions/variables/{{variablename}}", {"value": WORD} | DESCRIBED
    make = [let(variablename=lambda scene: scene["word"].upper()), send("POST", path, value)]
    return Thing(get(path), make, [send("PUT", path, value)])


REPO_VARIABLE, ORG_VARIABLE, USER_VARIABLE = map(variable, (R, ORG, "/user"))


def unmade(thing):
    """The same thing before it exists. The colleague makes it."""
    return replace(thing, make=thing.make[:-1], colleague=thing.make[-1:])


# A hook is never active, and its address is that of the Gitea under test.
HOOK_FIELDS = {"type": "gitea", "active": False, "config": {"url": "{url}", "content_type": "json"}}
FILTER = {"branch_filter": WORD}


def hook(owner):
    fields = HOOK_FIELDS | FILTER | {"events": ["push", "fork", "delete"]}
    thing = record(f"{owner}/hooks/{{id}}", f"{owner}/hooks", fields, FILTER)

    def read(scene):
        """Gitea lists a hook's events in another order each time."""
        found = thing.read(scene)
        return found and found | {"events": sorted(found["events"])}

    return replace(thing, read=read)


REPO_HOOK, ORG_HOOK, USER_HOOK = map(hook, (R, ORG, "/user"))
APP_FIELDS = NAMED | {"redirect_uris": ["https://{word}.example"], "confidential_client": True}
APP = record("/user/applications/oauth2/{id}", "/user/applications/oauth2", APP_FIELDS, APP_FIELDS)
PATTERNS = {"protected_file_patterns": WORD}
RULE = record(
    f"{R}/branch_protections/{{name}}",
    f"{R}/branch_protections",
    {"rule_name": "{name}"},
    PATTERNS,
    {"required_approvals": 3},
)
TAG_RULE_FIELDS = {"name_pattern": WORD, "whitelist_usernames": ["{owner}"]}
TAG_RULE = record(
    f"{R}/tag_protections/{{id}}", f"{R}/tag_protections", TAG_RULE_FIELDS, {"name_pattern": WORD}
)

F, TEXT = f"{R}/contents/{{filepath}}", {"content": in_base64("{word}\n")}
BRANCH_OFF = send("POST", f"{R}/branches", {"new_branch_name": "{branch}"})
ON_BRANCH, KNOWN = {"branch": "{branch}"}, {"sha": "{sha}"}
COMMITTED = "sha size last_commit_sha last_committer_date last_author_date git_url git"
FILE = Thing(
    as_text(get(F), "content"),
    [send("POST", F, TEXT, sha="content.sha")],
    [send("PUT", F, TEXT | KNOWN)],
    COMMITTED,
)
# The file is on the main branch too, with another text.
BRANCH_FILE = Thing(
    as_text(get(f"{F}?ref={{branch}}"), "content"),
    [*FILE.make, BRANCH_OFF, send("PUT", F, TEXT | KNOWN | ON_BRANCH, sha="content.sha")],
    [send("PUT", F, TEXT | KNOWN | ON_BRANCH)],
    COMMITTED,
)
PUSH = send("POST", f"{R}/contents/{WORD}", TEXT | ON_BRANCH)
BRANCH = Thing(get(f"{R}/branches/{{branch}}"), [BRANCH_OFF], [PUSH])
TAG_FIELDS = {"tag_name": "{tag}", "message": WORD, "target": "main"}
TAG_IT = send("POST", f"{R}/tags", TAG_FIELDS)
TAG = Thing(
    get(f"{R}/tags/{{tag}}"),
    [TAG_IT],
    [lambda scene: [send("DELETE", f"{R}/tags/{{tag}}")(scene), TAG_IT(scene)]],
)
PULL_FIELDS = TITLED | BODY | {"head": "{branch}", "base": "main"}
PULL = record(
    f"{R}/pulls/{{index}}",
    f"{R}/pulls",
    PULL_FIELDS,
    TITLED,
    BODY,
    after=[BRANCH_OFF, PUSH],
    maintained="mergeable",
    index="number",
)
PAGE_FIELDS = {"title": "{pageName}", "content_base64": in_base64(WORD)}
PAGE = record(
    f"{R}/wiki/page/{{pageName}}",
    f"{R}/wiki/new",
    PAGE_FIELDS,
    PAGE_FIELDS,
    maintained="last_commit commit_count",
)
PAGE.read = as_text(PAGE.read, "content_base64")


def mergeable(scene):
    """Gitea works this out in the background, and refuses a merge until then."""
    eventually(lambda: PULL.read(scene)["mergeable"], seconds=30)


def commits(scene):
    return {"head": BRANCH.read(scene)["commit"]["id"], "merged": PULL.read(scene)["merged"]}


MERGE = Thing(commits, [*PULL.make, mergeable], [PUSH])


CASES = [
    Case(
        "createCurrentUserRepo",
        "none",
        replace(
            unmade(REPO),
            make=[let(repo=WORD)],
            colleague=[send("POST", "/user/repos", {"name": "{repo}"})],
        ),
        {"name": "{repo}"} | DESCRIBED,
    ),
    Case("repoEdit", "exact", REPO, SETTINGS),
    Case("repoDelete", "exact", REPO),
    Case("repoUpdateTopics", "exact", TOPICS, {"topics": [WORD]}),
    Case("repoAddTopic", "context", replace(TOPICS, make=[*TOPICS.make, let(topic=WORD)])),
    Case("repoDeleteTopic", "context", TOPICS),
    Case("orgEdit", "exact", ORGANIZATION, DESCRIBED | {"location": WORD}),
    Case("orgEdit", "exact", ORGANIZATION, DESCRIBED, about="in part"),
    Case("orgDelete", "exact", ORGANIZATION),
    new("orgCreateTeam", TEAMS, TEAM_FIELDS),
    Case("orgEditTeam", "exact", TEAM, NAMED | DESCRIBED),
    Case("orgDeleteTeam", "exact", TEAM),
    Case("updateUserSettings", "exact", PROFILE, DESCRIBED | {"full_name": WORD}),
    Case(
        "adminEditUser", "context", USER, {"login_name": "{username}", "source_id": 0} | DESCRIBED
    ),
    Case("adminDeleteUser", "context", USER),
    new("issueCreateLabel", listed(f"{R}/labels", *LABEL.make, after=REPO.make), LABEL_FIELDS),
    Case("issueEditLabel", "exact", LABEL, NAMED | {"color": "ff0000"}),
    Case("issueEditLabel", "context", LABEL, {"color": "#ff0000"}, about="tidied"),
    Case("issueDeleteLabel", "exact", LABEL),
    new(
        "orgCreateLabel",
        listed(f"{ORG}/labels", *ORG_LABEL.make, after=ORGANIZATION.make),
        LABEL_FIELDS,
    ),
    Case("orgEditLabel", "exact", ORG_LABEL, DESCRIBED),
    Case("orgEditLabel", "exact", ARCHIVED_LABEL, DESCRIBED, "archived"),
    Case("orgDeleteLabel", "exact", ORG_LABEL),
    new(
        "issueCreateMilestone", listed(f"{R}/milestones", *MILESTONE.make, after=REPO.make), TITLED
    ),
    Case("issueEditMilestone", "exact", MILESTONE, TITLED | {"state": "closed"}),
    Case("issueDeleteMilestone", "exact", MILESTONE),
    new("issueCreateIssue", listed(f"{R}/issues", *ISSUE.make, after=REPO.make), TITLED),
    Case("issueEditIssue", "exact", ISSUE, BODY | {"state": "closed"}),
    # People and milestones are written by name or number, and read as objects.
    Case("issueEditIssue", "context", ISSUE, {"assignees": ["{owner}"]}, about="assignees"),
    Case(
        "issueEditIssue",
        "context",
        replace(ISSUE, make=[*MILESTONE.make, *ISSUE.make]),
        {"milestone": "{id}"},
        about="milestone",
    ),
    Case("issueDelete", "exact", ISSUE),
    Case("issueEditIssueDeadline", "context", ISSUE, {"due_date": "2040-01-02T00:00:00Z"}),
    Case("issueLockIssue", "context", ISSUE, {"lock_reason": "Resolved"}),
    Case(
        "issueUnlockIssue",
        "context",
        replace(ISSUE, make=[*ISSUE.make, send("PUT", f"{I}/lock", {})]),
    ),
    new("issueCreateComment", COMMENTS, BODY),
    Case("issueEditComment", "exact", COMMENT, BODY),
    Case("issueDeleteComment", "exact", COMMENT),
    Case("issueEditCommentDeprecated", "exact", COMMENT, BODY),
    Case("issueDeleteCommentDeprecated", "context", COMMENT),
    new("issueAddLabel", replace(LABELS, make=[*LABELS.make, *LABEL.make]), {"labels": ["{id}"]}),
    Case(
        "issueReplaceLabels",
        "context",
        replace(LABELS, make=[*LABELS.make, *LABEL.make]),
        {"labels": ["{id}"]},
    ),
    Case("issueRemoveLabel", "context", LABELS),
    Case("issueClearLabels", "context", LABELS),
    new("issueAddTime", TRACKED, {"time": 90}),
    Case("issueDeleteTime", "context", TRACKED),
    Case("issueResetTime", "context", TRACKED),
    new("issuePostIssueReaction", REACTIONS, {"content": "rocket"}),
    # The body picks one reaction of those that the same path lists.
    Case("issueDeleteIssueReaction", "context", REACTIONS, {"content": "eyes"}),
    new("issuePostCommentReaction", COMMENT_REACTIONS, {"content": "rocket"}),
    Case("issueDeleteCommentReaction", "context", COMMENT_REACTIONS, {"content": "eyes"}),
    Case("issueEditIssueAttachment", "exact", ISSUE_FILE, FILE_NAME),
    Case("issueDeleteIssueAttachment", "exact", ISSUE_FILE),
    Case("issueEditIssueCommentAttachment", "exact", COMMENT_FILE, FILE_NAME),
    Case("issueDeleteIssueCommentAttachment", "exact", COMMENT_FILE),
    new(
        "repoCreateRelease",
        replace(unmade(RELEASE), read=get(f"{R}/releases/tags/{{tag}}")),
        RELEASE_FIELDS,
    ),
    Case("repoEditRelease", "exact", RELEASE, BODY | {"prerelease": True}),
    Case("repoDeleteRelease", "exact", RELEASE),
    Case("repoDeleteReleaseByTag", "exact", RELEASE),
    Case("repoEditReleaseAttachment", "exact", RELEASE_FILE, FILE_NAME),
    Case("repoDeleteReleaseAttachment", "exact", RELEASE_FILE),
    # A variable is written as `value`, and read as `data`.
    new("createRepoVariable", unmade(REPO_VARIABLE), {"value": WORD}),
    Case("updateRepoVariable", "exact", REPO_VARIABLE, {"value": WORD}),
    Case("deleteRepoVariable", "exact", REPO_VARIABLE),
    new("createOrgVariable", unmade(ORG_VARIABLE), {"value": WORD}),
    Case("updateOrgVariable", "exact", ORG_VARIABLE, {"value": WORD}),
    Case("deleteOrgVariable", "exact", ORG_VARIABLE),
    new("createUserVariable", unmade(USER_VARIABLE), {"value": WORD}),
    Case("updateUserVariable", "exact", USER_VARIABLE, {"value": WORD}),
    Case("deleteUserVariable", "exact", USER_VARIABLE),
    Case("repoEditHook", "exact", REPO_HOOK, FILTER),
    Case("repoDeleteHook", "exact", REPO_HOOK),
    Case("orgEditHook", "exact", ORG_HOOK, FILTER | {"config": {"content_type": "form"}}),
    Case("orgDeleteHook", "exact", ORG_HOOK),
    Case("userEditHook", "exact", USER_HOOK, FILTER | {"events": ["create"]}),
    Case("userEditHook", "exact", USER_HOOK, {"events": ["create"]}, about="in part"),
    Case(
        "userEditHook", "context", USER_HOOK, FILTER | {"events": ["issues"]}, "a group of events"
    ),
    Case("userDeleteHook", "exact", USER_HOOK),
    Case("userUpdateOAuth2Application", "exact", APP, APP_FIELDS),
    Case(
        "userUpdateOAuth2Application", "exact", APP, NAMED | {"redirect_uris": ["{url}"]}, "in part"
    ),
    Case("userDeleteOAuth2Application", "exact", APP),
    new("repoCreateBranchProtection", unmade(RULE), {"rule_name": "{name}"} | PATTERNS),
    Case("repoEditBranchProtection", "exact", RULE, PATTERNS | {"block_on_outdated_branch": True}),
    Case("repoDeleteBranchProtection", "exact", RULE),
    Case("repoEditTagProtection", "exact", TAG_RULE, {"name_pattern": WORD}),
    Case("repoDeleteTagProtection", "exact", TAG_RULE),
    new("repoCreateFile", unmade(FILE), TEXT),
    Case("repoUpdateFile", "exact", FILE, TEXT | KNOWN),
    Case("repoUpdateFile", "exact", BRANCH_FILE, TEXT | KNOWN | ON_BRANCH, "on a branch"),
    Case("repoDeleteFile", "exact", FILE, KNOWN),
    Case("repoDeleteFile", "exact", BRANCH_FILE, KNOWN | ON_BRANCH, "on a branch"),
    new("repoCreateBranch", unmade(BRANCH), {"new_branch_name": "{branch}"}),
    Case("repoDeleteBranch", "exact", BRANCH),
    new("repoCreateTag", unmade(TAG), TAG_FIELDS),
    Case("repoDeleteTag", "exact", TAG),
    Case("repoEditPullRequest", "exact", PULL, TITLED),
    Case("repoMergePullRequest", "context", MERGE, {"Do": "merge"}),
    Case("repoEditWikiPage", "exact", PAGE, PAGE_FIELDS),
    Case("repoEditWikiPage", "exact", PAGE, {"title": "{pageName}"}, "in part"),
    Case("repoDeleteWikiPage", "exact", PAGE),
]
LASTING = """
    createCurrentUserRepo repoDelete orgDelete orgDeleteTeam adminEditUser adminDeleteUser
    issueEditLabel-tidied issueDeleteLabel orgDeleteLabel issueDeleteMilestone
    issueEditIssue-assignees issueEditIssue-milestone issueDelete issueEditIssueDeadline
    issueUnlockIssue issueDeleteComment issueDeleteCommentDeprecated issueDeleteTime issueResetTime
    issueDeleteIssueReaction issueDeleteCommentReaction issueDeleteIssueAttachment
    issueDeleteIssueCommentAttachment repoCreateRelease repoDeleteRelease repoDeleteReleaseByTag
    repoDeleteReleaseAttachment repoDeleteHook orgDeleteHook userEditHook-a-group-of-events
    userDeleteHook userUpdateOAuth2Application userUpdateOAuth2Application-in-part
    userDeleteOAuth2Application repoDeleteBranchProtection repoDeleteTagProtection repoDeleteBranch
    repoDeleteTag repoMergePullRequest repoDeleteWikiPage
"""
