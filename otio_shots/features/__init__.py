"""From thumbnails to numbers, held only within a window of time."""
