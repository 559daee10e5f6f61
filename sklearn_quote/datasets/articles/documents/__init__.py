"""Documents: Word, RTF, PDF, mail, web pages, and the downloads of news databases."""
