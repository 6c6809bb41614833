"""GitLab: gitlab.com and self-managed servers, through the REST API."""
