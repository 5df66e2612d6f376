"""The views of the Memory page."""
