"""Opening a URL, and naming it without its secrets."""

import errno
import re
import ssl
import sys
import warnings
from pathlib import Path

import av
from av.container import InputContainer
from av.error import UnusedOptionWarning

from otio_shots.errors import InputError
from otio_shots.media.container import safe_formats
from otio_shots.media.limits import DECODER_LIMITS

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "udp", "tcp", "tls")
_SECURE_SCHEMES = ("https", "rtsps", "rtmps", "tls")
# The only place where PyAV's Linux wheels look for certificates. Debian and Ubuntu have none there.
_WHEEL_CERTIFICATES = Path("/etc/pki/tls/cert.pem")
# Without "file", so that no playlist can have a local file read.
_PROTOCOLS = ",".join([*_SCHEMES, "crypto", "data", "httpproxy"])
_URL = re.compile(r"\s*([a-z][a-z0-9+.-]+):/+([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_HOST = re.compile(r"([\w.-]*|\[[\w:.%]+\])(:\d{1,5})?")
# A playlist that has not grown is fetched twice in a segment's time.
_FETCHES_OF_A_STALLED_PLAYLIST = 6
# FFmpeg counts it in microseconds, in 32 bits.
_LONGEST_TIMEOUT_SECONDS = 2000
CLOSED, STALLED = "the source closed the connection", "nothing arrived in time"

# Which options apply is known only once the source has answered.
warnings.filterwarnings("ignore", category=UnusedOptionWarning, module=__name__)


def is_url(text: str) -> bool:
    return bool(_URL.fullmatch(text))


def public_name(url: str) -> str:
    """Return the scheme, host and port. Services put keys in the path, too, so all the rest goes."""
    parts = _URL.fullmatch(url)
    if not parts:
        return "..."
    scheme, authority, rest = parts.groups()
    host = authority.rpartition("@")[2]
    # A later @ may end a password that holds a slash, and then this is no host.
    if "@" in rest or not _HOST.fullmatch(host):
        return f"{scheme.lower()}://..."
    return f"{scheme.lower()}://{host}"


def cause(error: av.FFmpegError, name: str) -> str:
    """Say what went wrong with the source of that name. The error's own text holds the whole URL."""
    silent_udp = error.errno == errno.EIO and name.startswith("udp:")
    if silent_udp or error.errno == errno.ETIMEDOUT or isinstance(error, av.ExitError):
        return STALLED
    if error.errno == errno.EIO and is_url(name):
        return CLOSED
    return "it is not a video" if isinstance(error, av.InvalidDataError) else str(error.strerror).lower()


def _opening_cause(error: av.FFmpegError, name: str, scheme: str) -> str:
    """FFmpeg has one error for all that can go wrong before the first answer."""
    reason, secure = cause(error, name), scheme in _SECURE_SCHEMES
    if reason == CLOSED:
        distrust = ", or its certificate is not trusted" if secure else ""
        return f"the host is unknown or closed the connection{distrust}"
    # The segments of a playlist are fetched without `ca_file`.
    lacks_certificates = sys.platform == "linux" and not _WHEEL_CERTIFICATES.exists()
    if scheme == "https" and isinstance(error, av.InvalidDataError) and lacks_certificates:
        return f"{reason}; for HLS, FFmpeg needs the system's certificates linked at {_WHEEL_CERTIFICATES}"
    return reason


def open_url(url: str, timeout: float, probing: dict[str, str]) -> InputContainer:
    """Connect. FFmpeg keeps the time, since PyAV's timeout would wait on Python for every datagram."""
    scheme, _, rest = url.strip().partition(":")
    scheme = scheme.lower()
    if scheme not in _SCHEMES:
        raise InputError(f"{public_name(url)}: the scheme must be one of {', '.join(_SCHEMES)}")
    microseconds = str(round(min(timeout, _LONGEST_TIMEOUT_SECONDS) * 1e6))
    options = probing | {
        "protocol_whitelist": _PROTOCOLS,
        "format_whitelist": f"{safe_formats()},hls,dash,rtsp,rtp",
        "rw_timeout": microseconds,
        "rtsp_flags": "prefer_tcp",
        "overrun_nonfatal": "1",
        "m3u8_hold_counters": str(_FETCHES_OF_A_STALLED_PLAYLIST),
        # Resumes a download where it broke off. Endless sources are left to `Feed`.
        "reconnect": "1",
        "reconnect_delay_max": "4",
    }
    if scheme in _SECURE_SCHEMES:
        certificates = ssl.get_default_verify_paths().cafile
        options |= {"tls_verify": "1"} | ({"ca_file": certificates} if certificates else {})
    # To RTMP, this option means "listen".
    if not scheme.startswith("rtmp"):
        options["timeout"] = microseconds
    # These servers go on with reports and pings when the media has stopped, so FFmpeg would see no stall.
    between_packets = min(timeout, _LONGEST_TIMEOUT_SECONDS) if scheme.startswith(("rtsp", "rtmp")) else None
    try:
        return av.open(
            f"{scheme}:{rest}",
            options=DECODER_LIMITS,
            container_options=options,
            timeout=(None, between_packets),
        )
    except av.FFmpegError as error:
        reason = _opening_cause(error, public_name(url), scheme)
    raise InputError(f"{public_name(url)}: cannot be opened: {reason}")
