"""A camera on loopback: it serves one H.264 file by RTSP (RFC 2326), with RTP inside the same connection (RFC 6184)."""

import base64
import re
import socket
import struct
import threading
import time
from contextlib import suppress

DESCRIPTION = "v=0\r\ns=camera\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"


def frames_of(annex_b):
    """Each frame's units. The encoder wrote one slice for each."""
    frames = [[]]
    for unit in re.split(b"\0?\0\0\1", annex_b)[1:]:
        frames[-1].append(unit)
        if unit[0] & 31 in (1, 5):
            frames.append([])
    return frames[:-1]


def fragments_of(unit):
    pieces = [unit[at : at + 30_000] for at in range(1, len(unit), 30_000)]
    if len(pieces) == 1:
        return [unit]
    ends = [(i == 0) << 7 | (i == len(pieces) - 1) << 6 for i in range(len(pieces))]
    return [bytes([unit[0] & 224 | 28, end | unit[0] & 31]) + piece for end, piece in zip(ends, pieces, strict=True)]


class Camera:
    """`sessions` holds the frames to send on each connection. Then it hangs up, or with `hold` falls silent."""

    def __init__(self, file, sessions, rate=30, hold=False):
        self.frames, self.rate, self.hold = frames_of(file.read_bytes()), rate, hold
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"rtsp://admin:s3cret@127.0.0.1:{self.listener.getsockname()[1]}/live"
        self.all_sent = threading.Event()
        threading.Thread(target=self.serve, args=(sessions,), daemon=True).start()

    def serve(self, sessions):
        with self.listener:
            for session in sessions:
                with self.listener.accept()[0] as connection, suppress(OSError):
                    self.answer_until_play(connection)
                    self.send(connection, session)
                    if session is sessions[-1]:
                        self.all_sent.set()
                    if not self.hold:
                        connection.shutdown(socket.SHUT_WR)
                    while connection.recv(4096):
                        pass

    def answer_until_play(self, connection):
        request = ""
        for line in connection.makefile(newline="\r\n"):
            request += line
            if line != "\r\n":
                continue
            status, headers, body = "200 OK", "Session: 1\r\n", ""
            if base64.b64encode(b"admin:s3cret").decode() not in request:
                status, headers = "401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"\r\n'
            elif request.startswith("DESCRIBE"):
                headers, body = "Content-Type: application/sdp\r\n", DESCRIPTION
            elif request.startswith("SETUP"):
                headers += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
            number = re.search(r"CSeq: (\d+)", request)[1]
            reply = f"RTSP/1.0 {status}\r\nCSeq: {number}\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}"
            connection.sendall(reply.encode())
            if request.startswith("PLAY"):
                return
            request = ""

    def send(self, connection, session):
        began, serial = time.monotonic(), 0
        for count, index in enumerate(session):
            time.sleep(max(0, began + count / self.rate - time.monotonic()))
            payloads = [payload for unit in self.frames[index] for payload in fragments_of(unit)]
            for payload in payloads:
                serial += 1
                marker = 128 * (payload is payloads[-1])
                packet = struct.pack("!BBHII", 128, marker | 96, serial % 65536, 3000 * count, 1) + payload
                connection.sendall(struct.pack("!cBH", b"$", 0, len(packet)) + packet)
