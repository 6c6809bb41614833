"""What names a repository and a pull request."""

import attrs


@attrs.frozen(kw_only=True)
class Repository:
    """One on this machine has no host."""

    provider: str  # The provider's name.
    host: str
    name: str  # Such as `acme/widgets`.

    @property
    def key(self) -> str:
        return f"{self.host}/{self.name}".lower()


@attrs.frozen(kw_only=True)
class Target:
    """Names one pull request. `words` name it on a command line, and `Provider.parse(words)` gives it back."""

    repository: Repository
    number: str
    url: str
    words: tuple[str, ...]
    sign: str = "#"  # What the forge writes before the number.

    @property
    def key(self) -> str:
        return f"{self.repository.key}#{self.number}"

    def __str__(self) -> str:
        return f"{self.repository.name}{self.sign}{self.number}"
