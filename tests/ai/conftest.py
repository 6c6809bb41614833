import pytest

from harness import FILE, User, source


class Author(User):
    """A user whose every provider is the scripted model."""

    def review(self, *flags, model="openai:scripted"):
        return self.run("review", "--model", model, *flags)

    def kept_workspace(self, *flags):
        return self.review("--keep-workspace", *flags).ok().stderr.rpartition(" kept in ")[2].strip()


@pytest.fixture
def author_of(twin, model):
    def author(pull):
        user = Author(twin, pull)
        user.env |= model.env()
        return user

    return author


@pytest.fixture
def user(author_of, repo):
    return author_of(repo.add_pull({FILE: source()}))
