"""The proposer that tags the words around each cue. Files of format version 1 hold one."""
