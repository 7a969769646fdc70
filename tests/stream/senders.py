"""Servers and senders on loopback, for the tests and the benchmarks."""

import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from tests.commands import wait_until

USER, PASSWORD = "operator", "hunter2"
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
# Or FFmpeg gathers sound for most of a second, and holds the video back with it.
TRANSPORT = ["-c", "copy", "-muxdelay", "0.1", "-flush_packets", "1", "-f", "mpegts"]


@contextmanager
def killed_after(process):
    with process:
        try:
            yield process
        finally:
            process.kill()


def free_udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_udp(pid, port):
    wait_until(lambda: port in [each.laddr.port for each in psutil.Process(pid).net_connections("udp")])


@contextmanager
def _serving(handler, identity=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None
        if identity:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(identity)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"{'https' if identity else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def self_signed(path):
    """Write a key and its certificate for loopback."""
    names = ["-subj", "/CN=loopback", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "-"]
    made = subprocess.run(["openssl", "req", "-x509", *key, *names], capture_output=True, check=True)
    path.write_bytes(made.stdout)
    return path


def http_folder(folder, on_request=lambda path: None, identity=None):
    """Serve a folder, over TLS if given an `identity`, and yield its URL."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            on_request(self.path)
            super().do_GET()

    return _serving(partial(Handler, directory=folder), identity)


def http_live(*answers, length=None):
    """Give each client the next answer, and then the last again.

    An answer is a status, or a tuple of bytes to send and of events to wait for.
    """
    remaining = list(answers)

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            answer = remaining.pop(0) if remaining[1:] else remaining[0]
            self.send_response(answer if isinstance(answer, int) else 200)
            if length and not isinstance(answer, int):
                self.send_header("Content-Length", str(length))
            self.end_headers()
            for part in () if isinstance(answer, int) else answer:
                self.wfile.write(part) if isinstance(part, bytes) else part.wait(60)

    return _serving(Handler)


@contextmanager
def rtsp_server(command, port=0, **options):
    """Serve what the command sends. Yield the URL, with its password, and a function that stops it."""
    script = Path(__file__).with_name("rtsp_server.py")
    arguments = ["/usr/bin/python3", script, port, USER, PASSWORD, *command]
    with killed_after(subprocess.Popen(map(str, arguments), stdout=subprocess.PIPE, **options)) as server:

        def stop():
            if server.poll() is None:
                for process in [*psutil.Process(server.pid).children(), server]:
                    process.kill()
                server.wait()

        try:
            yield f"rtsp://{USER}:{PASSWORD}@127.0.0.1:{int(server.stdout.readline())}/camera", stop
        finally:
            stop()
