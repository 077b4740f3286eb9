"""Print docs/commands.md, the `--help` of every command. A test fails when that page is stale."""

from click.testing import CliRunner

from textfs_cli.cli.main import COMMANDS, main


def command_reference() -> str:
    sections = ["# Commands\n\nThis page is generated from `--help` by `make docs`.\n"]
    for words in [[], *([name] for name in COMMANDS)]:
        text = CliRunner().invoke(main, [*words, "--help"], prog_name="textfs", terminal_width=100).output
        sections.append(f"## {' '.join(['textfs', *words])}\n\n```text\n{text}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    print(command_reference(), end="")
