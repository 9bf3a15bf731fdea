"""What a person does with a proposal: look at it, decide it, and put a failure right."""
