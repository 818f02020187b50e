"""Scripts for the model's part in speaking first. They show the plumbing, not any judgement."""

import json

_OPENINGS = {
    "planner": "You decide",
    "diary": "and the user has been silent",
    "task": "in the background",
    "memory": "You keep",
    "translation": "Translate a short",
}


def decision(action="nudge", evidence=("c1",), **more):
    return json.dumps({"evidence": evidence, "reason": "it matters", "action": action, **more})


def job_of(request):
    return next((job for job, words in _OPENINGS.items() if words in request["messages"][0]["content"][:80]), "chat")


def play(model, **answers):
    """Each answer may be a function of the request."""
    answers = {"planner": decision(), "diary": "", "memory": '{"summary": ""}', "chat": "I see."} | answers
    model.default = lambda request: each(request) if callable(each := answers[job_of(request)]) else each


def calls(model, job):
    return [request["messages"][-1]["content"] for request in model.requests if job_of(request) == job]
