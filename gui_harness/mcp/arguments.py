"""Each tool's arguments. A class gives the tool its name, its description and its schema."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

_Point = Annotated[list[int], Field(min_length=2, max_length=2)]
_Region = Annotated[list[int], Field(min_length=4, max_length=4)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Observe(Arguments):
    """Look at the desktop. Gives its windows and elements as text, each with an id and a position, and a picture."""

    window: str | None = Field(None, description="Show only this window, by its title or its program.")
    region: _Region | None = Field(None, description="Show only [x0, y0, x1, y1] of the last picture, in full detail.")
    image: Literal["plain", "marks", "none"] = Field("plain", description="marks draws the ids on the picture.")
    programs: bool = Field(False, description="Also list the installed programs, by the names that `open` takes.")


class Locate(Arguments):
    """Say where a target is now, or why that cannot be said. Nothing is clicked."""

    target: str = Field(description='Such as: the Save button, or: after the word "total" on line 3.')


class Act(Arguments):
    """Do one step, and say what came of it. `screen` lists what is new or changed, with ids for the next step.

    Where words are not enough, add `id` or `point`, or write: click at 300, 200. If that place has changed since you
    saw it, nothing is done.
    An icon that you describe and point at is remembered, and is then found by those words alone.
    """

    step: str = Field(description='Such as: click the gear icon, or: type "Ada" into the Name field.')
    id: int | None = Field(None, description="The target's id in the last observe, or in a result since then.")
    point: _Point | None = Field(None, description="The target's [x, y] in the last picture.")
    to_id: int | None = Field(None, description="As id, for the end of a drag.")
    to_point: _Point | None = Field(None, description="As point, for the end of a drag.")


class _Task(Arguments):
    variables: dict[str, str] = Field({}, description="A value for each ${name}. A value is never read as steps.")
    expect: list[str] = Field([], description='Checks for the end, such as: the file "a.txt" to contain "Ada".')
    strict: bool = Field(False, description="Fail unless a check proves the last action and each value is read back.")


class Run(_Task):
    """Do several steps, one on each line, each waiting for its target. It stops at the first that fails.

    The steps are those of `act`, and `if present, click X` skips an absent target. If the user gave this server a
    model, the task may also be in free words. A successful run gives a `flow`, for `replay`.
    """

    task: str = Field(description='Such as: open mousepad; type "hello"; expect "hello"')


class Replay(_Task):
    """Repeat a saved flow, with no model."""

    flow: str = Field(description="The path of a .flow file, whole or from the work folder.")


TOOLS: dict[str, type[Arguments]] = {each.__name__.lower(): each for each in (Observe, Locate, Act, Run, Replay)}
