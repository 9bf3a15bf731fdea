"""The writes of the git MCP server. A scene's `direct` is a folder of its own."""

import os
import subprocess

from tests.system.previews.cases.filesystem import write
from tests.system.previews.table import Case, Thing

# Neither the server nor the test may depend on the git settings of whoever runs them.
ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Sample"), ("EMAIL", "sample@example.com"))
}


def git(words):
    def step(scene):
        command = ["git", "-C", scene.direct, *scene.fill(words).split()]
        return subprocess.check_output(command, text=True, env=os.environ | ENVIRONMENT)

    return step


def added(words, scene):
    return [line for line in git(words)(scene).splitlines() if line.startswith("+")]


def state(scene):
    return {
        "branches": git("branch --format=%(refname)%(objectname)")(scene),
        "head": git("branch --show-current")(scene),
        "committed": added("log --all --patch", scene),
        "staged": added("diff --staged", scene),
        "edited": added("diff", scene),
    }


EDIT, STAGE, COMMIT = write("notes.txt", "{word}\n"), git("add ."), git("commit -qam {word}")


def stage_more(scene):
    EDIT(scene)
    STAGE(scene)


def commit_more(scene):
    EDIT(scene)
    COMMIT(scene)


START = [git("init -qb main"), EDIT, STAGE, COMMIT, git("branch other")]
CLEAN = Thing(state, START, [EDIT, commit_more, git("branch {new} other")])
EDITED = Thing(state, [*START, EDIT], [EDIT, stage_more])
STAGED = Thing(state, [*START, EDIT, STAGE], [EDIT, stage_more])

REPO = {"repo_path": "{folder}"}

CASES = [
    Case("git_add", "context", EDITED, REPO | {"files": ["."]}),
    Case("git_commit", "context", STAGED, REPO | {"message": "{word}"}),
    Case("git_reset", "context", STAGED, REPO),
    Case("git_create_branch", "context", CLEAN, REPO | {"branch_name": "{new}"}),
    Case("git_checkout", "context", CLEAN, REPO | {"branch_name": "other"}),
]
