"""Addresses of a History Server, against a mock. tests/clients has the real one."""

import base64
import json
import os
import pty
import socket
import ssl
import subprocess
import time

import pytest
import support
from mock_history import ENVIRONMENT, LOG, LOGS, History, zipped

SECRET = "hunter2Sesame"
BASIC = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()
UNFINISHED = LOG[: LOG.rindex(b'{"Event":"SparkListenerApplicationEnd"')]


@pytest.fixture
def server():
    with History() as started:
        started.app = started.add("app-1", {"app-1": LOG})
        yield started


@pytest.fixture
def other():
    with History() as started:
        started.add("app-1", {"app-1": LOG})
        yield started


def run(*args, **env):
    done = support.run(*args, env=ENVIRONMENT | env)
    assert SECRET not in done.stdout + done.stderr
    return done


def report(*args, **env):
    return json.loads(run(*args, "--format", "json", **env).stdout)


def messages(*args, **env):
    result = report("check", *args, **env)
    assert result["errors"] == [] and result["findings"]
    return [finding["message"] for finding in result["findings"]]


def error(*args, command="check", **env):
    """The one error, which must come without a report."""
    done = run(command, *args, **env)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    return line


def with_user(url, user=f"ann:{SECRET}"):
    return url.replace("://", f"://{user}@")


@pytest.mark.parametrize("command", ["check", "tree", "summary"])
def test_an_address_reads_like_the_file(server, command):
    path = str(LOGS / "late-filter")
    remote, local = run(command, server.app), run(command, path)
    assert (remote.returncode, remote.stderr) == (local.returncode, "")
    assert remote.stdout == local.stdout.replace(path, server.app)


@pytest.mark.parametrize("prefix", ["", "/gateway/default/sparkhistory", "/history", "/user/a@b.c/proxy/18080/jobs"])
def test_every_page_leads_to_the_log(server, prefix):
    server.prefix = prefix
    pages = ["", "/", "/jobs/", "/stages/stage/?id=3&attempt=0", "/SQL/execution/?id=1#plan"]
    addresses = [f"{server.url}{prefix}/history/app-1{page}" for page in pages]
    addresses += [f"{server.url}{prefix}/api/v1/applications/app-1{end}" for end in ("", "/logs", "/stages/3")]
    result = report("summary", *addresses)
    assert result["errors"] == []
    assert [app["file"] for app in result["applications"]] == [each.removesuffix("#plan") for each in addresses]


def test_a_rolled_log_in_any_order(server):
    folder = LOGS / "eventlog_v2_small-files-tiny-tasks"
    parts = {f"{folder.name}/{part.name}": part.read_bytes() for part in sorted(folder.iterdir(), reverse=True)}
    assert messages(server.add("app-2", {f"{folder.name}/": b"", **parts})) == messages(folder)


def test_attempts(server):
    server.add("application_1_2", {"application_1_2_1": LOG}, "1")
    app = server.add("application_1_2", {"application_1_2_2.zstd": (LOGS / "missed-broadcast.zstd").read_bytes()}, "2")
    assert messages(f"{app}/1/jobs/") == messages(LOGS / "late-filter")
    assert messages(f"{app}/jobs/") == messages(f"{app}/2") == messages(LOGS / "missed-broadcast.zstd")
    assert "attempt 2, the last of 2" in run(app).stdout
    assert "attempt" not in run(f"{app}/2").stdout
    assert report("summary", app)["applications"][0]["complete"]
    assert "has no attempt 3" in error(f"{app}/3/jobs/")


def test_compare(server):
    slow = server.add("app-2", {"app-2.zstd": (LOGS / "missed-broadcast.zstd").read_bytes()})
    local = report("compare", LOGS / "late-filter", LOGS / "missed-broadcast.zstd")
    remote = report("compare", with_user(server.app), with_user(slow))
    assert (remote["verdict"], remote["queries"]) == (local["verdict"], local["queries"]) and remote["queries"]
    assert "no such application" in error(server.app, with_user(slow) + "0", command="compare")


def test_a_log_of_an_application_that_is_not_listed(server):
    server.apps.clear()
    assert messages(server.app) == messages(LOGS / "late-filter")


def test_an_application_in_progress_is_not_called_clean(server):
    app = server.add("app-2", {"app-2.inprogress": UNFINISHED}, completed=False)
    assert "what could be read" in run(app).stdout
    assert run(app, "--strict").returncode == 2


