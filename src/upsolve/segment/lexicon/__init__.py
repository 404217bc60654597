"""What a Lexicon is made of, and the jobs that it hands off."""
