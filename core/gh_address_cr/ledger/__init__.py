"""The record of one pull request: hash-chained events, their fold, and where they are kept."""
