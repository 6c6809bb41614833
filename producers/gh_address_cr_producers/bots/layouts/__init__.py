"""What each bot's postings look like, in the words of `rules.py`. None of these layouts is promised."""
