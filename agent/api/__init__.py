"""The HTTP API. Like a page, it only calls the Desk, which checks the role."""
