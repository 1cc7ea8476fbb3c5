"""The documented way to let nginx end TLS, with native nginx as an unprivileged user, as in its image."""

import os
import re
import ssl
import subprocess
from pathlib import Path

import httpx
import yaml

from tests.services import ROOT, answers, certificate_in, free_port, nginx, unprivileged_folder, wait_for


def test_nginx_reads_the_key_passes_its_health_check_and_makes_cookies_secure(site, tmp_path):
    base, added = (
        yaml.safe_load((ROOT / name).read_text())["services"]["nginx"]
        for name in ("docker-compose.yml", "docker-compose.tls.yml")
    )
    certificate, key = certificate_in(tmp_path)
    key.chmod(0o600)
    tls_port = free_port()
    with unprivileged_folder() as (home, options):
        mounts = dict(mount.replace("/etc/nginx", str(home)).split(":")[:2] for mount in added["volumes"])
        recipe = "\n".join(re.findall(r"(?m)^sudo (install .*)", (ROOT / "docs/deployment.md").read_text()))
        recipe = recipe.replace("-o 101", f"-o {options.get('user', os.geteuid())}")
        recipe = recipe.replace(" tls", f" {mounts['./tls']}")
        subprocess.run(
            ["sh", "-e", "-c", recipe], env=os.environ | {"CERTIFICATE": certificate, "KEY": key}, check=True
        )

        inside = added["ports"][0].rpartition(":")[2]
        text = (ROOT / "nginx/tls.conf").read_text().replace(f"listen {inside}", f"listen 127.0.0.1:{tls_port}")
        included = Path(mounts["./nginx/tls.conf"])
        included.parent.mkdir()
        included.write_text(text.replace("/etc/nginx", str(home)))

        with nginx(tmp_path, site.api_url, home, options) as (_, url):
            wait_for(lambda: answers(base["healthcheck"]["test"][-1].replace("http://127.0.0.1:8080", url)), 30)
            with httpx.Client(verify=ssl.create_default_context(cafile=certificate), trust_env=False) as client:
                response = client.post(f"https://127.0.0.1:{tls_port}/api/v1/session", json={})
    assert "secure" in response.headers["set-cookie"].lower()
    assert "max-age" in response.headers["strict-transport-security"]
