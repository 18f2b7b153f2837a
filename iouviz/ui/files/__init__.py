"""Opening files, and saying how they were read. Inspect and Evaluate share it."""
