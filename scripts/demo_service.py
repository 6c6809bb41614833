"""A working dashboard on a stand-in GitHub and a scripted model, with sample pull requests. It needs no account."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

from gh_address_cr_service.lanes import flow, people, reports, routing
from gh_address_cr_service.service import Service
from gh_address_cr_service.tasks.flow import create_task
from harness import PROGRAM
from standins.github import GitHubTwin
from standins.model import Call, ModelServer, finding, refute, submit

YOU = "maintainer"
OTHERS = ("contributor", "dba", "docs-editor")
CONFIG = """\
# Only the scripted model reads these samples, and none of their code runs.
sandbox = "none"
poll_seconds = 5
default_instructions = "Report only what would hurt in production."

[tasks]
models = ["openai:scripted"]

[reviewer.security-agent]
model = "openai:scripted"

[[repository]]
name = "acme/shop"

# Money is reviewed by the model first.
[[repository.lane]]
name = "payments"
reviewers = ["security-agent", "maintainer"]
instructions = "Check amounts and rounding."
paths = ["billing/**"]
labels = ["billing"]

[[repository.lane]]
name = "database"
reviewers = ["maintainer", "dba"]
instructions = "Every migration must be reversible."
paths = ["**/*.sql"]

[[repository.lane]]
name = "docs"
reviewers = ["docs-editor"]
paths = ["docs/**"]

[[repository]]
name = "acme/storefront"
models = ["openai:scripted"]

[[repository.lane]]
name = "frontend"
reviewers = ["maintainer", "designer"]
instructions = "Try it by keyboard."
min_files = 1
"""
ROUNDING = "cents = int(amount * 100)"
CODE = "ready = True\n"
# Repository, title, author, files, and the report of each lane that a person reviews.
SAMPLES = (
    ("shop", "Explain the returns policy", "contributor", ["docs/returns.md"], "done"),
    ("storefront", "Lazy-load product images", "contributor", ["gallery.js"], "done"),
    ("shop", "Add an index on orders by customer", YOU, ["migrations/041_orders.sql"], "wait_author"),
    ("shop", "Retry declined cards once", "contributor", ["billing/retry.py", "docs/cards.md"], None),
    ("storefront", "Keep focus inside the cart drawer", "contributor", ["cart.js"], None),
    ("shop", "Convert refunds to cents", YOU, ["billing/refund.py"], None),
    ("shop", "Store tax rates for each region", "contributor", ["billing/tax.py", "migrations/042_tax.sql"], None),
)
DESCRIPTION = "{}.\n\nCustomers asked for this. It is covered by tests, and can be rolled back."
NOTES = {"done": "Reads well.", "wait_author": "Please build it concurrently, so that it does not lock the table."}


def scripted_model(request):
    if "valid" in request.tools["submit_review"]["properties"]:
        cause = {"cause": "The total is cut off, not rounded.", "path": "billing/total.py", "line": 1}
        verdict = {"valid": True, "summary": "Totals can be one cent short.", "missing": ["An order that shows it."]}
        return Call("submit_review", verdict | cause)
    if request.is_verifying:
        return refute()
    if ROUNDING not in request.prompt:
        return submit(summary="Nothing here would hurt in production.")
    body = "19.99 * 100 is 1998.99…, so the customer gets 1998 cents. Use Decimal, and round."
    found = finding("billing/refund.py", 1, ROUNDING, "A refund can lose a cent", body=body)
    return submit(found, summary="One amount is truncated.")


def add_samples(twin, service):
    """Returns the URL of a pull request that is left to submit."""
    repos = {name: twin.add_repo(f"acme/{name}") for name in ("shop", "storefront", "warehouse")}
    shop = repos["shop"]
    shop.commit("main", {"billing/total.py": "total = int(price * 100)\n"})
    for name, title, author, paths, status in SAMPLES:
        files = {path: f"{ROUNDING}\n" if "refund" in path else CODE for path in paths}
        pull = repos[name].add_pull(files, title=title, author=author, body=DESCRIPTION.format(title))
        target = routing.target_of(service, f"{pull.repo.url}/pull/{pull.number}")
        submission, _ = flow.submit(service, routing.preview(service, target), author)
        for each in submission.assignments if status else ():
            reports.report(service, each.id, 1, each.reviewer, status, NOTES[status])
    shop.pulls[-1].add_thread("billing/tax.py", 1, "Where do these rates come from?", YOU)
    shop.pulls[0].state = "MERGED"
    issue = shop.add_issue("The total is a cent short")
    create_task(service, f"Is the missing cent in {shop.url}/issues/{issue.number} our fault?")
    files = {"billing/gift.py": CODE, "migrations/043_gifts.sql": CODE}
    return f"{shop.url}/pull/{shop.add_pull(files, title='Sell gift cards', author='contributor').number}"


@contextlib.contextmanager
def demo():
    """Yields the server's process, its address, each person's token, and a pull request to submit."""
    with GitHubTwin() as twin, ModelServer(scripted_model) as model, tempfile.TemporaryDirectory() as home:
        (config := Path(home, "service.toml")).write_text(CONFIG, encoding="utf-8")
        (Path(home, "ro-token.json")).write_text(json.dumps({"token": twin.env()["GH_ENTERPRISE_TOKEN"]}), "utf-8")
        env = {"PATH": os.environ["PATH"], "HOME": home} | twin.env() | model.env()
        service = Service(config, env)
        spare = add_samples(twin, service)
        tokens = {name: people.issue_token(service, name, is_admin=name == YOU) for name in (YOU, *OTHERS)}
        argv = [PROGRAM, "serve", "--config", config, "--port", "0", "--json"]
        with Path(home, "log").open("wb") as log:
            server = subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=log)
        try:
            if not (url := json.loads(server.stdout.readline() or "{}").get("url")):
                sys.exit(Path(home, "log").read_text(encoding="utf-8"))
            yield server, url, tokens, spare
        finally:
            server.terminate()
            server.communicate()


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), demo() as (server, url, tokens, spare):
        link = f"{url}login#token={tokens[YOU]}"
        print(f"Dashboard: {link}\nToken:     {tokens[YOU]} (you are {YOU}, an admin)")
        print("To be a second person, open their link in a private window:")
        for name in OTHERS:
            print(f"  {name:<12} {url}login#token={tokens[name]}")
        print(f"Submit:    {spare}\nCtrl-C ends it, and nothing is kept.", flush=True)
        # With no display, Python would start a text browser in this terminal.
        if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            webbrowser.open(link)
        server.wait()


if __name__ == "__main__":
    main()
