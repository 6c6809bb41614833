"""What this installation is: `version` and `plugins`."""

import click

from gh_address_cr import API_VERSION, PROGRAM, __version__
from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation


@click.command()
@output_flags
@pass_invocation
def version(invocation: Invocation) -> None:
    """Print the version.

    \b
    Example:
      gh-address-cr version
    """
    invocation.write(f"{PROGRAM} {__version__}")


@click.command()
@output_flags
@pass_invocation
def plugins(invocation: Invocation) -> None:
    """List the plugins, their packages and what they offer.

    \b
    Example:
      gh-address-cr plugins --human
    """
    loaded = invocation.plugins
    offers: dict[str, dict[str, list[str]]] = {plugin.name: {} for plugin in loaded.found}
    for hook in ("providers", "sinks", "producers", "readers", "commands"):
        for name, offered in loaded.call(hook, context=invocation.app.context):
            offers[name][hook] = list(offered)
    rows, lines = [], []
    for name, package in loaded.found:
        origin = {"package": package and package.name, "version": package and package.version}
        problem = loaded.problems.get(name)
        rows.append({"name": name, **origin, "loaded": not problem, "problem": problem, **offers[name]})
        what = "; ".join(f"{hook}: {', '.join(names)}" for hook, names in offers[name].items())
        lines.append(f"{name} ({origin['package']} {origin['version']}): {f'skipped, {problem}' if problem else what}")
    invocation.emit({"status": "PLUGINS_READY", "api_version": API_VERSION, "plugins": rows}, "\n".join(lines))
