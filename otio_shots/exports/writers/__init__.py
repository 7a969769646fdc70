"""One module for each format. Its `render(cuts, warn)` returns the file, or a list of its parts."""
