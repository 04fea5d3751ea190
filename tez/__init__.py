"""Ask a table a question in Uzbek, Russian or English."""
