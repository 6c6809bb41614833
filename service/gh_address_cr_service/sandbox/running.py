"""Builds the command line of bubblewrap or Docker, and holds the command to its limits."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import attrs

from gh_address_cr.api import Failure, FailureKind, cancelled_when, excerpt, run_child
from gh_address_cr_service.sandbox import mounts

Kind = Literal["bubblewrap", "docker", "none"]

_MB = 2**20
_MOST_OUTPUT = 100_000_000
_LARGEST_FILE = 1024 * _MB
_MOST_PROCESSES = 512
_ENVIRONMENT = {"LANG": "C.UTF-8", "PYTHONSAFEPATH": "1"}  # Or `python -m tool` would run the checkout's tool.py.
_START = 'exec "$@"'
_START_AND_SWEEP = """trap 'trap "" TERM; kill 0' EXIT; "$@"; exit"""  # With no sandbox to end what it leaves behind.
_DOCKER_VARIABLES = ("PATH", "HOME", "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "DOCKER_CERT_PATH")


@attrs.frozen(kw_only=True)
class Sandbox:
    kind: Kind
    seconds: float = 300
    memory_mb: int = 2048
    image: str = "python:3.15-slim"
    visible: tuple[Path, ...] = ()  # More to mount, read-only.
    hidden: tuple[Path, ...] = ()  # Masked, even inside something that is mounted.
    host_env: Mapping[str, str] = attrs.field(factory=lambda: os.environ, repr=False)

    def run(
        self,
        argv: Sequence[str],
        folder: Path,
        *,
        env: Mapping[str, str] = {},
        stdin: bytes = b"",
        writable: bool = True,
        shared: Sequence[Path] = (),
        cancelled: Callable[[], bool] = lambda: False,
    ) -> subprocess.CompletedProcess[bytes]:
        """Run *argv* in *folder*. It may write there if *writable*, in the *shared* folders, and in its own /tmp.

        Paths are the same inside as outside. Of the environment it gets only *env*, and a PATH.
        """
        places = {folder.resolve(): writable, **dict.fromkeys(shared, True)}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            name = f"gh-address-cr-{uuid4().hex}"
            line, outer_env = self._command_line(argv, places, {**_ENVIRONMENT, **env}, Path(scratch), name)
            limits: dict[str, Any] = {"seconds": self.seconds, "most_output": _MOST_OUTPUT, "watch": self._check_memory}
            try:
                with cancelled_when(cancelled):
                    done = run_child(line, cwd=folder, env=outer_env, stdin=stdin, **limits)
            except Failure as failure:
                if self.kind == "docker":  # In a context of its own, where the cancellation does not reach.
                    with suppress(Failure):
                        Context().run(run_child, [line[0], "rm", "--force", name], env=outer_env, seconds=60)
                raise self._in_our_words(failure) from None
        return subprocess.CompletedProcess(argv, done.returncode, done.stdout, done.stderr)

    def problem(self) -> str | None:
        """Why it cannot run a command on this machine."""
        if self.kind == "none":
            return None
        with tempfile.TemporaryDirectory() as folder:
            try:
                done = attrs.evolve(self, seconds=120).run(["/bin/sh", "-c", "true"], Path(folder))
            except Failure as failure:
                return failure.message
        return f"{excerpt(done.stderr.decode(errors='replace'), 300)} ({done.returncode})" if done.returncode else None

    @property
    def _search_path(self) -> str:
        """A relative entry would be taken from the checkout."""
        entries = self.host_env.get("PATH", os.defpath).split(os.pathsep)
        return os.pathsep.join(entry for entry in entries if Path(entry).is_absolute())

    def _find(self, program: str) -> str:
        if found := shutil.which(program, path=self._search_path):
            return found
        remedy = "Install it or make it executable, and check the service's PATH."
        raise Failure("PROGRAM_NOT_FOUND", f"`{program}` is not installed, or cannot be run.", remedy)

    def _command_line(
        self, argv: Sequence[str], places: Mapping[Path, bool], env: Mapping[str, str], scratch: Path, name: str
    ) -> tuple[list[str], dict[str, str]]:
        if self.kind == "docker":
            outer = {key: value for key, value in self.host_env.items() if key.startswith(_DOCKER_VARIABLES)}
            return [*self._docker(argv, places, env, name), *argv], {**env, **outer}
        wrapper = [self._find("bwrap")] if self.kind == "bubblewrap" else []
        argv = [self._find(argv[0]), *argv[1:]]
        wrapper += self._bubblewrap(argv, places, scratch) if wrapper else []
        if os.name == "posix":
            limits = f"ulimit -d {self.memory_mb * 1024}; ulimit -f {_LARGEST_FILE // 512}; ulimit -c 0"
            wrapper += ["/bin/sh", "-c", f"{limits}; {_START if wrapper else _START_AND_SWEEP}", "sh"]
        temporary = "/tmp" if self.kind == "bubblewrap" else str(scratch)
        return [*wrapper, *argv], {"PATH": self._search_path, "HOME": temporary, "TMPDIR": temporary, **env}

    def _bubblewrap(self, argv: Sequence[str], places: Mapping[Path, bool], scratch: Path) -> Iterator[str]:
        yield from ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
        yield from ("--proc", "/proc", "--dev", "/dev")
        yield from ("--bind", str(scratch), "/tmp", "--bind", str(scratch), "/dev/shm")
        wanted = [*mounts.system(), *mounts.installations(Path(argv[0]), self._search_path), *self._given(argv)]
        mounted = _outermost(wanted)
        for path in mounted:
            yield from ("--ro-bind-try", str(path), str(path))
        for secret in self._masked(mounted):
            yield from ("--tmpfs", str(secret)) if secret.is_dir() else ("--ro-bind", os.devnull, str(secret))
        for path, is_writable in places.items():
            yield from ("--bind" if is_writable else "--ro-bind", str(path), str(path))
        yield from ("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/")
        yield from ("--chdir", str(next(iter(places))), "--")

    def _docker(
        self, argv: Sequence[str], places: Mapping[Path, bool], env: Mapping[str, str], name: str
    ) -> Iterator[str]:
        yield from (self._find("docker"), "run", "--rm", "--init", "--interactive", "--name", name)
        yield from ("--network", "none", "--read-only", "--cap-drop", "ALL", "--security-opt", "no-new-privileges")
        yield from ("--memory", f"{self.memory_mb}m", "--memory-swap", f"{self.memory_mb}m")
        yield from ("--pids-limit", str(_MOST_PROCESSES), "--tmpfs", "/tmp:exec", "--env", "HOME=/tmp")
        yield from ("--user", f"{os.getuid()}:{os.getgid()}") if os.name == "posix" else ()
        mounted = _outermost(self._given(argv))
        for path, is_writable in {**dict.fromkeys(mounted, False), **places}.items():
            yield from ("--volume", f"{path}:{path}:{'rw' if is_writable else 'ro'}")
        for secret in self._masked(mounted):
            yield from ("--tmpfs", str(secret)) if secret.is_dir() else ("--volume", f"{os.devnull}:{secret}:ro")
        yield from (word for key in env for word in ("--env", key))  # Other users could list a value given here.
        # The container keeps its own time too, since it would outlive a service that is killed.
        yield from ("--workdir", str(next(iter(places))), "--entrypoint", "timeout", self.image)
        yield from ("-s", "KILL", str(int(self.seconds) + 10))

    def _given(self, argv: Sequence[str]) -> list[Path]:
        return [*self.visible, *mounts.named_files(argv)]

    def _masked(self, mounted: Sequence[Path]) -> list[Path]:
        """Each place at which something hidden would show. A mounted path may be a link."""
        secrets = [path.resolve() for path in self.hidden if os.access(path, os.F_OK)]
        pairs = [(path, path.resolve()) for path in mounted]
        return _outermost([at / s.relative_to(real) for s in secrets for at, real in pairs if s.is_relative_to(real)])

    def _check_memory(self, process: int) -> None:
        if _memory(process) > self.memory_mb * _MB:
            raise _over(f"went past its memory limit of {self.memory_mb} MB", "Raise `sandbox_memory_mb`.")

    def _in_our_words(self, failure: Failure) -> Failure:
        match failure.kind:
            case FailureKind.TIMED_OUT:
                return _over(f"ran past its time limit of {self.seconds:g} s", "Raise `sandbox_seconds`.")
            case FailureKind.TOO_LARGE:
                return _over(f"printed more than {_MOST_OUTPUT // 10**6} MB", "Run it on fewer files or rules.")
        return failure


def choose_sandbox(kind: Kind | None = None, like: Sandbox | None = None) -> Sandbox:
    """A sandbox that has been seen to work, with the settings of *like*. With no *kind*, it is never "none"."""
    kinds: tuple[Kind, ...] = (kind,) if kind else ("bubblewrap", "docker")
    problems = []
    for each in kinds:
        sandbox = attrs.evolve(like, kind=each) if like else Sandbox(kind=each)
        if not (problem := sandbox.problem()):
            return sandbox
        problems.append(f"{each}: {problem}")
    remedy = (
        "Install bubblewrap (`apt install bubblewrap`) and allow user namespaces, or install and start Docker."
        ' If you trust every pull request, set sandbox = "none".'
    )
    raise Failure("SANDBOX_UNAVAILABLE", f"No sandbox works. {' '.join(problems)}", remedy, waiting_on="installation")


def _outermost(paths: Sequence[Path]) -> list[Path]:
    normal = dict.fromkeys(Path(os.path.normpath(path)) for path in paths)
    return [path for path in normal if not any(parent in normal for parent in path.parents)]


def _memory(root: int) -> int:
    """The bytes that a process and its descendants hold, on Linux. `ulimit` bounds only each one by itself."""
    total, processes = 0, [str(root)]
    for process in processes:
        with suppress(OSError):
            status = Path("/proc", process, "status").read_bytes().splitlines()
            total += sum(int(line.split()[1]) for line in status if line.startswith((b"RssAnon:", b"RssShmem:")))
            for children in Path("/proc", process, "task").glob("*/children"):
                processes += children.read_text(encoding="ascii").split()
    return total * 1024


def _over(what: str, remedy: str) -> Failure:
    return Failure("SANDBOX_LIMIT", f"The command {what}, and was stopped.", remedy)
