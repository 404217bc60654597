"""The steps that a tokenizer.json can name, in plain Python, each as `tokenizers` runs it."""
