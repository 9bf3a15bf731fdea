# The Model Context Protocol's reference filesystem server.
server: [secure-filesystem-server]
tools:
  write_file:
    preview: read_text_file
    with: "{path: path}"
    after: content
    summary: Write {path}
  edit_file:
    dry_run_with: {dryRun: true}
    # It rewrites the whole file, and its diff compares two texts that it has already tidied.
    exact_when: "`false`"
    note: >-
      Anywhere in the file, it also turns Windows line endings into Unix ones, and replaces
      bytes that are not UTF-8.
    summary: Edit {path}
  move_file:
    preview: read_multiple_files
    with: "{paths: [source, destination]}"
    note: An ENOENT error below means that there is no file at that path.
    summary: Move {source} to {destination}
    undo: move_file
    undo_with: "{source: arguments.destination, destination: arguments.source}"
  create_directory:
    preview: list_directory
    summary: Create the folder {path}
