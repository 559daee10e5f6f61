"""Speaker resolution: link a quotation's source to the fullest name that its article gives."""
