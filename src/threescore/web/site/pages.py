"""Every file of the site. Links are relative and name their file, so any host and base path will do."""

import hashlib
from collections.abc import Iterator
from datetime import date

import msgspec

from threescore.catalog import documents, explaining
from threescore.catalog.boards import Board, RankedCard, board_of
from threescore.catalog.categories import AgentCategory, categories_of
from threescore.catalog.loading import Catalog
from threescore.catalog.runs import SuiteRun
from threescore.catalog.scorecards import Scorecard
from threescore.scoring.verdict import intervals, rules, tags
from threescore.scoring.verdict.versions import is_later
from threescore.web.rendering import Frame, Link, render, stylesheet
from threescore.web.site.badges import badge_svg
from threescore.web.site.chart import cost_chart
from threescore.web.site.pairs import pair_anchor, pairs_of, picker_styles

File = tuple[str, bytes]

_SECTIONS = {
    "Leaderboard": "index.html",
    "Compare": "compare.html",
    "Agents": "agents.html",
    "Suites": "suites.html",
    "Method": "method.html",
    "Policy": "policy.html",
}
# What the templates may call on, so that their words and constants are those of the code.
_HELPERS = {
    "words": explaining,
    "rules": rules,
    "intervals": intervals,
    "tags": tags,
    "is_later": is_later,
}


class VerdictSite:
    def __init__(self, catalog: Catalog, cards: dict[str, list[Scorecard]], as_of: date) -> None:
        self.catalog, self.cards, self.as_of = catalog, cards, as_of
        main_first = sorted(catalog.suites, key=lambda name: name != catalog.main_suite) or [""]
        self.boards = {name: board_of(catalog, cards, name) for name in main_first}
        self.places = {place.card: place for board in self.boards.values() for place in board.ranked}

        self.leading = sorted((own[0] for own in cards.values()), key=lambda card: card.agent.name.casefold())
        self.categories = categories_of(self.leading)

    def files(self) -> Iterator[File]:
        for name, board in self.boards.items():
            yield from self._board_pages(name, board)
        for agent_id, own in self.cards.items():
            yield from self._agent_files(agent_id, own)
        for name, history in self.catalog.suites.items():
            yield self._page(f"suites/{name}.html", "suite", "Suites", history=history, suite=history.latest)
        yield self._page("agents.html", "agents", "Agents", category=None)
        for category in self.categories:
            yield self._page(self.category_path(category), "agents", "Agents", category=category)
        yield self._page("suites.html", "suites", "Suites")
        yield self._page("method.html", "method", "Method")
        yield self._page("policy.html", "policy", "Policy", kinds=documents.FILE_KINDS)
        yield "data.json", _json(self._summary())
        for kind in documents.FILE_KINDS:
            yield f"schemas/{kind}.json", _json(documents.schema(kind))
        columns = max(len(board.ranked) for board in self.boards.values())
        yield "style.css", (stylesheet() + picker_styles(columns)).encode()
        # Otherwise GitHub Pages would run the files through Jekyll.
        yield ".nojekyll", b""

    def board_path(self, suite_name: str) -> str:
        return "index.html" if suite_name == self.catalog.main_suite else f"leaderboards/{suite_name}.html"

    def comparison_path(self, suite_name: str) -> str:
        return "compare.html" if suite_name == self.catalog.main_suite else f"compare/{suite_name}.html"

    def pair_path(self, one: Scorecard, other: Scorecard) -> str:
        return f"{self.comparison_path(one.suite_name)}#{pair_anchor(one, other)}"

    def category_path(self, category: AgentCategory) -> str:
        return f"categories/{category.slug}.html"

    def category_of(self, agent_id: str) -> AgentCategory | None:
        return next((each for each in self.categories if self.cards[agent_id][0] in each.cards), None)

    def card_path(self, card: Scorecard) -> str:
        if card.run is None or card is self.cards[card.agent_id][0]:
            return f"agents/{card.agent_id}/index.html"
        key = hashlib.sha256(repr((card.run.suite.revision, card.version, card.model)).encode())
        retest = f"-{card.run.round}" if card.run.round != 1 else ""
        return f"agents/{card.agent_id}/{card.suite_name}-{key.hexdigest()[:10]}{retest}.html"

    def place_of(self, card: Scorecard) -> RankedCard | None:
        return self.places.get(card)

    def cards_of(self, agent_id: str, runs: list[SuiteRun]) -> list[Scorecard]:
        return [card for card in self.cards[agent_id] if card.run in runs]

    def _board_pages(self, name: str, board: Board) -> Iterator[File]:
        chart = cost_chart(board.ranked)
        yield self._page(self.board_path(name), "leaderboard", "Leaderboard", board=board, chart=chart)
        yield self._page(self.comparison_path(name), "compare", "Compare", board=board, pairs=pairs_of(board))

    def _agent_files(self, agent_id: str, own: list[Scorecard]) -> Iterator[File]:
        for card in own:
            yield self._page(self.card_path(card), "profile", "Agents", card=card, cards=own)
        yield f"badges/{agent_id}.svg", badge_svg(own[0], self.catalog.about).encode()
        results = [
            {
                "suite": each.slot.suite,
                "task": each.slot.task,
                "attempt": each.attempt,
                **msgspec.to_builtins(each.result),
            }
            for each in self.catalog.results[agent_id]
        ]
        scores = list(map(documents.card_document, own))
        agent = msgspec.structs.replace(own[0].agent, score_status=own[0].status)
        yield (
            f"data/{agent_id}.json",
            _json({**self._heading(), "agent": agent, "scores": scores, "results": results}),
        )

    def _page(self, path: str, template: str, section: str, **values: object) -> File:
        root = "../" * path.count("/")
        navigation = [Link(label, root + page, label == section) for label, page in _SECTIONS.items()]
        frame = Frame(self.catalog.about.title, f"{root}index.html", f"{root}style.css", navigation)
        html = render(
            f"site/{template}.html",
            frame,
            site=self,
            root=root,
            about=self.catalog.about,
            **_HELPERS,
            **values,
        )
        return path, html.encode()

    def _heading(self) -> documents.Document:
        about = self.catalog.about
        return {"formatVersion": about.format_version, "asOf": self.as_of, "fictional": about.fictional}

    def _summary(self) -> documents.Document:
        return {
            **self._heading(),
            "title": self.catalog.about.title,
            "mainSuite": self.catalog.main_suite or None,
            "agents": [documents.card_document(own[0]) for own in self.cards.values()],
            "categories": [
                {
                    "name": each.name,
                    "page": self.category_path(each),
                    "agents": [card.agent_id for card in each.cards],
                }
                for each in self.categories
            ],
            "leaderboards": [documents.board_document(board) for board in self.boards.values()],
            "suites": [
                suite for history in self.catalog.suites.values() for suite in history.revisions.values()
            ],
        }


def _json(value: object) -> bytes:
    """With `<` escaped, so that no host that mistakes the file's type can run what is in it."""
    return msgspec.json.encode(value).replace(b"<", b"\\u003c") + b"\n"
