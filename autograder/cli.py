"""The `autograder` command. Each command imports what it needs, so that --help is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from autograder.refusal import Refusal

app = typer.Typer(
    help="Set up and grade a course that uses the Bias–Variance Workbook.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

CourseFolder = Annotated[Path, typer.Argument(metavar="COURSE", help="The course's folder.")]
Assignment = Annotated[str, typer.Option(help="The assignment's name in nbgrader.")]
Lessons = Annotated[str | None, typer.Option(help="Such as 1-6 or 1-3,7. All, if left out.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a refusal, or a file that cannot be used, as a message with no traceback."""
    try:
        yield
    except (Refusal, OSError) as problem:
        typer.echo(str(problem), err=True)
        raise typer.Exit(1) from None


@app.command()
def build(lessons: Lessons = None) -> None:
    """Regenerate notebooks/ and the check data from the lesson sources."""
    from autograder.build import build
    from autograder.course import choose_lessons

    with plain_errors():
        written = build(choose_lessons(lessons) if lessons else None)
    typer.echo("\n".join(f"Wrote {path}" for path in written) or "Everything is up to date.")


@app.command()
def init(
    folder: CourseFolder, lessons: Lessons = None, assignment: Assignment = "workbook"
) -> None:
    """Make an nbgrader course with the lessons in it, and the zip to give to students."""
    from autograder.course import Course, choose_lessons, init

    with plain_errors():
        course = Course(folder, assignment)
        init(course, choose_lessons(lessons))
    typer.echo(f"Give students this file:  {course.bundle}")
    typer.echo(f"Keep these to yourself:   {course.source}  (the lessons, with solutions)")


@app.command()
def release(folder: CourseFolder, assignment: Assignment = "workbook") -> None:
    """Redo release/ and the students' zip, after you have edited source/."""
    from autograder.course import Course, release

    with plain_errors():
        course = Course(folder, assignment)
        backup = release(course)
    if backup:
        typer.echo(f"release/ had changes of its own. They are kept in {backup}")
    typer.echo(f"Give students this file:  {course.bundle}")


if __name__ == "__main__":
    app()
