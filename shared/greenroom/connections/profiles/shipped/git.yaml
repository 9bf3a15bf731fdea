# The Model Context Protocol's reference git server.
server: [mcp-git]
tools:
  git_add:
    preview: git_diff_unstaged
    unrelated: [files]
    note: These are all the unstaged changes. A file that git does not track yet is not among them.
    summary: Stage {files} in {repo_path}
  git_commit:
    preview: git_diff_staged
    unrelated: [message]
    note: These staged changes go to whichever branch is checked out when this is sent.
    summary: "Commit in {repo_path}: {message}"
  git_reset:
    preview: git_diff_staged
    summary: Unstage everything in {repo_path}
  git_create_branch:
    preview: git_branch
    with: "{repo_path: repo_path, branch_type: 'local'}"
    unrelated: [branch_name, base_branch]
    summary: Create the branch {branch_name} in {repo_path}
  git_checkout:
    preview: git_status
    summary: Switch {repo_path} to {branch_name}
