"""Review lanes: routes a pull request to reviewers, and keeps who is waiting on whom. They never write to a forge."""
