"""Takes the padding off the ends of lines, where it would be copied and wrapped as if it were text."""

from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.segment import Segment


class TrimLines(RenderHook):
    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Trimmed(renderable) for renderable in renderables]


class _Trimmed:
    def __init__(self, renderable: ConsoleRenderable) -> None:
        self._renderable = renderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line: list[Segment] = []
        for segment in console.render(self._renderable, options):
            if segment.text == "\n":
                while line and not line[-1].text.strip(" "):
                    line.pop()
                line[-1:] = [last._replace(text=last.text.rstrip(" ")) for last in line[-1:]]
                yield from (*line, segment)
                line = []
            else:
                line.append(segment)
        yield from line
