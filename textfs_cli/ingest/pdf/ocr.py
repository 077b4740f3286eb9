"""The picture of a page to runs, with RapidOCR. It finds and reads the lines, and their ink says the rest."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidocr import RapidOCR
from scipy import ndimage

from textfs_cli.ingest.pdf.runs import Run
from textfs_cli.ingest.pdf.scans import evened

DPI = 200
FINDING_STEP = 2  # Lines are found as well at half the resolution, in a quarter of the time.
LEAST_SCORE = 0.5
LEAST_SKEW = 0.15  # degrees

# In ems. The recogniser passes over white space in Chinese, so a line is read in pieces between such gaps.
WIDE_GAP = 0.9
KEYWORD_GAP = 0.42

KEYWORDS = re.compile(r"\W?(?:关\s*键\s*[词字]|主\s*题\s*词)")
CHINESE = re.compile("[\u3400-\u9fff]")
DESCENDER = re.compile(r"[gjpqy()\[\]]")

Picture = NDArray[np.uint8]


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@cache
def _engine() -> Any:
    """RapidOCR downloads a model only if it is given no path for it."""
    models = {path.name: str(path) for path in (files("rapidocr") / "models").iterdir()}
    paths = {
        f"{task}.model_path": models[max(name for name in models if f"_{task.lower()}" in name)]
        for task in ("Det", "Rec")
    }
    settings = {
        "Global.log_level": "critical",
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        # Each worker has a core, and sums taken in one order give the same text on any number of them.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    }
    return RapidOCR(params=paths | settings)


def recognise(picture: Picture, scale: float) -> tuple[list[Run], float]:
    """The runs and the height of a page whose picture has `scale` pixels to a point."""
    picture, boxes = _upright(picture)
    lines = [runs for box in boxes if (runs := _read_line(picture, box))]
    lengths = np.array([sum(len(run.text) for run in runs) for runs in lines], np.intp)
    sizes = evened(np.array([runs[0].size for runs in lines], np.float32), lengths).tolist()
    return [
        Run(run.left / scale, run.right / scale, run.y / scale, size / scale, run.text)
        for runs, size in zip(lines, sizes, strict=True)
        for run in runs
    ], len(picture) / scale


def _find_lines(picture: Picture) -> NDArray[Any]:
    """The corners of each line, clockwise from its top left."""
    rows, columns = (side // FINDING_STEP for side in picture.shape)
    if min(rows, columns) < 16 or max(rows, columns) > 8 * min(rows, columns):  # no page, and slow to search
        return np.empty((0, 4, 2))
    blocks = picture[: rows * FINDING_STEP, : columns * FINDING_STEP].reshape(rows, FINDING_STEP, columns, -1)
    small = blocks.mean(axis=(1, 3)).astype(np.uint8)
    corners = _engine()(small, use_det=True, use_cls=False, use_rec=False).boxes
    return np.empty((0, 4, 2)) if corners is None else FINDING_STEP * np.asarray(corners, np.float64)


def _upright(picture: Picture) -> tuple[Picture, list[_Box]]:
    """A page that was scanned sideways, askew or upside down, set straight, and the boxes of its lines."""
    corners = _find_lines(picture)
    widths, heights = np.ptp(corners, axis=1).T
    if heights[heights > 3 * widths].sum() > widths[widths > 3 * heights].sum():
        picture = np.ascontiguousarray(np.rot90(picture))
        corners = _find_lines(picture)
    across, down = (corners[:, 1] - corners[:, 0]).T
    if (long := across > picture.shape[1] / 4).any():
        skew = float(np.degrees(np.median(np.arctan2(down[long], across[long]))))
        if abs(skew) > LEAST_SKEW:
            picture = ndimage.rotate(picture, skew, reshape=False, order=1, cval=255)
            corners = _find_lines(picture)
    boxes = [_Box(*map(int, (*np.maximum(line.min(axis=0), 0), *line.max(axis=0)))) for line in corners]

    if boxes:
        left, top, right, bottom = max(boxes, key=lambda box: box.right - box.left)
        sample = picture[top:bottom, left:right]
        if (score := _read(sample)[1]) < 0.9 and _read(sample[::-1, ::-1])[1] > score + 0.1:
            height, width = picture.shape
            flipped = [
                _Box(width - b.right, height - b.bottom, width - b.left, height - b.top) for b in boxes
            ]
            return picture[::-1, ::-1], flipped
    return picture, boxes


def _read(picture: Picture) -> tuple[str, float]:
    result = _engine()(np.ascontiguousarray(picture), use_det=False, use_cls=False, use_rec=True)
    return (result.txts[0].strip(), result.scores[0]) if result.txts else ("", 0.0)


def _stretches(marked: ArrayLike, gap: float) -> list[tuple[int, int]]:
    """The start and end of each stretch of marks, where `gap` blanks end one."""
    places = np.flatnonzero(marked)
    breaks = np.flatnonzero(np.diff(places) > gap + 1)
    return list(
        zip(
            places[np.append(0, breaks + 1)].tolist(),
            (places[np.append(breaks, -1)] + 1).tolist(),
            strict=True,
        )
    )


def _read_line(picture: Picture, box: _Box) -> list[Run]:
    """A line's runs, in pixels."""
    margin = (box.bottom - box.top) // 2  # A box may cut off the mark that ends its line.
    line = picture[box.top : box.bottom, box.left : box.right + margin]
    if not line.size or np.ptp(line) < 40 or len(line) > 2 * (box.right - box.left):
        return []
    paper = int(np.median(line))
    ink = np.abs(line.astype(np.int16) - paper) > np.ptp(line) / 3
    # The box may reach into the lines above and below.
    top, bottom = max(_stretches(ink.any(axis=1), 0), key=lambda rows: ink[rows[0] : rows[1]].sum())
    if bottom - top < 0.35 * len(line):
        top, bottom = _stretches(ink.any(axis=1), len(line))[0]
    height, inked = bottom - top, ink[top:bottom].any(axis=0)

    def pieces(gap: float) -> Iterator[tuple[int, int, str]]:
        for start, end in _stretches(inked, gap * height / 0.92):
            if start < box.right - box.left:
                padded = np.pad(line[top:bottom, start:end], height // 5 + 1, constant_values=paper)
                text, score = _read(padded)
                if text and score >= LEAST_SCORE:
                    yield box.left + start, box.left + end, text

    read = list(pieces(WIDE_GAP))
    text = "".join(text for _, _, text in read)
    is_list = bool(KEYWORDS.match(text)) and not re.search("[;；,，、]", text)
    if is_list:
        read = list(pieces(KEYWORD_GAP))
    if CHINESE.search(text):
        # A logo or a stain makes a line taller, but its characters no wider.
        ems = sum(1 if character > "\u2e80" else 0.45 for character in text.strip("，。、；：）”》（“《"))
        size, depth = min(height / 0.92, 1.1 * sum(right - left for left, right, _ in read) / ems), 0.1
    else:
        size, depth = (height / 0.9, 0.21) if DESCENDER.search(text) else (height / 0.7, 0)
    return [
        Run(
            left - size / 2 * (text[0] in "（“《"),
            right + size * 0.6 * (text[-1] in "，。、；：）”》"),
            box.top + bottom - depth * size,
            size,
            text + "\u3000" * is_list,
        )
        for left, right, text in read
    ]
