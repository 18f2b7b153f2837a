import tomllib

import pytest

from iouviz.cli import main
from iouviz.paths import SITE
from iouviz.ui import server


@pytest.fixture
def options(monkeypatch):
    """What Streamlit would have been started with."""
    given = []
    monkeypatch.setattr(server.cli, "main", lambda words, **_: given.extend(words[2:]))
    monkeypatch.setattr(server.net_util, "get_internal_ip", lambda: "teacher.test")
    return given


def test_by_default_it_is_private(options):
    assert main([]) == 0
    assert options == ["--server.address=localhost"]
    config = tomllib.loads((SITE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "localhost"
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


def test_opened_to_a_class_it_still_looks_nothing_up(options):
    assert main(["--host", "0.0.0.0", "--port", "9000", "--headless"]) == 0
    assert {"--server.address=0.0.0.0", "--server.port=9000", "--browser.serverAddress=teacher.test"} < set(options)


@pytest.mark.parametrize(("arguments", "message"), [(["--port", "70000"], "65535"), (["--truth", "nil"], "no file")])
def test_bad_options_stop_it_from_starting(options, arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert not options
