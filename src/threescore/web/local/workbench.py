"""A prompt, scored as it is typed. Nothing that is typed here is stored."""

from urllib.parse import parse_qsl

from litestar import Response, route
from litestar.concurrency import sync_to_thread

from threescore.base.errors import UsageError
from threescore.base.text import one_line
from threescore.history.reports.task_detail import turns_of
from threescore.scoring.prompt import score_prompt
from threescore.web.local.frame import AnyRequest, Visit, visit_of
from threescore.web.local.pages import or_not_found
from threescore.web.score_examples import WORKED_ASKS

MOST_BYTES = 1_000_000
MOST_EARLIER_ASKS = 100
_LONGEST_EARLIER_ASK = 2_000


@route("/workbench", http_method=["GET", "POST"], request_max_body_size=MOST_BYTES)
async def workbench(request: AnyRequest) -> Response[str]:
    if request.method == "GET":
        return await sync_to_thread(_start_draft, request)
    form = dict(parse_qsl((await request.body()).decode(errors="replace")))
    return await sync_to_thread(_score_draft, request, form.get("prompt", ""), form.get("earlier", ""))


def _start_draft(request: AnyRequest) -> Response[str]:
    """Empty, or with an example or a stored turn to start from."""
    with visit_of(request) as visit:
        address = visit.address
        if not address.get("turn"):
            return _page(visit, address.get("prompt"), [])
        turns = turns_of(visit.store, address.number("session"), address.number("task"))
        number = address.number("turn")
        [chosen] = or_not_found(turns[number - 1 : number], "turn")
        earlier = [one_line(detail.turn.text, _LONGEST_EARLIER_ASK) for detail in turns[: number - 1]]
        return _page(visit, chosen.turn.text, earlier[-MOST_EARLIER_ASKS:])


def _score_draft(request: AnyRequest, prompt: str, earlier: str) -> Response[str]:
    asks = [line for line in earlier.splitlines() if line.strip()]
    if len(asks) > MOST_EARLIER_ASKS:
        raise UsageError("There are too many earlier asks.", fix=f"Give the last {MOST_EARLIER_ASKS}.")
    with visit_of(request) as visit:
        return _page(visit, prompt.replace("\r\n", "\n"), asks)


def _page(visit: Visit, prompt: str, earlier: list[str]) -> Response[str]:
    score = score_prompt(prompt, earlier) if prompt.strip() else None
    examples = (WORKED_ASKS[0], WORKED_ASKS[-1])
    return visit.page("workbench", prompt=prompt, earlier=earlier, score=score, examples=examples)