def test_the_list_of_applications(server):
    server.add("app-2", {"a": LOG}, "1", name="two\n\x1b[31mlines")
    server.add("app-2", {"a": LOG}, "2", completed=False)
    assert run("summary", server.url + "/?showIncomplete=true").stdout.splitlines()[1:] == [
        f"  2023-11-14T22:13:20Z     61.0 s  completed   {server.url}/history/app-1  nightly",
        f"  2023-11-14T22:13:21Z          -  incomplete  {server.url}/history/app-2/2  two\\n\\x1b[31mlines",
        f"  2023-11-14T22:13:20Z     61.0 s  completed   {server.url}/history/app-2/1  two\\n\\x1b[31mlines",
    ]
    assert report("summary", with_user(server.url))["applications"][0] == {
        "file": server.app,
        "name": "nightly",
        "id": "app-1",
        "attempt": None,
        "user": "etl",
        "spark": "3.5.5",
        "start": "2023-11-14T22:13:20Z",
        "duration_ms": 61000,
        "status": "completed",
    }
    assert "not one of its applications" in error(server.url)
    server.apps.clear()
    assert report("summary", server.url) == {"version": 1, "applications": [], "errors": []}


@pytest.mark.parametrize("page", ["", "/jobs/", "/SQL/execution/?id=0", "/api/v1/applications/local-1"])
@pytest.mark.parametrize("command", ["check", "summary"])
def test_a_live_ui(page, command):
    with History() as live:
        live.add("local-1", {}, completed=False)
        assert "live UI" in error(live.url + page, command=command)


def test_what_the_server_lacks(server):
    assert "no such application" in error(f"{server.url}/history/app-9/jobs/")
    assert "nothing is there" in error(f"{server.url}/wrong/history/app-1")
    assert "may have been deleted" in error(server.add("app-2", {}))
    assert "no event log found" in error(server.add("app-3", {"notes.txt": b"hello"}))
    done = run(server.add("app-4", {"app-4": UNFINISHED}))
    assert done.returncode == 2 and "without the end" in done.stderr


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (200, f"\n<!DOCTYPE html><form>{SECRET}", "login page"),
        (200, '{"hello": 1}', "is it a History Server?"),
        (200, "[1, 2]", "is it a History Server?"),
        (200, "", "is it a History Server?"),
        (401, SECRET, "PLANLINT_TOKEN"),
        (403, SECRET, "spark.ui.view.acls"),
        (503, SECRET, "HTTP 503"),
    ],
)
def test_other_answers(server, status, body, words):
    server.fail(lambda exchange: exchange.answer(body.encode(), status))
    assert words in error(server.app)
    assert words in error(server.url, command="summary")


def test_a_bomb_meets_the_limit(server):
    assert "more than the limit of 500 times" in error(server.add("app-2", {"zeros": bytes(260 << 20)}))


def test_a_dead_server():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert "Connection refused" in error(with_user(f"http://127.0.0.1:{held.getsockname()[1]}/history/app-1"))


@pytest.mark.parametrize("is_chunked", [True, False])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.95])
def test_a_cut_connection(server, share, is_chunked):
    whole = server.zips["/app-1/logs"]

    def cut(exchange):
        head = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % len(whole) if is_chunked else b"\r\n"
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\n" + head + whole[: int(len(whole) * share)])
        exchange.close_connection = True

    server.fail(cut, "/logs")
    if is_chunked:
        assert "connection was cut" in error(server.app)
    else:  # only the zip shows it
        assert run(server.app).returncode == 2


def trickle(exchange):
    exchange.start()
    for byte in exchange.server.zips["/app-1/logs"]:
        exchange.chunk(bytes([byte]))
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("action", "where", "words"),
    [(lambda exchange: exchange.server.ended.wait(), "", "sent nothing in 1 s"), (trickle, "/logs", "sent only")],
)
def test_a_slow_server(server, action, where, words):
    server.fail(action, where)
    assert words in error(server.app, "--timeout", 1)


