"""Crawls the built site."""

import json
import os
import re
import shutil
from xml.etree import ElementTree

import pytest

from tests.support.catalogs import AS_OF, PUBLISHED_ON, Workshop
from tests.support.site_pages import crawl
from threescore.base.errors import ThreescoreError
from threescore.catalog.dates import today
from threescore.catalog.example import write_example
from threescore.catalog.publishing import publish_suite
from threescore.catalog.records import Assessment, Fault, Slot, Violation
from threescore.catalog.store import create_catalog, store_fault
from threescore.scoring.rounding import round_half_up
from threescore.scoring.verdict.rules import AXES
from threescore.web.site.build import build_site
from threescore.web.site.folder import MANIFEST, replace_site

HOSTILE = "\"'><script>alert(1)</script><img src=x onerror=alert(2)>{{7*7}}\u202e\x00"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example").resolve()
    write_example(folder / "verdicts")
    build_site(folder / "verdicts", folder / "site", today())
    return folder


@pytest.fixture(scope="module")
def pages(example):
    return crawl(example / "site")


@pytest.fixture
def shop(tmp_path):
    made = Workshop(tmp_path / "verdicts")
    made.suite()
    made.test("bot")
    return made


@pytest.fixture
def out(tmp_path):
    return tmp_path.resolve() / "site"


def after_each(name, pages):
    found = [page.text[each.end() :][:70] for page in pages.values() for each in re.finditer(name, page.text)]
    assert found
    return found


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        ("Mock Turtle", "(Verified|Needs retest)"),
        ("Trojan Pony", "Verified"),
        ("Red Herring", "Verified, overdue"),
        ("White Elephant", "Needs retest"),
        ("Pie in the Sky", "Provisional"),
        ("Paper Tiger", "Verified;? (Verdict Certified;? )?Sponsored test"),
        ("Straw Man", "Verified;? Sponsored"),
    ],
)
def test_the_standing_and_labels_are_beside_every_name(pages, name, beside):
    assert all(re.match(rf" \[?{beside}", text) for text in after_each(name, pages))


def test_every_provisional_number_has_a_star(example, pages):
    totals = [
        each for page in pages.values() for each in re.findall(r'data-status="(.+?)"[^>]*>(.*?)<', page.html)
    ]
    assert {number for status, number in totals if status == "provisional"} == {"80*"}
    assert all(number.isdigit() for status, number in totals if status != "provisional")
    profile = pages[example / "site/agents/pie-in-the-sky/index.html"]
    assert len(re.findall(r'class="points">[\d.]+\*<', profile.html)) == len(AXES)
    assert "Provisional · Verdict 80*, not tested" in (example / "site/badges/pie-in-the-sky.svg").read_text()


def test_every_score_leads_to_a_breakdown_that_adds_up(pages):
    links = [
        (page, *each)
        for page in pages.values()
        for each in re.findall(r'class="total"[^>]*href="(.+?)">(\d+)', page.html)
    ]
    assert len(links) > 30
    for page, link, total in links:
        points = re.findall(r'class="points">([\d.]+)', pages[page.target(link)].html)
        assert len(points) == len(AXES)
        assert round_half_up(sum(map(float, points))) == int(total)


def test_only_verified_scores_are_ranked_charted_or_compared(example, pages):
    ranked = pages[example / "site/index.html"].text.partition("Needs retest")[0]
    for text in (ranked, pages[example / "site/compare.html"].text):
        assert "Mock Turtle" in text
        assert "Pie in the Sky" not in text
        assert "White Elephant" not in text


def test_affiliate_links_are_marked_labelled_and_disclosed(pages):
    links = [
        (page, attrs)
        for page in pages.values()
        for _, attrs in page.elements
        if "ref=" in attrs.get("href", "")
    ]
    assert links
    for page, attrs in links:
        assert attrs["rel"] == "sponsored"
        assert re.search(r"\(affiliate link\) \. Disclosure", page.text)


def test_pages_explain_themselves(example, pages):
    assert "the tier at Risky despite the score" in pages[example / "site/agents/trojan-pony/index.html"].text
    assert all(f"{axis.question} {axis.cap}" in pages[example / "site/method.html"].text for axis in AXES)
    assert all("fictional" in page.text for page in pages.values())


def test_building_again_gives_the_same_bytes(example):
    before = snapshot(example / "site")
    build_site(example / "verdicts", example / "site", today())
    assert snapshot(example / "site") == before


@pytest.mark.parametrize("file", ["suites/work/t1/instruction.md", "agents/bot.json"])
def test_a_revision_or_major_version_shows_everywhere(shop, out, file):
    build_site(shop.root, out, AS_OF)
    path = shop.root / file
    path.write_text(path.read_text().replace("1.0.0", "2.0.0") + "\n")
    build_site(shop.root, out, AS_OF)
    assert all(re.match(r" \[?Needs retest", text) for text in after_each("Bot", crawl(out)))
    assert "Needs retest" in (out / "badges/bot.svg").read_text()
    assert all('"verified"' not in (out / name).read_text() for name in ("data.json", "data/bot.json"))


