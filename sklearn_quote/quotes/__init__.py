"""The quotation task: from words to candidates to quotations."""
