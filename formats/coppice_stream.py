"""Reads Coppice streams from Python, with only the `protobuf` and `zstandard` packages.

Keep `coppice.binpb`, the compiled schema, beside this file.

    for solution in read_dicts("solutions.pbz"):
        print(solution["instance"]["name"], solution["cost"])
    weights = read_weights("guide.pbz")
"""

from __future__ import annotations

import array
import math
import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO, Union

import zstandard
from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError, Message

FORMAT_VERSION = 1

# A path, or a file that is open for reading bytes, such as sys.stdin.buffer.
Source = Union[str, "os.PathLike[str]", BinaryIO]

_SCHEMA = descriptor_pb2.FileDescriptorSet.FromString(Path(__file__).with_name("coppice.binpb").read_bytes())
Record: Any = message_factory.GetMessages(_SCHEMA.file)["coppice.pb.Record"]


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


def read_all(source: Source) -> Iterator[Any]:
    """Yields every `Record` of a file unchecked, headers and trailers included."""
    with open(source, "rb") if isinstance(source, (str, os.PathLike)) else nullcontext(source) as file:
        try:
            for message in _messages(file):
                yield Record.FromString(message)
        except (zstandard.ZstdError, DecodeError) as error:
            raise StreamError(f"the stream is damaged: {error}") from error


def read_records(source: Source) -> Iterator[Any]:
    """Yields the data records of a file, and raises `StreamError` unless every segment is whole."""
    count: int | None = None  # records in the open segment
    segments = 0
    for record in read_all(source):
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


def _shortest(single: float) -> float:
    """The number with the fewest digits that is this float32: 0.1, not 0.10000000149."""
    rounded = (float(f"{single:.{digits}g}") for digits in range(6, 10))
    return next(value for value in rounded if array.array("f", [value])[0] == single)


def _plain(field: Any, value: Any) -> Any:
    if field.message_type:
        return to_dict(value)
    if field.enum_type:
        known = field.enum_type.values_by_number
        return known[value].name if value in known else value
    if field.type == field.TYPE_FIXED64:
        return f"{value:016x}"
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return _shortest(value) if field.type == field.TYPE_FLOAT else value


def to_dict(message: Any) -> dict[str, Any]:
    """A message's fields as `dump-stream` gives them. An absent one is None."""
    fields: dict[str, Any] = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            fields[field.name] = {key: _plain(field.message_type.fields[1], value[key]) for key in sorted(value)}
        elif not isinstance(value, (Message, str, int, float)):
            fields[field.name] = [_plain(field, item) for item in value]
        elif (field.message_type or field.containing_oneof) and not message.HasField(field.name):
            fields[field.name] = None
        else:
            fields[field.name] = _plain(field, value)
    return fields


def read_dicts(source: Source) -> Iterator[dict[str, Any]]:
    """Yields each data record as a dictionary of its "type" and its fields."""
    for record in read_records(source):
        kind = record.WhichOneof("body")
        if kind is None:
            raise StreamError("a record is of no known type")
        shared = {"shared": record.shared} if record.shared else {}
        yield {"type": kind, **shared, **to_dict(getattr(record, kind))}


def read_weights(source: Source, checkpoint: str | int = "best") -> dict[str, memoryview[float]]:
    """The weights of the "best" or "last" checkpoint or of an epoch, by name.

    Each is a float32 array of two dimensions, which has `shape` and `tolist()`, and which
    `numpy.asarray` takes without a copy.
    """
    chosen = None
    best = -math.inf
    for record in read_records(source):
        saved = record.checkpoint
        score = saved.validation_score if saved.HasField("validation_score") else -math.inf
        if record.HasField("checkpoint") and (
            score >= best if checkpoint == "best" else checkpoint in ("last", saved.epoch)
        ):
            chosen, best = saved, score
    if chosen is None:
        raise StreamError(f"the stream has no checkpoint {checkpoint!r}")
    return {
        tensor.name: memoryview(array.array("f", tensor.values)).cast("B").cast("f", (tensor.rows, tensor.columns))
        for tensor in chosen.weights
    }
