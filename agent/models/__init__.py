"""Chat models and embeddings."""
