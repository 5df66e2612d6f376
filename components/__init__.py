"""Streamlit building blocks that the pages compose."""
