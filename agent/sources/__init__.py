"""Where evidence comes from: the web and the library."""
