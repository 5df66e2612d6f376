"""Plain-text analysis that needs no model."""