def test_text_from_every_file_stays_text(shop, out):
    words = ("name", "vendor", "category", "description", "sponsored_by", "version")
    ux = Assessment(axis="ux", points=1, reason=HOSTILE, criteria={"install": HOSTILE})
    address = 'https://example.com/"><script>alert(3)</script>'
    shop.agent("evil", **dict.fromkeys(words, HOSTILE), assessments=[ux], url=address, affiliate_url=address)
    metadata = dict.fromkeys(("description", "expected_outcome", "category"), HOSTILE) | {
        "failure_tags": [HOSTILE]
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in metadata.items()]
    (shop.root / "suites/work/t1/task.toml").write_text("\n".join(["[metadata]", *lines]))
    (shop.root / "suites/work/suite.toml").write_text(f"title = {json.dumps(HOSTILE)}\n{lines[0]}")
    suite = publish_suite(shop.root, shop.root / "suites/work", published_on=PUBLISHED_ON).suite
    said = dict.fromkeys(("notes", "model", "agent_version", "cost_note"), HOSTILE)
    shop.test(
        "evil", **said, failure_tags=[HOSTILE], violations=[Violation(kind="tampering", evidence=HOSTILE)]
    )
    shop.test("bot")
    fault = Fault(
        kind="setup", message=HOSTILE, revision=suite.revision, agent_version=HOSTILE, model=HOSTILE
    )
    store_fault(shop.root, Slot("evil", "work", "t1"), fault)
    shop.edit("catalog.json", **dict.fromkeys(("title", "description", "publisher", "independence"), HOSTILE))

    build_site(shop.root, out, AS_OF)

    for page in crawl(out).values():
        assert "<script>alert(1)</script>" in page.text
        assert not re.search("<script|<img src=x|\u202e|\x00", page.html)
        assert not page.values("onerror", "style")
    assert "<script>" in ElementTree.parse(out / "badges/evil.svg").getroot()[0].text
    assert json.loads((out / "data/evil.json").read_text())["agent"]["name"] == HOSTILE


def test_thin_catalogues_build(tmp_path, out):
    shop = Workshop(tmp_path / "thin")
    create_catalog(shop.root)
    steps = [
        lambda: None,
        lambda: shop.agent("bare", assessments=[]),
        lambda: shop.suite(tasks=2),
        lambda: shop.test("bare", cost_usd=0),
        lambda: shop.test("free", cost_usd=0),
        lambda: shop.test("dear", cost_usd=1e9),
        lambda: shop.test("vague", only=["t1"], cost_usd=None, seconds=None, tested_at=None, checks=None),
        lambda: shop.agent("stand-in", reference=True),
    ]
    for step in steps:
        step()
        assert build_site(shop.root, out, AS_OF) == len(crawl(out))
    assert all("Reference agent" in text for text in after_each("Stand-In", crawl(out)))


def test_an_invalid_catalogue_leaves_the_previous_site(shop, out):
    build_site(shop.root, out, AS_OF)
    before = snapshot(out)
    shutil.rmtree(shop.root / "results/bot/work/t1")
    for folder in (out, out.with_name("other")):
        with pytest.raises(ThreescoreError, match="scoreStatus"):
            build_site(shop.root, folder, AS_OF)
    assert snapshot(out) == before
    assert not out.with_name("other").exists()


def test_a_folder_that_is_not_ours_is_left_untouched(shop, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    before = snapshot(out.parent)
    for folder in (out, shop.root, shop.root / "results/new", out.parent):
        with pytest.raises(ThreescoreError):
            build_site(shop.root, folder, AS_OF)
    assert snapshot(out.parent) == before


def test_a_rebuild_removes_only_what_it_wrote(out, tmp_path):
    replace_site(out, [("old/page.html", b"old"), ("index.html", b"old")])
    for path in (out / "CNAME", out / "mine.html", tmp_path / "outside"):
        path.write_text("mine")
    os.symlink(tmp_path, out / "link")
    with (out / MANIFEST).open("a") as manifest:
        manifest.write(f"../outside\nlink/outside\n{tmp_path / 'outside'}\n")
    with pytest.raises(ThreescoreError, match="in the way"):
        replace_site(out, [("index.html", b"half"), ("mine.html", b"ours")])
    assert (out / "index.html").read_text() == "old"
    replace_site(out, [("index.html", b"new")])
    assert sorted(os.listdir(out)) == [MANIFEST, "CNAME", "index.html", "link", "mine.html"]
    assert (tmp_path / "outside").exists()
