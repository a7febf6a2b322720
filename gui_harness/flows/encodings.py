"""Rows are typed into real systems, so a file that may be in another code page is refused, and not read garbled."""

from pathlib import Path

from gui_harness.core.errors import UsageError
from gui_harness.core.textfile import decode, read_text

# On a short file the detector's first guess is often wrong, so it counts only when Windows-1252 is far behind it.
_FAR_BEHIND = 0.4
_SAMPLE_BYTES = 20_000


def read_encoded(path: Path, encoding: str | None, *, limit_bytes: int, what: str) -> str:
    """`encoding` is the user's `--encoding`."""

    def refusal(cause: str) -> UsageError:
        return UsageError(f'Cannot read {what} "{path}": {cause}. Nothing was done.')

    def vet(data: bytes) -> None:
        if other := _other_encoding(data):
            raise refusal(
                f"it is not UTF-8, and looks like {other} rather than Windows-1252. "
                f"Name its encoding, as in --encoding {other}, or save it as UTF-8"
            )

    def decoder(data: bytes) -> str:
        try:
            return decode(data, encoding, vet)
        except LookupError:
            raise refusal(f'there is no encoding "{encoding}". Give --encoding a name such as cp1251') from None
        except ValueError:
            if encoding is None:
                raise
            raise refusal(f"it is not in {encoding}. Give another --encoding, or save it as UTF-8") from None

    return read_text(path, limit_bytes=limit_bytes, what=what, decoder=decoder)


def _other_encoding(data: bytes) -> str | None:
    import chardet

    # The detector reads only the beginning, where a long file may have nothing but ASCII.
    header, *lines = data.splitlines(keepends=True)
    sample = (header + b"".join(line for line in lines if not line.isascii()))[:_SAMPLE_BYTES]
    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(sample, ignore_threshold=True, encoding_era=era, compat_names=False)
    western = max((guess["confidence"] for guess in guesses if guess["encoding"] == "cp1252"), default=0.0)
    return guesses[0]["encoding"] if western < _FAR_BEHIND * guesses[0]["confidence"] else None
