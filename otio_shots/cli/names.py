"""Keeping the names of local files from being read as options, or as a terminal's controls."""

import os

import click


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class NamesFirst(click.Command):
    """A command to which a file named `-take2.mov`, or even `--force`, is a file, as `*` may pass it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        def is_dashed_name(argument: str) -> bool:
            return argument.startswith("-") and argument != "--" and os.path.lexists(argument)

        return super().parse_args(ctx, [f"./{word}" if is_dashed_name(word) else word for word in args])
