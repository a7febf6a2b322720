"""Draws an icon, or some letters, as a program might: at any size, in any theme, flat or shaded."""

import colorsys
import string
import subprocess

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

_SIZES = 14, 16, 16, 16, 18, 20, 22, 24, 24, 32, 48
_FAMILIES = "DejaVu Sans,DejaVu Serif,Liberation Sans,Liberation Serif,Liberation Mono,Inter,Cantarell,Carlito,Roboto"
# Alone, these are icons too.
_ALSO_ICONS = "BIUXxil"
_ALONE = [each for each in string.ascii_letters + string.digits + "@#&%$" if each not in _ALSO_ICONS]


def colour(rng, saturation=(0.4, 1.0), value=(0.5, 1.0)):
    return np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value)), np.float32) * 255


def theme(rng):
    """A background, and an ink that shows on it."""
    kind = rng.random()
    if kind < 0.7:
        return colour(rng, (0, 0.06), (0.78, 1)), colour(
            rng, *(((0, 0.2), (0, 0.5)), ((0.5, 1), (0.4, 0.8)))[kind < 0.2]
        )
    if kind < 0.92:
        return colour(rng, (0, 0.3), (0.08, 0.3)), colour(rng, (0, 0.7 if kind < 0.75 else 0.1), (0.7, 1))
    return colour(rng, (0.6, 1), (0.4, 0.8)), np.full(3, 255, np.float32)


def is_flat(picture):
    solid = picture[picture[..., 3] > 128][:, :3]
    return not len(solid) or int(np.ptp(solid, axis=0).max()) < 40


def shaded(alpha, rng):
    """A flat icon in the manner of older desktops: its parts filled and lit from above, with a rim and a shadow."""
    solid = (alpha > 0.5).view(np.uint8)
    count, parts = cv2.connectedComponents(np.pad(1 - solid, 1, constant_values=1), connectivity=4)
    main = colour(rng, (0.0, 0.9), (0.55, 1))
    is_line = count > 2 and cv2.erode(solid, np.ones((6, 6), np.uint8)).sum() < 0.1 * solid.sum()
    choices = [np.full(3, 250.0), main * 0.2 + 200]
    choices += [main, main * 0.5 + 127, np.full(3, 215.0), colour(rng, (0.2, 0.8), (0.7, 1))] if is_line else []
    fills = np.array([rng.choice(choices) for _ in range(count)], np.float32)[parts[1:-1, 1:-1]]
    cover = np.maximum(alpha, cv2.dilate((parts[1:-1, 1:-1] > 1).view(np.uint8), np.ones((3, 3), np.uint8)))
    stroke = main * rng.uniform(0.25, 0.6) if is_line else main * 0.8
    paint = fills + alpha[..., None] * (stroke - fills)
    light = rng.uniform(0, 70) * np.linspace(1, -0.6, len(alpha), dtype=np.float32)
    paint += light[:, None, None]
    if not is_line and rng.random() < 0.6:
        wider = cv2.dilate(cover, np.ones((rng.choice((3, 3, 4)),) * 2, np.uint8))
        paint, cover = main * 0.45 + cover[..., None] * (paint - main * 0.45), wider
    paint = paint.clip(0, 255) * cover[..., None]
    if rng.random() < 0.4:
        cover = np.maximum(cover, 0.3 * cv2.blur(np.roll(cover, 2, axis=0), (3, 3)))
    return np.dstack([paint, cover]).astype(np.float32)


def is_open(picture):
    """Whether it is a drawing with no holes, which a fatter line would fill."""
    paper = np.pad(picture[..., 3] < 128, 1, constant_values=1).view(np.uint8)
    return max(picture.shape) == 48 and cv2.connectedComponents(paper)[0] == 2


def as_sign(picture, rng):
    """A flat sign, such as an arrow, as older desktops draw it: fat, or pale on a coloured disc or tile."""
    alpha = picture[..., 3]
    fat = cv2.dilate(np.pad(alpha, 4), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (rng.randint(2, 7),) * 2))
    x, y, width, height = cv2.boundingRect(fat)
    if rng.random() < 0.5:
        layer = shaded(fat.astype(np.float32) / 255, rng)
    else:
        badge, scale = np.zeros((56, 56), np.uint8), rng.uniform(26, 38) / max(width, height)
        if rng.random() < 0.7:
            cv2.circle(badge, (28, 28), 25, 255, -1, cv2.LINE_AA)
        else:
            badge[4:-4, 4:-4] = 255
        move = [[scale, 0, 28 - scale * (x + width / 2)], [0, scale, 28 - scale * (y + height / 2)]]
        sign = cv2.warpAffine(fat, np.array(move), (56, 56))[..., None] / np.float32(255)
        layer = shaded(badge.astype(np.float32) / 255, rng)
        layer += sign * (np.array([250, 250, 250, 1], np.float32) - layer)
    layer = cv2.resize(layer, (48, 48), interpolation=cv2.INTER_AREA)
    cover = layer[..., 3:]
    return np.dstack([layer[..., :3] / np.maximum(cover, 0.01), 255 * cover]).clip(0, 255).astype(np.uint8)