def test_a_long_download_that_keeps_pace_shows_progress(server):
    whole = zipped({"app-1": LOG}, 0)

    def slowly(exchange):
        exchange.start()
        for part in range(10):
            exchange.chunk(whole[len(whole) * part // 10 : len(whole) * (part + 1) // 10])
            time.sleep(0.25)
        exchange.chunk(b"")

    server.fail(slowly, "/logs")
    terminal, line = pty.openpty()
    command = [support.BINARY, "summary", "--timeout", "2", with_user(server.app)]
    assert subprocess.run(command, stdout=subprocess.DEVNULL, stderr=line, env=ENVIRONMENT).returncode == 0
    shown = os.read(terminal, 65536).decode()
    os.close(terminal), os.close(line)
    assert "reading http://ann:***@127.0.0.1" in shown and "KiB" in shown and shown.endswith("\r\x1b[K")


def test_ways_to_log_in(server, tmp_path):
    (tmp_path / "netrc").write_text(f"machine 127.0.0.1 login ann password {SECRET}\n")
    for address, env, sent in [
        (server.app, {}, None),
        (with_user(server.app), {}, BASIC),
        (server.app, {"NETRC": tmp_path / "netrc"}, BASIC),
        (server.app, {"PLANLINT_TOKEN": SECRET + "\n"}, f"Bearer {SECRET}"),
    ]:
        server.requests.clear()
        assert messages(address, **env)
        assert server.credentials() == {sent}
    assert "line break" in error(server.app, PLANLINT_TOKEN=f"{SECRET}\nX-Other: 1")


@pytest.mark.parametrize("form", ["full", "short", "json", "jsonl", "sarif", "github", "html"])
def test_no_format_shows_a_credential(server, form):
    address = f"{with_user(server.app)}/jobs/;jsessionid={SECRET}?id=3&gate={SECRET}&{SECRET}#{SECRET}"
    done = run(address, "--format", form)
    assert done.returncode in (0, 1) and done.stdout
    assert server.requests[-1].path == f"/api/v1/applications/app-1/logs?id=3&gate={SECRET}&{SECRET}"


def test_how_an_address_is_masked(server):
    names = {
        f"{with_user(server.app)}?id=3&gate={SECRET}": with_user(server.app, "ann:***") + "?id=3&gate=***",
        with_user(server.app, SECRET): with_user(server.app, "***"),
        with_user(server.app, f"{SECRET}:"): with_user(server.app, "***"),
        with_user(server.app, f"ann:a@{SECRET}"): with_user(server.app, "ann:***"),
    }
    assert [app["file"] for app in report("summary", *names)["applications"]] == [*names.values()]
    for password in (f"x/{SECRET}", f"{SECRET}?x", f"{SECRET}#x", f"x@127.0.0.1:{server.server_port}/{SECRET}"):
        assert "%2F" in error(with_user(server.app, f"ann:{password}"))
    assert "takes no address" in error(with_user(server.app), command="normalize")


def test_a_redirect_within_the_server_keeps_credentials(server):
    server.prefix = "/moved"
    server.fault = lambda exchange: (
        not exchange.path.startswith("/moved") and not exchange.answer(status=302, Location="/moved" + exchange.path)
    )
    assert messages(with_user(server.app))
    assert server.credentials() == {BASIC}


def test_a_redirect_to_another_server_drops_credentials(server, other, tmp_path):
    (tmp_path / "netrc").write_text(f"default login ann password {SECRET}\n")
    server.redirect_to(other.url)
    assert messages(with_user(server.app))
    assert messages(server.app, PLANLINT_TOKEN=SECRET)
    assert messages(server.app, NETRC=tmp_path / "netrc")
    assert other.credentials() == {None}
    other.requests.clear()
    assert "redirects to another" in error(f"{server.app}?gate={SECRET}")
    assert other.requests == []
    other.fail(lambda exchange: exchange.answer(b"<html>Sign in"))
    assert f"after a redirect to {other.url}, " in error(server.app)


def test_redirects_that_are_not_followed(server):
    server.redirect_to(server.url)
    assert "without end" in error(server.app)
    server.fail(lambda exchange: exchange.answer(status=302, Location=(LOGS / "late-filter").as_uri()))
    assert "no http or https address" in error(server.app)


def test_a_proxy(server, other):
    proxy = with_user(other.url)
    assert messages(server.app, http_proxy=proxy)
    assert server.requests == []
    assert {request.headers["Proxy-Authorization"] for request in other.requests} == {BASIC}
    assert messages(server.app, http_proxy=proxy, no_proxy="127.0.0.1") and server.requests
    assert "proxy has refused" in error(server.app.replace("http", "https"), https_proxy=proxy)
    assert "check the address, http_proxy" in error(server.app, http_proxy=proxy.replace("http", "odd"))


def test_certificates_are_checked(server, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with History(tls) as private:
        app = private.add("app-1", {"app-1": LOG})
        assert "CURL_CA_BUNDLE" in error(app)
        assert messages(app, CURL_CA_BUNDLE=certificate) == messages(app, SSL_CERT_FILE=certificate)
        assert "not trusted" in error(app.replace("127.0.0.1", "localhost"), CURL_CA_BUNDLE=certificate)
        private.redirect_to(server.url)
        assert "not encrypted" in error(app, CURL_CA_BUNDLE=certificate)
    assert server.requests == []
