"""The command line, with the local stack, projects and operations beneath it."""
