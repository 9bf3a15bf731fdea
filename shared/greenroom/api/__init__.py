"""The ways in. They translate a request, and hold no rules."""
