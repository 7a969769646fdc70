"""One short film saved in many ways. Each of its frames shows its own number."""

import shlex
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np

from otio_shots.media.container import open_file
from otio_shots.media.reader import VideoReader
from otio_shots.options import Options
from tests.videos import HEIGHT, WIDTH, encode, ffmpeg, shots

FRAMES, CUTS, GOP = 100, [34, 67], 10
NTSC = Fraction(30000, 1001)
BITS = 8
BELOW_THE_NUMBER = f"0,16,{WIDTH},{HEIGHT - 16}"

H264 = f"-c:v libx264 -preset veryfast -g {GOP} -sc_threshold 0"
HEVC = f"-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint={GOP}"
MPEG2 = f"-c:v mpeg2video -q:v 3 -bf 2 -g {GOP}"
MPEG4 = f"-c:v mpeg4 -q:v 3 -bf 2 -g {GOP}"
VP9 = f"-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 400k -g {GOP}"
AV1 = f"-c:v libaom-av1 -usage realtime -cpu-used 8 -b:v 400k -g {GOP}"
DNXHR = "-c:v dnxhd -profile:v dnxhr_lb -pix_fmt yuv422p"
PCM = "-c:a pcm_s16le"


@dataclass(frozen=True)
class Kind:
    """`shows` are the frames of the film that the file has, if it has not all."""

    name: str
    recipe: str
    rate: Fraction = Fraction(25)
    shows: tuple = tuple(range(FRAMES))

    def __str__(self):
        return self.name

    def make(self, film, folder):
        return save(film, folder / self.name, self.recipe)


def retimed(rate):
    return f"-an -vf settb={1 / Fraction(rate)},setpts=N -r {rate}"


CONTAINERS = [
    Kind("h264.mp4", "-c copy -movflags +faststart"),
    Kind("index_last.mov", "-c copy"),
    Kind("fragmented.mp4", "-c copy -movflags frag_keyframe+empty_moov"),
    Kind("h264.mkv", "-c copy"),
    Kind("unsized.mkv", "-c copy -live 1"),
    Kind("h264.ts", "-c copy"),
    Kind("avchd.m2ts", "-c:v copy -c:a ac3"),
    Kind("h264.flv", "-c copy"),
    Kind("h264.avi", f"{H264} {PCM}"),
    Kind("bare.h264", "-c:v copy"),
    Kind("hevc.mp4", f"{HEVC} -tag:v hvc1 -movflags +faststart"),
    Kind("hevc.ts", HEVC),
    Kind("av1.mkv", AV1),
    Kind("vp9.webm", f"{VP9} -an"),
    Kind("mpeg2.ts", MPEG2),
    Kind("mpeg2.mpg", MPEG2),
    Kind("mpeg2.vob", f"{MPEG2} -f dvd"),
    Kind("mpeg2.mxf", f"{MPEG2} {PCM}"),
    Kind("mpeg4.avi", f"{MPEG4} {PCM}"),
    Kind("wmv2.wmv", f"-c:v wmv2 -q:v 3 -g {GOP}"),
    Kind("prores.mov", f"-c:v prores -profile:v 0 {PCM} -movflags +faststart"),
    Kind("dnxhr.mxf", f"{DNXHR} {PCM}"),
    Kind("op_atom.mxf", f"{DNXHR} -an -f mxf_opatom"),
    Kind("mjpeg.avi", f"-c:v mjpeg -q:v 4 {PCM}"),
    Kind("ffv1.mkv", "-c:v ffv1 -level 3 -g 1"),
    Kind("pal.dv", "-s 720x576 -sws_flags fast_bilinear -ac 2"),
    Kind("animation.gif", ""),
]
PICTURES = [
    Kind("10_bits.mp4", f"{H264} -pix_fmt yuv422p10le"),
    Kind("12_bits.mkv", "-c:v ffv1 -pix_fmt yuv444p12le"),
    Kind("16_bits_rgb.mkv", "-c:v ffv1 -pix_fmt gbrp16le"),
    Kind("rgb.avi", "-c:v rawvideo -pix_fmt bgr24 -an"),
    Kind("alpha.mov", "-c:v qtrle -pix_fmt argb"),
    Kind("alpha.webm", f"{VP9} -pix_fmt yuva420p -an"),
    Kind("grey.mkv", "-c:v ffv1 -pix_fmt gray"),
    Kind("grey_16_bits.mkv", "-c:v ffv1 -pix_fmt gray16le"),
    Kind("full_range.mp4", f"{H264} -pix_fmt yuvj420p"),
    Kind("log.mov", f"{H264} -vf eq=contrast=0.35:saturation=0.3 -pix_fmt yuv420p10le -color_trc log100"),
    Kind("pq.mkv", f"{HEVC} -pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace 9"),
    Kind("hlg.mp4", f"{H264} -pix_fmt yuv420p10le -color_trc arib-std-b67 -colorspace 9"),
    Kind("interlaced_mpeg2.ts", f"{MPEG2} -flags +ildct+ilme -top 1"),
    Kind("interlaced_h264.ts", f"{H264} -flags +ildct+ilme -top 1"),
    Kind("interlaced_h264.mkv", f"{H264} -flags +ildct+ilme -top 0"),
    Kind("anamorphic.mp4", f"{H264} -vf scale=192:144,setsar=4/3"),
    Kind("odd_size.mkv", "-c:v ffv1 -s 333x187"),
    Kind("tiny.mkv", "-c:v ffv1 -s 65x37"),
]
_THINNED = tuple(frame for frame in range(FRAMES) if frame >= CUTS[0] or frame % 3 == 0)
_THIN = f"""-an -vf "select='gte(n,{CUTS[0]})+not(mod(n,3))'" -vsync vfr"""
TIMES = [
    Kind("23.976.mkv", f"{H264} {retimed('24000/1001')}", Fraction(24000, 1001)),
    Kind("29.97.mxf", f"{MPEG2} {retimed(NTSC)}", NTSC),
    Kind("59.94.mkv", f"{H264} {retimed(2 * NTSC)}", 2 * NTSC),
    Kind("50.ts", f"{H264} {retimed(50)}", Fraction(50)),
    Kind("119.88.webm", f"{VP9} {retimed(4 * NTSC)}", 4 * NTSC),
    Kind("12.5.avi", f"{MPEG4} {retimed('25/2')}", Fraction(25, 2)),
    Kind("variable.mp4", f"{H264} {_THIN}", shows=_THINNED),
    Kind("variable.mkv", f"{H264} {_THIN}", shows=_THINNED),
    Kind("variable.ts", f"{H264} {_THIN}", shows=_THINNED),
    Kind("dropped_frames.avi", f"-c:v mjpeg -q:v 4 {_THIN}", shows=_THINNED),
    Kind("stamped_in_decoding_order.mp4", "-an -c copy -bsf:v setts=pts=DTS+1024:dts=DTS+1024"),
    Kind("late_picture.mkv", f"{H264} -vf setpts=PTS+1.52/TB -vsync passthrough"),
    Kind("late_picture.mp4", f"{H264} -vf setpts=PTS+1.52/TB -vsync passthrough"),
    Kind("late_start.ts", "-c copy -output_ts_offset 36000"),
    # The 33 bits of these timestamps run out after 95,443.7 seconds.
    Kind("wrap.ts", "-c copy -output_ts_offset 95440.5"),
    Kind("wrap.mpg", f"{MPEG2} -output_ts_offset 95441.5"),
]
KINDS = {kind.name: kind for kind in (*CONTAINERS, *PICTURES, *TIMES)}


