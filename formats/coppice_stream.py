"""Reads Coppice streams from Python.

Needs the `protobuf` and `zstandard` packages, and `coppice_pb2`, which the build leaves in
build/formats (or run `protoc --python_out=. coppice.proto`).

    for record in read_records("solutions.pbz"):
        print(record.solution.instance.name, record.solution.cost)
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, BinaryIO

import coppice_pb2
import zstandard
from google.protobuf.message import DecodeError

FORMAT_VERSION = 1


class StreamError(Exception):
    """The stream is cut, damaged, interrupted or not Coppice's."""


def _decompressed(file: BinaryIO) -> Iterator[bytes]:
    frame = None
    while chunk := file.read(1 << 16):
        while chunk:
            frame = frame or zstandard.ZstdDecompressor().decompressobj()
            yield frame.decompress(chunk)
            chunk, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise StreamError("the stream is cut inside a frame")


def _first_message(plain: bytearray) -> slice | None:
    """Where the first message lies after its varint length, if all of it is there."""
    length = 0
    for i, byte in enumerate(plain[:10]):
        length |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return slice(i + 1, i + 1 + length) if i + length < len(plain) else None
    return None


def _messages(file: BinaryIO) -> Iterator[bytes]:
    plain = bytearray()
    for part in _decompressed(file):
        plain += part
        while place := _first_message(plain):
            yield bytes(plain[place])
            del plain[: place.stop]
    if plain:
        raise StreamError("the stream is cut inside a record")


def read_all(path: str | os.PathLike[str]) -> Iterator[Any]:
    """Yields every `Record` of a file unchecked, headers and trailers included."""
    with open(path, "rb") as file:
        try:
            for message in _messages(file):
                yield coppice_pb2.Record.FromString(message)
        except (zstandard.ZstdError, DecodeError) as error:
            raise StreamError(f"the stream is damaged: {error}") from error


def read_records(path: str | os.PathLike[str]) -> Iterator[Any]:
    """Yields the data records of a file, and raises `StreamError` unless every segment is whole."""
    count: int | None = None  # records in the open segment
    segments = 0
    for record in read_all(path):
        if record.HasField("header"):
            if count is not None:
                break
            if record.header.magic != "coppice" or record.header.format_version > FORMAT_VERSION:
                raise StreamError("not a Coppice stream of a known version")
            count = 0
            segments += 1
        elif count is None:
            raise StreamError("a record comes before any header")
        elif record.HasField("trailer"):
            if record.trailer.records != count:
                raise StreamError("the trailer counts another number of records")
            if record.trailer.interrupted:
                raise StreamError("the writer stopped with work left")
            count = None
        else:
            count += 1
            yield record
    if count is not None or segments == 0:
        raise StreamError("a segment has no trailer")
