"""The settings, the compose file, and the pages that describe them."""

import re
import socket
import subprocess
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from subtyper.api.app import describe_api
from subtyper.cli import main
from subtyper.store.secrets import local_token
from subtyper.store.settings import Settings
from subtyper.store.store import Store
from tests.services import PASSWORD, free_port, subtyper

ROOT = Path(__file__).parents[2]


def test_every_setting_is_documented():
    documented = re.findall(r"^\| `SUBTYPER_(\w+)`", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)
    assert {name.lower() for name in documented} == {*Settings.model_fields, "threads"}


def test_every_route_is_documented():
    page = (ROOT / "docs/api.md").read_text()
    for path in describe_api().openapi()["paths"]:
        assert path.removeprefix("/api/v1").replace("/comparisons/", "/analyses/") + "`" in page


def test_compose_is_checked_restarted_and_has_no_default_password():
    text = (ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(text)["services"]
    assert set(services) == {"nginx", "api", "worker", "redis", "postgres"}
    for name, service in services.items():
        assert {"healthcheck", "restart"} <= set(service)
        assert ("ports" in service) == (name == "nginx")
        assert all((ROOT / mount.split(":")[0]).exists() for mount in service.get("volumes", []) if mount[0] == ".")
    assert set(re.findall(r"\$\{\w+PASSWORD(..)", text)) == {":?"}
    assert re.search(r"^USER [1-9]", (ROOT / services["api"]["build"] / "Dockerfile").read_text(), re.MULTILINE)
    for name in ("api", "worker"):
        assert CliRunner().invoke(main, [*services[name]["command"], "--help"]).exit_code == 0


def test_the_local_token_lasts_and_all_is_private_in_a_folder_that_others_can_read(tmp_path):
    tmp_path.chmod(0o755)
    store = Store(Settings(data_dir=tmp_path))
    store.folders.fill_reserve()
    store.close()
    assert local_token(tmp_path) == local_token(tmp_path)
    assert [path.stat().st_mode & 0o077 for path in tmp_path.iterdir()] == [0] * 7


def refusal_to_start(folder, *arguments, **settings):
    env = {f"SUBTYPER_{name.upper()}": value for name, value in settings.items()}
    run = subprocess.run(
        subtyper(*arguments, "--data-dir", folder), env=env, capture_output=True, text=True, timeout=90
    )
    assert run.returncode == 2, run.stderr
    assert "Traceback" not in run.stderr
    assert PASSWORD not in run.stderr
    return run.stderr


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({}, "SUBTYPER_BROKER_URL"),
        ({"job_memory": "lots"}, "SUBTYPER_JOB_MEMORY"),
        ({"broker_url": f"localhost:{PASSWORD}"}, "SUBTYPER_BROKER_URL"),
        ({"broker_url": f"redis://:{PASSWORD}/x@127.0.0.1/0"}, "SUBTYPER_BROKER_URL"),
        ({"database_url": f"postgresql://subtyper:{PASSWORD}/subtyper"}, "SUBTYPER_DATABASE_URL"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, named):
    assert named in refusal_to_start(tmp_path, "worker", **settings)


def test_a_taken_port_or_an_absent_database_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal_to_start(tmp_path, "serve", "--port", taken.getsockname()[1])
    absent = f"postgresql://subtyper:{PASSWORD}@127.0.0.1:{free_port()}/subtyper"
    assert "database cannot be opened" in refusal_to_start(tmp_path, "serve", "--port", 0, database_url=absent)