def save(source, path, recipe):
    return ffmpeg("-i", source, *shlex.split(recipe), path)


def joined(film, path, *recipes):
    """Return the bytes of several recordings, one after the other."""
    path.write_bytes(b"".join(save(film, path, recipe).read_bytes() for recipe in recipes))
    return path


def restamped(film, path, time_of, **options):
    """Return the film with each frame at `time_of(frame)`, in frames."""
    plain = save(film, path.with_name("plain.mp4"), f"-an {H264} -bf 0")
    with av.open(str(plain)) as source, av.open(str(path), "w", options=options) as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for frame, packet in enumerate(packet for packet in source.demux() if packet.size):
            packet.pts = packet.dts = round(time_of(frame) * packet.duration)
            packet.stream = stream
            target.mux(packet)
    return path


def film_frames():
    """Three shots. Along the top, the left half of a cell is the brighter where the number has a 1."""
    frames = shots(*np.diff([0, *CUTS, FRAMES]))
    for number, image in enumerate(frames):
        halves = [(100, 150)[(number >> bit & 1) ^ half] for bit in range(BITS) for half in (0, 1)]
        image[:16] = np.repeat(halves, image.shape[1] // (2 * BITS))[None, :, None]
    return frames


def make_film(folder):
    silent = encode(folder / "silent.mp4", film_frames(), g=str(GOP), sc_threshold="0")
    return save(silent, folder / "film.mp4", f"-f lavfi -i sine=r=48000:d={FRAMES / 25} -c:v copy")


def number_in(thumbnail):
    halves = thumbnail.image[1:6].mean(axis=(0, 2)).reshape(BITS, 2, -1).mean(axis=2)
    return sum(int(left > right) << bit for bit, (left, right) in enumerate(halves))


class Reading(NamedTuple):
    """`shown` has, for each frame number that the reader gave, the number in its picture."""

    reader: VideoReader
    thumbnails: list
    shown: dict


def read(path, **values):
    options = Options.parse(every_frame=True, **values)
    with open_file(path, options.rate) as container:
        reader = VideoReader(container, str(path), options)
        thumbnails = list(reader.thumbnails())
    return Reading(reader, thumbnails, {each.frame: number_in(each) for each in thumbnails})


def in_place(frames):
    return {frame: frame for frame in frames}


def cuts_of(detection):
    return [shot.start for shot in detection.shots[1:]]
