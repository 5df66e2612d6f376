"""The commands of `memento`. Each imports the Desk only when it runs, so that `--help` is instant."""
