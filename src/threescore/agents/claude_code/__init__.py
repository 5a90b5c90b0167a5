"""Claude Code."""

from threescore.shell.caller import OutputLimits

LOWEST_LIMIT, USUAL_LIMIT, HIGHEST_LIMIT = 4_000, 30_000, 128_000
FAILURE_LIMIT = 10_000


class _ConfiguredLimits(OutputLimits):
    """A setting moves them, which is looked up only for output that it could matter to."""

    def shown_of(self, size: int, *, failed: bool) -> int:
        if size <= LOWEST_LIMIT:
            return size
        from threescore.agents.claude_code.limit_setting import inline_limit

        whole = inline_limit()
        limits = OutputLimits(whole, preview=self.preview, failure=min(whole, FAILURE_LIMIT))
        return limits.shown_of(size, failed=failed)


OUTPUT_LIMITS = _ConfiguredLimits(USUAL_LIMIT, preview=2_000)
