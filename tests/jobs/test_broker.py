"""The connection to a real Redis."""

import os
import subprocess
import sys

from tests.services import PASSWORD, certificate_in, free_port, redis_server

SEND = """
import sys
from subtyper.jobs.celery_broker import CeleryBroker

broker = CeleryBroker(sys.argv[1])
broker.send()
print(broker.backlog(), end="")
"""


def send(url, **env):
    """In a process of its own, because kombu keeps connections for as long as the process lasts."""
    return subprocess.run([sys.executable, "-c", SEND, url], env=os.environ | env, capture_output=True, text=True)


def test_another_applications_celery_variables_are_ignored(tmp_path):
    with redis_server(tmp_path) as (_, url):
        assert send(url).stdout == "1"
        assert send(url, CELERY_BROKER_URL=url.replace("/0", "/1")).stdout == "2"


def test_a_certificate_that_nobody_vouches_for_is_refused(tmp_path):
    (certificate, key), port = certificate_in(tmp_path), free_port()
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with redis_server(tmp_path, *tls):
        url = f"rediss://:{PASSWORD}@127.0.0.1:{port}/0"
        assert "CERTIFICATE_VERIFY_FAILED" in send(url).stderr
        assert send(f"{url}?ssl_ca_certs={certificate}").stdout == "1"
