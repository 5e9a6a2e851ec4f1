"""A real nginx in front of a system, set up with the `location` block that hosts are given."""

import getpass
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.waiting import eventually
from turnstream.cli.embedded.fetching import fetch

LOCATION = Path(__file__).parents[2] / "deploy/server/nginx-under-a-path.conf"


def _program():
    """The nginx on PATH, or else conda-forge's, which is fetched once."""
    return shutil.which("nginx") or fetch("nginx", "nginx", "nginx", "nginx")


@contextmanager
def nginx(directory, port, gateway_port):
    directory.mkdir()
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    location = LOCATION.read_text().replace("127.0.0.1:8000", f"127.0.0.1:{gateway_port}")
    (directory / "nginx.conf").write_text(f"""
        daemon off; pid {directory}/pid; user {getpass.getuser()}; events {{}}
        http {{
            access_log off;
            {"".join(f"{name}_temp_path {directory}/{name};" for name in temporary)}
            server {{
                listen 127.0.0.1:{port};
                location / {{ return 404 "the rest of the site"; }}
                {location}
            }}
        }}""")
    command = [_program(), "-e", directory / "errors", "-c", directory / "nginx.conf"]
    with subprocess.Popen(command) as process:

        def answers():
            assert process.poll() is None, (directory / "errors").read_text()
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/")

        try:
            eventually(answers)
            yield
        finally:
            process.terminate()
