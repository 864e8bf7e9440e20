"""Bytes that can be read only once and in order: standard input, and the links of an Ogg chain."""

import io
from collections.abc import Iterator
from typing import BinaryIO

_PAGE_HEADER = 27  # bytes; the last of them counts the page's segments
_FIRST_PAGE = 0x02  # the flag of a page that begins a track


class Pipe(io.RawIOBase):
    """Hands on bytes as soon as any have arrived, and can look ahead."""

    def __init__(self, file: BinaryIO) -> None:
        self._read = getattr(file, "read1", file.read)
        self._ahead = b""

    def readable(self) -> bool:
        return True

    def read(self, size: int = io.DEFAULT_BUFFER_SIZE) -> bytes:
        self.peek(1)
        return self.take(min(size, len(self._ahead)))

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, waiting for them; fewer only at the end."""
        while len(self._ahead) < size and (more := self._read(io.DEFAULT_BUFFER_SIZE)):
            self._ahead += more
        return self._ahead[:size]

    def take(self, size: int) -> bytes:
        taken, self._ahead = self.peek(size), self._ahead[size:]
        return taken


def ogg_links(pipe: Pipe) -> Iterator[Pipe]:
    """Each of the Ogg files that were joined end to end. Read one before asking for the next."""
    while _next_header(pipe):
        yield Pipe(_Link(pipe))  # type: ignore[arg-type]


class _Link:
    """Gives a page at each read, until the next file begins."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._begun = pipe, False

    def read(self, _: int) -> bytes:
        header = _next_header(self._pipe)
        if not header or (self._begun and header[5] & _FIRST_PAGE):
            return b""
        self._begun = not header[5] & _FIRST_PAGE
        table = self._pipe.take(_PAGE_HEADER + header[-1])
        return table + self._pipe.take(sum(table[_PAGE_HEADER:]))


def _next_header(pipe: Pipe) -> bytes:
    """Pass over damage to the next page, if there is one."""
    while len(header := pipe.peek(_PAGE_HEADER)) == _PAGE_HEADER:
        if header.startswith(b"OggS"):
            return header
        pipe.take(max(header.find(b"O", 1), 0) or _PAGE_HEADER)
    return b""
