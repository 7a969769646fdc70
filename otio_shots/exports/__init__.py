"""From a timeline to the files that editors open."""
