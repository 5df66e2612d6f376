"""What a solver can use besides search: a browser, MCP servers and a sandbox. Nothing here knows of runs."""
