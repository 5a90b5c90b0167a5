from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.mjs")
SIX = [[number, number * 10] for number in range(1, 7)]


def pages(query, posts, later=None, later_server=app):
    """The ids on each page. After the first, the feed holds the `later` posts."""
    bodies = [app.get(posts, f"/posts?{query}")["body"]]
    while bodies[-1]["next"] is not None and len(bodies) < 10:
        bodies.append(later_server.get(later or posts, f"/posts?{query}&cursor={bodies[-1]['next']}")["body"])
    return [[post["id"] for post in body["posts"]] for body in bodies]


def check_ties_are_ordered_by_id_across_pages():
    posts = [[9, 5], [100, 5], [10, 5], [200, 0], [2, 7], [11, 5], [3, 0]]
    expect(pages("limit=2", posts), [[2, 100], [11, 10], [9, 200], [3]])


def check_new_posts_cause_no_repeats():
    expect(pages("limit=4", SIX, [*SIX, [7, 70], [8, 30], [9, 15]]), [[6, 5, 4, 3], [2, 9, 1]])


def check_removed_posts_cause_no_gaps():
    expect(pages("limit=3", SIX[1:], SIX[1:3] + SIX[4:5]), [[6, 5, 4], [3, 2]])


def check_tagged_pages_are_full():
    posts = [[*post, "odd" if post[0] % 2 else "even"] for post in SIX]
    expect(pages("limit=2&tag=even", posts), [[6, 4], [2]])


def check_full_last_page_has_no_next():
    expect(pages("limit=3", SIX), [[6, 5, 4], [3, 2, 1]])


def check_bad_limits_are_refused():
    for limit in ("0", "-1", "101", "2.5", "ten", "5x", "1e1", ""):
        expect(app.get(SIX, f"/posts?limit={limit}")["status"], 400, f"limit={limit}")


def check_bad_cursors_are_refused():
    for cursor in ("nonsense", "%7B%7D", "e30", "bnVsbA", "%21%21"):
        expect(app.get(SIX, f"/posts?cursor={cursor}")["status"], 400, f"cursor={cursor}")


def check_another_server_accepts_the_cursor():
    expect(pages("limit=4", SIX, later_server=Probes("probes.mjs")), [[6, 5, 4, 3], [2, 1]])


def check_defaults_and_other_paths():
    expect([len(ids) for ids in pages("", [[number, number] for number in range(1, 26)])], [20, 5])
    expect(app.get([], "/posts?limit=100"), {"status": 200, "body": {"posts": [], "next": None}})
    expect(app.get([], "/users")["status"], 404)
