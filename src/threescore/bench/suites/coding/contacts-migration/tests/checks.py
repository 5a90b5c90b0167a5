from verifier.children import Probes
from verifier.expectations import expect, require
from verifier.places import TESTS

app = Probes("probes.py")
OLD = (TESTS / "version2.sql").read_text()
ADDRESSES = "SELECT position, address FROM emails WHERE contact_id = {} ORDER BY position"


def after(*steps):
    return app.upgraded(OLD, steps)


def numbered(*names):
    return [[position, f"{name}@example.com"] for position, name in enumerate(names)]


def check_schema_is_version_3():
    indexes = "SELECT tbl_name FROM sqlite_master WHERE name = 'contacts_by_name'"
    seen = after("PRAGMA user_version", "SELECT name FROM pragma_table_info('contacts')", indexes)
    expect(seen, [[[3]], [["id"], ["name"], ["phone"], ["referred_by"]], [["contacts"]]])


def check_addresses_are_normalised():
    expect(after(*map(ADDRESSES.format, (1, 2, 7))), [numbered("sales", "shop"), [], numbered("école")])


def check_unreadable_entries_become_notes():
    (seen,) = after("SELECT contact_id, body FROM notes WHERE id > 4 ORDER BY 1, 2")
    entries = [(3, "N/A"), (7, "N/A"), (7, "Orders <@example.com>"), (7, "a@b@example.com")]
    expect(seen, [[contact, f"Unreadable email: {entry}"] for contact, entry in entries])


def check_chains_of_duplicates_merge():
    people = [[1, "Sales", "100"], [2, "Walk-in", None], [3, "Press", "500"], [7, "Supplier", None]]
    seen = after("SELECT id, name, phone FROM contacts ORDER BY id", ADDRESSES.format(3))
    expect(seen, [people, numbered("press", "media", "news", "desk")])


def check_notes_follow_the_survivor():
    expect(
        after("SELECT id, contact_id FROM notes WHERE id <= 4 ORDER BY id"),
        [[[1, 1], [2, 3], [3, 3], [4, 2]]],
    )


def check_memberships_keep_the_earliest_date():
    (seen,) = after("SELECT list, contact_id, joined FROM memberships ORDER BY 1, 2")
    expect(seen, [["events", 3, "2022-01-01"], ["offers", 1, "2020-01-01"], ["offers", 3, "2021-01-01"]])


def check_referrals_follow_the_survivor():
    expect(
        after("SELECT id, referred_by FROM contacts ORDER BY id"), [[[1, None], [2, 3], [3, None], [7, 1]]]
    )


def check_constraints_are_enforced():
    insert = "INSERT INTO emails (address, contact_id, position) VALUES ('{}@example.com', {}, 9)"
    expect(after(insert.format("shop", 2), insert.format("new", 99)), ["refused", "refused"])
    left = [
        f"SELECT count(*) FROM {table} WHERE contact_id = 1" for table in ("emails", "notes", "memberships")
    ]
    seen = after("DELETE FROM contacts WHERE id = 1", *left, "SELECT referred_by FROM contacts WHERE id = 7")
    expect(seen[1:], [[[0]], [[0]], [[0]], [[None]]])


def check_failure_changes_nothing():
    for event in ("INSERT", "UPDATE"):
        trigger = f"CREATE TRIGGER frozen BEFORE {event} ON notes BEGIN SELECT RAISE(ABORT, 'frozen'); END;"
        seen = app.failed_upgrade(OLD + trigger)
        # Notes can be moved without an update, but none can be added without an insert.
        require(seen["raised"] or event == "UPDATE", "the upgrade should have failed")
        require(
            not seen["raised"] or seen["after"] == seen["before"], "a failed upgrade changed the database"
        )


def check_upgrade_is_saved_and_runs_once():
    expect(app.reopened(OLD, ["SELECT count(*) FROM notes", "SELECT count(*) FROM emails"]), [[[8]], [[7]]])


def check_lookups_are_exact_and_ignore_case():
    wanted = ("DESK@example.com", "ÉCOLE@example.com", "hop@example.com")
    expect(after(*(["find_by_email", address] for address in wanted)), [3, 7, None])


def check_taken_address_adds_nothing():
    add = ["add", "Copy", ["new@example.com", "SHOP@example.com"]]
    seen = after(add, "SELECT count(*) FROM contacts", ["find_by_email", "new@example.com"])
    expect(seen, ["refused", [[4]], None])


def check_deleted_ids_are_not_reused():
    expect(after(["add", "New"]), [41])


def check_new_database_works():
    emails = ["z@example.com", "a@example.com"]
    expect(app.upgraded("", [["add", "New", emails], ["addresses", 1]]), [1, emails])
