"""One module for each format that we take back. Its `parse` raises a ValueError that gives the cause."""
