"""A solver's further actions, each from the model's choice to evidence. `agent/tools` does the outside work."""
