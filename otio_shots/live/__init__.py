"""The streaming filter: it drives the pipeline while a source runs, and reports as it goes."""
