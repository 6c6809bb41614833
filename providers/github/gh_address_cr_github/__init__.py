"""GitHub: github.com, ghe.com and Enterprise Server, with stacked pull requests."""
