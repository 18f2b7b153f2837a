"""Inspect: one image, and why each prediction did or didn't count."""
