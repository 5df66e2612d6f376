"""The Research page for one run."""
