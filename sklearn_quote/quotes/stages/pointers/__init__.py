"""The default proposer, whose models point to the bounds of each content and source."""
