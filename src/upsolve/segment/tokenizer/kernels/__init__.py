"""The compiled loops of the tokenizer."""
