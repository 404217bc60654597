"""A model's whole tokenizer, read from its tokenizer.json."""
