import hashlib
import json

from verifier.children import Probes
from verifier.expectations import expect, require

app = Probes("probes.py")


def same_as_before(outcomes, digest):
    """The digests are of what the starting code gives for the probes' 2,240 orders."""
    found = hashlib.sha256(json.dumps(outcomes).encode()).hexdigest()[:16]
    require(found == digest, f"some prices or errors have changed (digest {found})")


def check_registry_lists_the_carriers():
    expect(app.names(), ["post", "swift", "freight"])


def check_new_carrier_gets_only_the_common_rules():
    seen = app.with_flat_rate("drone", 2000, [400, 200, 15000, True], "abroad", True)
    expect(seen, {"quote": 1900, "options": [["drone", 1900, 6]]})
    expect(app.with_flat_rate("drone", 1000, [400], "local", True)["quote"], 1000)


def check_new_carrier_has_its_input_checked():
    expect(app.with_flat_rate("drone", 1, [400], "moon", False)["quote"], "ValueError: unknown zone: moon")
    expect(
        app.with_flat_rate("drone", 1, [0], "local", False)["quote"],
        "ValueError: a parcel must weigh something",
    )


def check_new_carrier_can_refuse():
    seen = app.with_flat_rate("drone", 1, [60000], "local", False)
    expect(seen, {"quote": "Unavailable: no", "options": [["freight", 6000, 3]]})


def check_equal_prices_keep_registration_order():
    seen = app.with_flat_rate("air", 350, [400], "local", False)
    expect(seen["options"][:2], [["post", 350, 3], ["air", 350, 5]])


def check_replacement_inherits_nothing():
    for name in ("post", "swift", "freight"):
        for zone in ("islands", "abroad"):
            seen = app.with_flat_rate(name, 100, [400, 200, 0, True], zone, False)
            expect(seen, {"quote": 100, "options": [[name, 100, len(zone)]]}, f"{name}, {zone}")


def check_removed_carrier_is_unknown():
    seen = app.with_flat_rate("post", None, [400, 200], "local", False)
    expect(seen, {"quote": "ValueError: unknown carrier: post", "options": [["freight", 2500, 3]]})


def check_post_is_unchanged():
    same_as_before(app.all_quotes("post"), "6e5cec4bd99af071")


def check_swift_is_unchanged():
    same_as_before(app.all_quotes("swift"), "c53206b761934c01")


def check_freight_is_unchanged():
    same_as_before(app.all_quotes("freight"), "4c708e17ff47835f")


def check_unknown_carrier_is_unchanged():
    same_as_before(app.all_quotes("pigeon"), "d21db35b36f740d1")


def check_options_are_unchanged():
    same_as_before(app.all_options(), "d58752d265724e2b")
