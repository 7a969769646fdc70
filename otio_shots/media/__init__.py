"""From a source to numbered thumbnails. The only stage that decodes."""
