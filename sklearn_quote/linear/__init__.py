"""Linear structured learners."""
