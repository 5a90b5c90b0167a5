"""The tokens of a Claude Code response, and the terms on which they were billed."""

from functools import lru_cache

from threescore.agents.claude_code.log_records import CacheCreation, ClaudeMessage, ClaudeUsage
from threescore.agents.reading.context import BillingTerms, SideCall
from threescore.agents.reading.context_tracker import ContextNews
from threescore.agents.reading.transcript import Transcript

# Steps whose tokens the response's own count leaves out.
_SIDE_STEPS: dict[str | None, SideCall] = {"advisor_message": "advisor", "compaction": "compaction"}
# Claude Code's own errands are logged as subagents, and their ids begin with these.
_ERRANDS: dict[str, SideCall] = {"acompact": "compaction", "aprompt_suggestion": "other"}
_LIFETIMES = {"5m": 300, "1h": 3600}
_NO_WRITES = CacheCreation()


def report(
    log: Transcript, id: str, message: ClaudeMessage, lifetime: str | None, news: ContextNews, acted: bool
) -> None:
    usage, model = message.usage, message.model
    side = _ERRANDS.get(news.context.partition("-")[0]) if news.context else None
    if side:
        news = ContextNews(news.context)
    if usage is None:
        log.response(id, model, acted=acted, side=side, news=news)
        return
    _report_step(log, id, model, usage, lifetime, side, news, acted)
    for number, step in enumerate(usage.iterations or ()):
        if side := _SIDE_STEPS.get(step.type):
            step.inference_geo = usage.inference_geo
            if step.model in (None, model):
                step.speed, step.service_tier = usage.speed, usage.service_tier
            outside = ContextNews(news.context, news.subagent_type)
            _report_step(log, f"{id}:{number}", step.model or model, step, None, side, outside, False)


def _report_step(
    log: Transcript,
    id: str,
    model: str | None,
    usage: ClaudeUsage,
    lifetime: str | None,
    side: SideCall | None,
    news: ContextNews,
    acted: bool,
) -> None:
    writes = usage.cache_creation or _NO_WRITES
    for_an_hour = writes.ephemeral_1h_input_tokens or 0
    lifetime = "1h" if for_an_hour else "5m" if writes.ephemeral_5m_input_tokens else lifetime
    log.response(
        id,
        model,
        input=usage.input_tokens,
        cache_read=usage.cache_read_input_tokens or 0,
        cache_write=usage.cache_creation_input_tokens or 0,
        output=usage.output_tokens,
        cache_write_hour=for_an_hour,
        acted=acted,
        terms=terms_of(usage.speed, usage.service_tier, usage.inference_geo, lifetime),
        side=side,
        news=news,
    )


@lru_cache(maxsize=64)
def terms_of(speed: str | None, tier: str | None, region: str | None, lifetime: str | None) -> BillingTerms:
    return BillingTerms(
        tier=next((name for name in (speed, tier) if name and name != "standard"), None),
        region=None if region in ("", "not_available", "global") else region,
        cache_seconds=_LIFETIMES.get(lifetime or ""),
    )
