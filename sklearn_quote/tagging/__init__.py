"""What is built on the learners."""
