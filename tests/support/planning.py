"""Replies for a scripted planning model. They prove the plumbing, and say nothing of accuracy."""

import json
import re

from gui_harness.core.model import Reply

DONE = {"status": "done", "summary": "It is done."}
AGREED = {"complete": True, "reason": "It looks so."}


def plan(*actions, **more):
    return {"thought": "Next.", "status": "continue", "actions": list(actions), **more}


def click(target, **more):
    return {"do": "click", "target": target, **more}


def id_of(request, name, role="button"):
    """The number under which the request lists an element."""
    return int(re.search(rf'(\d+)\W+{role} "{re.escape(name)}"', request.text.partition("SCREEN (")[2])[1])


class Scripted:
    """A model that gives these replies in turn, and agrees with any claim to be done."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def complete(self, prompt):
        self.prompts.append(prompt)
        return Reply(json.dumps(AGREED if prompt.purpose == "verify" else self.replies.pop(0)))
