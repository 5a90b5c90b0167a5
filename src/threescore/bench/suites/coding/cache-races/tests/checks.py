from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.mjs")


def plays(script, callers, loads, **options):
    """`callers` is what each get saw in the end, and `loads` is the key of each load. The ttl is 10."""
    expect(app.play(options, script), {"callers": callers, "loads": loads, "unhandled": 0}, script)


def check_callers_share_a_load():
    plays("get a, get b, get a, resolve 0 x, get a", "x waiting x x", "a b")


def check_failure_is_shared_and_not_kept():
    plays("get a, get a, reject 0, get a, resolve 1 x", "!failed !failed x", "a a")


def check_set_outdates_a_load():
    plays("get a, set a new, get a, resolve 0 old, get a", "old new new", "a")


def check_delete_outdates_a_load():
    plays("get a, delete a, get a, resolve 1 new, resolve 0 old, get a", "old new new", "a a")


def check_outdated_load_leaves_its_successor_alone():
    plays("get a, delete a, get a, reject 0, get a, resolve 1 x, get a", "!failed x x x", "a a")
    plays("get a, delete a, get a, cancel 0, get a, resolve 1 x", "!cancelled x x", "a:aborted a")


def check_stale_value_is_given_while_refreshing():
    plays("set a x, at 10, get a, get a, resolve 0 y, at 19, get a", "x x y", "a", staleFor=5)
    plays("set a x, at 14, get a, at 15, get a, resolve 0 y", "x y", "a", staleFor=5)


def check_failed_refresh_keeps_the_value():
    plays("set a x, at 10, get a, reject 0, get a", "x x", "a a", staleFor=5)
    plays("set throws x, at 10, get throws, get throws", "x x", "throws throws", staleFor=5)


def check_delete_outdates_a_refresh():
    plays("set a x, at 10, get a, delete a, resolve 0 old, get a", "x waiting", "a a", staleFor=5)


def check_one_caller_cancels_alone():
    plays("get a, get a, cancel 0, resolve 0 x, cancel 1, get a", "!cancelled x x", "a")


def check_last_cancellation_aborts_the_load():
    plays(
        "get a, get a, cancel 0, cancel 1, resolve 0 old, get a",
        "!cancelled !cancelled waiting",
        "a:aborted a",
    )
    plays("get a, cancel 0, reject 0", "!cancelled", "a:aborted")


def check_refresh_outlives_cancellation():
    script = "set a x, at 10, get a, cancel 0, at 15, get a, cancel 1, resolve 0 y, get a"
    plays(script, "x !cancelled y", "a", staleFor=5)


def check_signal_already_aborted():
    plays("set a x, get a aborted, get b aborted", "!early !early", "")


def check_least_recently_used_goes():
    plays("set a 1, set b 2, get a, set c 3, get a, get c, get b", "1 1 3 waiting", "b", max=2)
    plays("set a 1, set b 2, set a 3, get c, resolve 0 4, get a, get b", "4 3 waiting", "c b", max=2)


def check_eviction_leaves_a_load_alone():
    plays("set a x, at 10, get a, set b y, get a, resolve 0 z, get a", "x z z", "a", staleFor=5, max=1)


def check_find_after_save_is_fresh():
    expect([app.findAfterSlowSave(False), app.findAfterSlowSave(True)], [["saved", "NEW"], ["failed", "NEW"]])


def check_age_counts_from_storing():
    plays("get a, at 8, resolve 0, at 17, get a, at 18, get a", "undefined undefined waiting", "a a")


def check_loader_that_throws_rejects():
    plays("get throws, get throws", "!thrown !thrown", "throws throws")
