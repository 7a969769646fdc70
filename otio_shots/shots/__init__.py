"""From features to boundaries."""
