"""The pages and their parts: the only package that imports Streamlit."""
