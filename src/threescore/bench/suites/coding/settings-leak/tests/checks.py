from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.py")
SMTP = {"host": "localhost", "port": 25, "tls": {"enabled": False, "ciphers": ["default"]}}
DEFAULTS = {"smtp": SMTP, "headers": {"X-Mailer": "relay"}, "always_bcc": [], "routes": [], "retries": 3}
TENANT = {"routes": [{"domain": "example.com", "via": ["a"]}], "limits": {"daily": 10}}


def check_overrides_do_not_reach_the_defaults():
    expect(app.after_another_load({}, {"smtp": {"port": 587, "tls": {"enabled": True}}}), DEFAULTS)


def check_overrides_do_not_reach_the_cached_file():
    expect(app.after_another_load(TENANT, {"limits": {"daily": 99}}), DEFAULTS | TENANT)


def check_result_shares_nothing_with_the_defaults():
    expect(app.after_changing_a_result(None), DEFAULTS)


def check_result_shares_nothing_with_the_cached_file():
    expect(app.after_changing_a_result(TENANT), DEFAULTS | TENANT)


def check_result_shares_nothing_with_the_overrides():
    expect(app.overrides_after_changing_the_result(TENANT), TENANT)


def check_envelope_leaves_the_settings_alone():
    seen = app.envelopes({}, ["a@example.com"])
    expect(seen["headers"], {"X-Mailer": "relay"})
    expect(
        [made["headers"] for made in seen["made"]], [seen["headers"] | {"Subject": s} for s in ("One", "Two")]
    )


def check_envelope_leaves_the_recipients_alone():
    seen = app.envelopes({"always_bcc": ["log@example.com"]}, ["a@example.com"])
    expect(seen["recipients"], ["a@example.com"])
    expect(seen["made"][1]["to"], ["a@example.com", "log@example.com"])


def check_layers_merge_in_order():
    settings = app.loaded(
        {"smtp": {"host": "mx", "port": 1}}, {"smtp": {"port": 2, "tls": {"ciphers": ["x"]}}}
    )
    expect(settings["smtp"], {"host": "mx", "port": 2, "tls": {"enabled": False, "ciphers": ["x"]}})


def check_file_is_read_once():
    expect(app.after_the_file_has_gone({"retries": 9})["retries"], 9)
