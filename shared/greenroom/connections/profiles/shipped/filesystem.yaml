# The Model Context Protocol's reference filesystem server.
server: [secure-filesystem-server]
tools:
  write_file:
    preview: read_text_file
    with: "{path: path}"
    after: content
    summary: Write {path}
    undo: write_file
    undo_with: "{path: arguments.path, content: before}"
  edit_file:
    dry_run_with: {dryRun: true}
    note: If the file has Windows line endings, this also makes them all Unix ones.
    summary: Edit {path}
  move_file:
    preview: read_multiple_files
    with: "{paths: [source, destination]}"
    summary: Move {source} to {destination}
    undo: move_file
    undo_with: "{source: arguments.destination, destination: arguments.source}"
  create_directory:
    preview: list_directory
    summary: Create the folder {path}
