import pytest

from inspector.core.errors import InputError
from inspector.simulation import settings
from inspector.simulation.plugins import OwnKind, Plugin
from inspector.simulation.shelf import Shelf

USUAL = settings.build({})


def plugin(file, kind):
    return Plugin(f"folder/{file}", "0123", (OwnKind(kind, "0123", 0, "", "", False, None),), ())


ONE, TWO = plugin("one.py", "first"), plugin("two.py", "second")
BOTH = settings.build({"kl": 0.2}, (ONE, TWO))


def test_settings_wait_for_all_their_plugins_in_any_order():
    shelf = Shelf()
    assert shelf.restore(settings.to_json(*BOTH)) is None
    assert (shelf.add(TWO, USUAL), shelf.missing) == (None, ["one.py"])
    assert (shelf.add(ONE, USUAL), shelf.missing) == (BOTH, [])


def test_a_file_of_the_same_name_that_does_not_fit_leaves_them_waiting():
    shelf, wanted = Shelf(), settings.build({}, [ONE])
    shelf.restore(settings.to_json(*wanted))
    with pytest.raises(InputError, match="first"):
        shelf.add(plugin("one.py", "other"), USUAL)
    assert shelf.add(ONE, USUAL) == wanted


def test_settings_get_no_plugin_that_they_were_not_made_with():
    shelf = Shelf()
    shelf.add(ONE, USUAL)
    for chosen in (USUAL, settings.build({"world": "security"})):
        assert shelf.restore(settings.to_json(*chosen)) == chosen
