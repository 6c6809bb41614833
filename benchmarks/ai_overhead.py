"""Times the whole `review` command on a 300-file change, with a model that answers at once."""

import compileall
import statistics
import time

from harness import ROOT, User, source
from standins.github import GitHubTwin
from standins.model import ModelServer, finding, refute, submit

FILES, RUNS = 300, 7


def one_finding_in_each_part(request):
    if request.is_verifying:
        return refute()
    path = request.prompt.partition("\n=== ")[2].split()[0]
    return submit(finding(path, 1, "value_1 = load(1, 0)"))


def main():
    for package in ROOT.glob("*/**/gh_address_cr*/"):
        compileall.compile_dir(package, quiet=2)
    with GitHubTwin() as twin, ModelServer(one_finding_in_each_part) as model:
        pull = twin.add_repo().add_pull({f"pkg{n // 20}/module_{n}.py": source(lines=30) for n in range(FILES)})
        user = User(twin, pull)
        user.env |= model.env()
        print(f"| {FILES} files | Model | Requests | Median of {RUNS} | Slowest |\n|---|---|---|---|---|")
        for forge, target in (("GitHub", user.target), ("local", ["local"])):
            for name in ("openai:instant", "anthropic:instant"):
                times = []
                for _ in range(RUNS + 1):
                    model.requests.clear()
                    started = time.perf_counter()
                    user.run("review", *target, "--model", name, target=False).ok()
                    times.append(time.perf_counter() - started)
                median, slowest = statistics.median(times[1:]), max(times[1:])
                print(f"| {forge} | {name} | {len(model.requests)} | {median:.2f} s | {slowest:.2f} s |")


if __name__ == "__main__":
    main()
