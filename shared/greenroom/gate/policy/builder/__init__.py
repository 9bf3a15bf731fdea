"""Making and changing a policy's rules without typing YAML, and reading them back in words."""
