"""The form in which the `spend` table keeps tokens by origin."""

import msgspec

from threescore.scoring.spend.calls import Billed, Origin


class StoredRebuilds(msgspec.Struct, array_like=True, gc=False):
    cause: str
    count: int
    lost: Billed


encode_spend = msgspec.msgpack.Encoder().encode
decode_origins = msgspec.msgpack.Decoder(list[tuple[Origin, Billed]]).decode
decode_rebuilds = msgspec.msgpack.Decoder(list[StoredRebuilds]).decode
