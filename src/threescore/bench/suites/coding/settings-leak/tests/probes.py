import importlib
import json
import os
import sys


def fresh():
    """The package as a new process would see it, so that one check's leak does not fail the next."""
    for name in [name for name in sys.modules if name.split(".")[0] == "relay"]:
        del sys.modules[name]
    return importlib.import_module("relay.settings").load, importlib.import_module("relay.mailer").Mailer


def saved(content):
    path = os.path.join(os.environ["TMPDIR"], "tenant.json")
    with open(path, "w") as file:
        json.dump(content, file)
    return path


def spoil(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            spoil(part)
        value.clear()


def loaded(content, overrides):
    load, _ = fresh()
    return load(saved(content), overrides)


def after_another_load(content, overrides):
    load, _ = fresh()
    path = saved(content)
    load(path, overrides)
    return load(path)


def after_changing_a_result(content):
    load, _ = fresh()
    path = content and saved(content)
    spoil(load(path))
    return load(path)


def overrides_after_changing_the_result(overrides):
    load, _ = fresh()
    spoil(load(overrides=overrides))
    return overrides


def after_the_file_has_gone(content):
    load, _ = fresh()
    path = saved(content)
    load(path)
    os.remove(path)
    return load(path)


def envelopes(overrides, recipients):
    load, mailer_for = fresh()
    settings = load(overrides=overrides)
    mailer = mailer_for(settings)
    made = [mailer.envelope(recipients, subject) for subject in ("One", "Two")]
    return {"made": made, "recipients": recipients, "headers": settings["headers"]}
