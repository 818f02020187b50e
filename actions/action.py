"""Declares actions. Each is an async function of a context and typed arguments, which returns a `Result`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from actions.context import ActionContext
from core.i18n import _
from core.message import Message, button
from core.subject import NO_SUBJECT, Subject
from storage import undo

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Result(Generic[T]):
    value: T
    receipt: Message  # What the user is shown, drawn from stored rows. For an action that only reads, the answer.
    undo_id: int | None = None  # For `actions.undo.undo`.
    about: Subject = NO_SUBJECT
    offers_undo: bool = False  # The receipt has a button that takes it back. Otherwise one is added.
    changed: bool = False  # Set for every action that writes.
    summary: str = ""  # Names what was changed, where the receipt must not. It is kept out of the history.

    @property
    def text(self) -> str:
        return self.receipt.text.plain


ActionFunction = Callable[Concatenate[ActionContext, P], Awaitable[Result[T]]]


@dataclass(frozen=True)
class Action(Generic[P, T]):
    run: ActionFunction[P, T]
    writes: bool
    tool: str
    no_tool: str
    no_undo: str

    async def __call__(self, ctx: ActionContext, /, *args: P.args, **kwargs: P.kwargs) -> Result[T]:
        if not self.writes:
            return await self.run(ctx, *args, **kwargs)
        async with ctx.db.transaction():
            result = await self.run(ctx, *args, **kwargs)
            if result.undo_id is None and self.tool != "undo":
                await undo.add_barrier(ctx.db, ctx.user_id, ctx.caller.now)
        if result.undo_id and not result.offers_undo:
            buttons = (*result.receipt.buttons, (button(_("Undo"), "undo", result.undo_id),))
            result = replace(result, receipt=replace(result.receipt, buttons=buttons), offers_undo=True)
        return replace(result, changed=True)


ACTIONS: dict[str, Action[..., Any]] = {}


def action(
    *, writes: bool = False, tool: str = "", no_tool: str = "", no_undo: str = ""
) -> Callable[[ActionFunction[P, T]], Action[P, T]]:
    """Register an action, with the `tool` that calls it or the reason why there is `no_tool`.

    One that `writes` runs in a transaction, and returns an undo id or gives the reason why there is `no_undo`.
    It raises Refusal for what it can't do, and then nothing is changed.
    """

    def register(run: ActionFunction[P, T]) -> Action[P, T]:
        ACTIONS[run.__name__] = declared = Action(run, writes, tool, no_tool, no_undo)
        return declared

    return register
