"""Which of a kernel's messages reach the page, and when."""

import asyncio

import pytest
from jupyter_client.session import Session

from course_lib.publishing import connection

WIDGET, CELL = "comm_msg", "execute_request"
WAIT = None


@pytest.mark.parametrize(
    ("cause", "sent", "received"),
    [
        (WIDGET, ["busy", "picture", "idle", WAIT], ["picture", "idle"]),
        (WIDGET, ["busy", WAIT, "picture", "idle"], ["busy", "picture", "idle"]),
        (WIDGET, ["busy", "picture", WAIT], ["picture", "busy"]),
        (CELL, ["busy", "picture", "idle"], ["busy", "picture", "idle"]),
    ],
)
def test_only_a_widgets_brief_work_goes_unreported(cause, sent, received, monkeypatch):
    session, passed_on = Session(), []
    link = connection.PromptConnection(session=session)
    monkeypatch.setattr(connection, "BRIEF", 0)
    monkeypatch.setattr(
        connection.ZMQChannelsWebsocketConnection,
        "handle_outgoing_message",
        lambda self, stream, message: passed_on.append(session.unpack(message[-1])),
    )

    async def kernel():
        for word in sent:
            if word is WAIT:
                await asyncio.sleep(0.001)
                continue
            kind, key = ("comm_msg", "data") if word == "picture" else ("status", "execution_state")
            message = session.msg(kind, {key: word}, parent=session.msg(cause))
            link.handle_outgoing_message("iopub", session.serialize(message))

    asyncio.run(kernel())
    assert [word for content in passed_on for word in content.values()] == received
