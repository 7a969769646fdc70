"""A real RTSP server on loopback, for Debian's own Python: rtsp_server.py PORT USER PASSWORD COMMAND...

It prints its port. Each client gets the H.264 and AAC of the MPEG-TS that a new run of COMMAND sends
to the UDP address that is added as its last argument.
"""

import socket
import subprocess
import sys

import gi

gi.require_versions({"Gst": "1.0", "GstRtspServer": "1.0"})
from gi.repository import Gio, GLib, Gst, GstRtspServer  # noqa: E402

port, user, password, *command = sys.argv[1:]
senders = []


def feed(factory, media):
    inlet = socket.socket(type=socket.SOCK_DGRAM)
    inlet.bind(("127.0.0.1", 0))
    senders.append(subprocess.Popen([*command, f"udp://127.0.0.1:{inlet.getsockname()[1]}?pkt_size=1316"]))
    media.get_element().get_by_name("source").set_property("socket", Gio.Socket.new_from_fd(inlet.detach()))


Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    "( udpsrc name=source do-timestamp=false caps=video/mpegts,systemstream=true"
    " ! tsdemux name=parts latency=0"
    " parts. ! queue ! h264parse ! rtph264pay name=pay0 pt=96"
    " parts. ! queue ! aacparse ! rtpmp4gpay name=pay1 pt=97 )"
)
factory.connect("media-configure", feed)
permissions = GstRtspServer.RTSPPermissions()
for permission in ("media.factory.access", "media.factory.construct"):
    permissions.add_permission_for_role("viewer", permission, True)
factory.set_permissions(permissions)
token = GstRtspServer.RTSPToken()
token.set_string("media.factory.role", "viewer")
auth = GstRtspServer.RTSPAuth()
auth.add_basic(GstRtspServer.RTSPAuth.make_basic(user, password), token)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/camera", factory)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
