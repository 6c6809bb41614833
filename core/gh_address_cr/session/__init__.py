"""One pull request, and how it is found."""
