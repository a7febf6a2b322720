"""The `image` desktop: a screenshot that can be looked at, and not operated."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import IO, NoReturn

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from gui_harness.core.desktop import Capability, Desktop, DesktopOptions
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box
from gui_harness.desktops.machine import read_file

# Two 8K screens fit.
MAX_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")


def read_image(path: Path) -> Pixels:
    try:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Name an image file.")
        with path.open("rb") as file:
            return decode_image(file, str(path))
    except (FileNotFoundError, ValueError):
        raise UsageError(f"There is no image {path}. Check the path.") from None
    except OSError as error:
        raise UsageError(f"Could not read the image {path}: {error.strerror}.") from None


def decode_image(file: IO[bytes], name: str) -> Pixels:
    """The picture as a viewer would show it: upright, with white behind whatever is transparent."""
    too_large = UsageError(f"{name} has more than the limit of {MAX_PIXELS:,} pixels. Crop it or scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            return np.ascontiguousarray(np.asarray(_as_rgb(ImageOps.exif_transpose(image)))[:, :, ::-1])
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise UsageError(f"{name} is not an image that can be read. Use {', '.join(_FORMATS)}.") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UsageError(f"The image {name} is corrupt or cut short ({error}). Save it again.") from None


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey where it should scale it.
        image = Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


class ImageDesktop(Desktop):
    live = False
    capabilities = frozenset[Capability]({"files"})

    def __init__(self, options: DesktopOptions) -> None:
        if not options.argument:
            raise UsageError("Name the image, as in --image shot.png.")
        self._name = options.argument
        self._frame = Frame(read_image(Path(options.argument).expanduser()))
        self._work_dir = options.work_dir

    def capture(self, region: Box | None = None) -> Frame:
        return self._frame.part(region)

    def read_file(self, path: str) -> bytes | None:
        return read_file(path, self._work_dir, Path.home())

    def _refuse(self, *_arguments: object, **_named: object) -> NoReturn:
        raise ActionFailed(f"{self._name} is a picture, which takes no input. To act, use --sandbox or a real desktop.")

    hover = click = drag = scroll = type_text = press = read_clipboard = write_clipboard = _refuse
    drag_along = find_program = launch = place_window = command_window = run_shell = _refuse
