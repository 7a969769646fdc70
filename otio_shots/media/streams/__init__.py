"""Media that comes as it is made: pipes, URLs and pushed frames, and recordings of them."""
