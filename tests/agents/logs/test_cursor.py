import re

import pytest

from tests.support.logs.cursor import CursorEditorLog, CursorTranscript
from tests.support.stored import commands, only_session, stored_tasks, synced, texts


def test_a_transcript_is_one_undated_task_of_unknown_cost(home):
    CursorTranscript(home).ask("fix the discount").save()
    [task] = stored_tasks()
    assert (task.undated, task.first_try_win, task.score) == (True, False, 22)
    assert set(list(only_session()["tokens"].values())[:4]) == {None}


@pytest.mark.parametrize("order", [1, -1])
def test_a_chat_in_both_places_counts_once_with_the_editors_times(home, order):
    transcript, editor = CursorTranscript(home), CursorEditorLog(home)
    editor.session = transcript.session
    for log in [transcript, editor][::order]:
        log.ask("fix the discount").command("pytest", 1).wait(hours=1).ask("add a changelog").save()
        synced()
    assert commands(only_session()) == [("pytest", 1)]
    assert [(task.started_at, task.first_try_win) for task in stored_tasks()] == [
        ("2026-03-02T09:00:00Z", True),
        ("2026-03-02T10:00:10Z", True),
    ]


def test_an_older_text_transcript_and_its_folder(home, tmp_path):
    (project := tmp_path / "my-app.v2").mkdir()
    slug = re.sub(r"\W+|_", "-", str(project)).strip("-")
    path = home / ".cursor/projects" / slug / "agent-transcripts/chat.txt"
    path.parent.mkdir(parents=True)
    path.write_text("user:\n<user_query>\nfix it\n</user_query>\n\nassistant:\nDone.\n")
    assert (texts(only_session()), only_session()["repo"]) == (["fix it"], str(project))
