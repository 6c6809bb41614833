from types import SimpleNamespace

from gh_address_cr import hookimpl
from gh_address_cr.api import Plugins


def plugin(**order):
    return SimpleNamespace(gh_address_cr_readers=hookimpl(**order)(lambda: [SimpleNamespace(name="shared")]))


def test_plugins_answer_in_the_order_of_loading_unless_they_ask_for_another():
    asked = {"y": {"trylast": True}, "z": {"trylast": True}, "c": {}, "a": {"tryfirst": True}, "b": {"tryfirst": True}}
    plugins = Plugins(extra={name: plugin(**order) for name, order in asked.items()})
    names = [name for name, _ in plugins.call("readers")]
    assert (names[:3], names[-2:]) == (["a", "b", "c"], ["y", "z"])
