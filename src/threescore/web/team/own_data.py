"""The page of all that the server holds of the viewer."""

from litestar import Response

from threescore.team.server.bodies import BoundedRequest
from threescore.team.server.service import service_of
from threescore.team.store import reports
from threescore.web.team.frame import page


def own_data_page(request: BoundedRequest, number: int = 1, wrong_name: str | None = None) -> Response[str]:
    """`wrong_name` is what was typed into the form that deletes it all."""
    database, person_id = service_of(request).database, request.user.id
    counts = reports.session_counts(database, person_id)
    return page(
        request,
        "sessions",
        200 if wrong_name is None else 400,
        sessions=reports.sessions_of(database, person_id, number),
        counts=counts,
        deleted=reports.count_deleted(database, person_id),
        number=number,
        has_older=number * reports.PAGE_SIZE < counts.scored,
        wrong_name=wrong_name,
    )