def on_screen(picture, flat, rng):
    """An RGBA picture as BGR pixels, with a rim of background."""
    paper, ink = theme(rng)
    alpha = picture[..., 3].astype(np.float32) / 255
    is_vector = max(alpha.shape) == 48
    if flat and is_vector and (weight := rng.random()) < 0.3:
        changed = (cv2.erode if weight < 0.2 else cv2.dilate)(alpha, np.ones((2, 2), np.uint8))
        alpha = changed if changed.sum() > 0.4 * alpha.sum() else alpha
    if flat and is_vector and rng.random() < 0.3:
        layer, paper = shaded(np.pad(alpha, 2), rng), colour(rng, (0, 0.06), (0.8, 1))
    else:
        paint = ink if flat else picture[..., :3]
        if not flat:
            paper = colour(rng, (0, 0.06), (0.8, 1)) if rng.random() < 0.9 else paper
            paint = paint[..., rng.sample(range(3), 3)] if rng.random() < 0.4 else paint
            if rng.random() < 0.5:
                grey = paint.mean(axis=2, keepdims=True, dtype=np.float32)
                paint = (grey + rng.uniform(0, 1.3) * (paint - grey)).clip(0, 255)
                paint = 255 * (paint / 255) ** rng.uniform(0.6, 1.6)
        layer = cv2.merge([*cv2.split(alpha[..., None] * paint), alpha])
    height, width = layer.shape[:2]
    if rng.random() < 0.5:
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.gauss(0, 2), 1)
        turn[:, :2] *= [[rng.uniform(0.85, 1.1)], [rng.uniform(0.85, 1.1)]]
        turn[:, 2] += 4 + rng.random()
        height, width = height + 12, width + 12
        layer = cv2.warpAffine(layer, turn, (width, height))
    scale = rng.choice(_SIZES) / 48 if is_vector else rng.choice((0.8, 1, 1, 1, 1.25, 1.5))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    layer = cv2.resize(layer, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    layer = cv2.copyMakeBorder(layer, 2, 2, 2, 2, cv2.BORDER_CONSTANT)
    pixels = (layer[..., :3] + (1 - layer[..., 3:]) * paper).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.06:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 90)])[1], 1)
    return pixels


def letters(rng, count):
    """RGBA pictures of one to three characters, which are what most resembles an icon in a line of text."""

    def file(pattern):
        return subprocess.run(["fc-match", "-f", "%{file}", pattern], capture_output=True, text=True, check=True).stdout

    def fonts(families):
        files = [file(family + style) for family in families.split(",") for style in ("", ":bold")]
        return [ImageFont.truetype(each, size) for each in files for size in (11, 12, 13, 14, 16, 19, 24)]

    latin, wide = fonts(_FAMILIES), fonts("Noto Sans CJK SC")
    for _ in range(count):
        kind, font = rng.random(), rng.choice(latin)
        if kind < 0.35:
            text = rng.choice(_ALONE)
        elif kind < 0.8:
            text = rng.choice(string.ascii_letters + string.digits + "([")
            text += "".join(rng.choices(string.ascii_lowercase * 2 + string.ascii_uppercase, k=rng.choice((1, 1, 2))))
        elif kind < 0.85:
            text = chr(rng.randint(0x410, 0x42F))
        else:
            text, font = chr(rng.randint(*rng.choice(((0x4E00, 0x9FA5),) * 3 + ((0xAC00, 0xD7A3),)))), rng.choice(wide)
        image = Image.new("L", (80, 40))
        ImageDraw.Draw(image).text((4, 2), text, fill=255, font=font)
        alpha = np.asarray(image.crop(image.getbbox()))[:, :46]
        yield np.dstack([np.zeros((*alpha.shape, 3), np.uint8), alpha])
