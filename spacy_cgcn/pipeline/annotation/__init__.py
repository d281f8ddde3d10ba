"""From texts and `Doc`s to what the tagger reads, and from its answers back to them."""
