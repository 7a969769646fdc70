"""The review page: one HTML file in which to see and correct a cut list."""
