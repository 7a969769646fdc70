"""Many videos: finding them, and running their jobs on this machine or on a cluster."""
