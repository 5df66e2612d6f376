"""Views of a run that need no web framework, shared by the dashboard and the exports."""
