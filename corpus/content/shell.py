"""Terminal sessions: prompts, commands and their output, with ANSI colours."""

import re

from corpus.content import code
from corpus.content.words import fill
from corpus.dice import Dice

_SGR = {"/": 0, "b": 1, "dim": 90, "r": 31, "g": 32, "y": 33, "u": 34, "m": 35, "c": 36}
_PROMPTS = (
    "<g><b>@{given}@@{host}</>:<u><b>~/@{slug}</>$ ",
    "[@{given}@@{host} @{folder}]# ",
    "<c>~/@{slug}/@{folder}</> <m>(@{branch})</> % ",
    "PS C:\\Users\\@{Given}\\@{slug}> ",
    "(.venv) <y>@{slug}</> > ",
    "$ ",
)
# A command, its first lines, the lines that it repeats, and its last. A tab parts columns.
_COMMANDS: tuple[tuple[str, list[str], list[str], list[str]], ...] = (
    (
        "ls -la @{folder}",
        ["total @{byte}"],
        [
            "-rw-r--r--\t1\t@{given}\tstaff\t@{number}\t@{month} @{dd} @{clock}\t@{file}",
            "drwxr-xr-x\t@{digit}\troot\troot\t4096\t@{month} @{dd} @{clock}\t<u><b>@{noun}s</>",
        ],
        [],
    ),
    (
        "git log --oneline -n @{small}",
        [],
        ["<y>@{hash}</> @{Verb} @{adjective} @{noun}s", "<y>@{hash}</> fix(@{noun}): @{error}"],
        [],
    ),
    (
        "git status",
        ["On branch @{branch}", '  (use "git add <file>..." to stage changes)'],
        ["        <r>modified:   @{path}</>", "        <g>new file:   @{path}</>"],
        [""],
    ),
    (
        "pytest -v tests/ -k '@{noun} and not @{adjective}'",
        ["<b>============ test session starts ============</>", "collected @{small} items", ""],
        [
            "tests/test_@{noun}.py::test_@{verb}_@{snake}\t<g>PASSED</>\t[ @{sixty}%]",
            "tests/test_@{noun}s.py::test_@{verb}[@{byte}]\t<g>PASSED</>\t[ @{sixty}%]",
            "tests/test_@{noun}.py::test_@{adjective}_@{noun}\t<r>FAILED</>\t[ @{sixty}%]",
        ],
        ["<r>===== @{digit} failed</>, <g>@{small} passed</> in @{decimal}s ====="],
    ),
    (
        "python -m @{noun}s.@{verb} --@{noun}=@{code}",
        ["Traceback (most recent call last):"],
        [
            '  File "/opt/@{folder}/@{snake}.py", line @{byte}, in @{verb}_@{noun}\n'
            "    @{snake} = self.@{verb}(@{snake}[@{digit}], **kwargs)"
        ],
        ["<r><b>@{Noun}Error</>: @{error}"],
    ),
    (
        "npm run @{verb}",
        ["", "> @{slug}@@{version} build", ""],
        [
            "<g>✓</> dist/@{noun}-@{code}.js  <dim>@{size}</>",
            "<y>warn</> deprecated @{noun}-@{noun}@@{version}",
            "<c>@{path}</>:<y>@{byte}</>:<y>@{small}</> - <r>error</> TS@{number}: @{Error}.",
            "    at @{Type}.@{camel} (@{folder}/@{camel}.js:@{byte}:@{small})",
        ],
        ["Done in @{duration}."],
    ),
    (
        "kubectl get pods -n @{slug}",
        ["NAME\tREADY\tSTATUS\tRESTARTS\tAGE\tIP"],
        [
            "@{noun}-@{hash}-@{quad}\t1/1\tRunning\t0\t@{small}d\t@{ip}",
            "@{noun}-@{noun}-@{digit}\t0/@{digit}\tCrashLoopBackOff\t@{small}\t@{small}m\t<none>",
        ],
        [],
    ),
    (
        "tail -f /var/log/@{noun}.log | grep -v @{NOUN}",
        [],
        [
            "<dim>@{iso} @{time}</> <g>INFO</>  @{method} @{endpoint} 200 @{duration}",
            "<dim>@{iso} @{time}</> <y>WARN</>  [@{noun}] @{snake}=@{number} id=@{code}",
            "<dim>@{iso} @{time}</> <r>ERROR</> @{error}",
            "<dim>@{iso} @{time}</> <u>DEBUG</> @{noun} @{uuid}",
        ],
        ["^C"],
    ),
    (
        'curl -s -H "X-@{Noun}: $@{SNAKE}" @{url} | jq .',
        ["{"],
        ['  <u>"@{camel}"</>: <g>"@{email}"</>,', '  <u>"@{snake}"</>: [@{decimal}, @{number}],'],
        ['  <u>"@{adjective}"</>: false', "}"],
    ),
    (
        "cargo build --release",
        [],
        ["   <g><b>Compiling</> @{noun}-@{noun} v@{version}"],
        [
            "<r><b>error[E0@{digit}@{sixty}]</>: @{error}",
            "  <u>--></> src/@{snake}.rs:@{byte}:@{digit}",
            "<u>@{sixty} |</>     let @{snake} = &mut @{noun}.@{verb}()?;",
            "<u>   |</>         <r>^^^^^^ @{adjective} value</>",
        ],
    ),
    (
        "tree @{folder}",
        ["<u>.</>"],
        ["├── @{file}", "├── <u>@{noun}s</>\n│   └── @{file}"],
        ["└── @{file}", "", "@{digit} directories, @{small} files"],
    ),
)


def session(dice: Dice, length: int) -> list[str]:
    """At least `length` lines, the last of them a prompt."""
    prompt = fill(dice, *_PROMPTS)
    lines: list[str] = []
    while len(lines) < length:
        command, output = _diff(dice) if dice.chance(0.1) else _command(dice)
        lines += [prompt + command, *output]
    return [_ansi(line) for line in [*lines, prompt]]


def _command(dice: Dice) -> tuple[str, list[str]]:
    command, first, repeated, last = dice.choice(_COMMANDS)
    templates = [*first, *(dice.choice(repeated) for _ in range(dice.integer(2, 8))), *last]
    lines = [line for template in templates for line in fill(dice, template).split("\n")]
    return fill(dice, command), _aligned(lines)


def _diff(dice: Dice) -> tuple[str, list[str]]:
    colours = {"+": "<g>", "-": "<r>", "@": "<c>"}
    lines = code.patch(dice, code.source(dice, 8)).splitlines()
    return "git diff", [f"{colours.get(line[0], '')}{line}</>" for line in lines]


def _aligned(lines: list[str]) -> list[str]:
    """Replaces tabs with the spaces that line the columns up."""

    def length(cell: str) -> int:
        return len(re.sub(r"\x1b\[\d+m", "", _ansi(cell)))

    rows = [line.split("\t") for line in lines]
    widths: dict[int, int] = {}
    for row in rows:
        for i, cell in enumerate(row[:-1]):
            widths[i] = max(widths.get(i, 0), length(cell) + 2)
    return [
        "".join(cell + " " * (widths[i] - length(cell)) for i, cell in enumerate(cells)) + last
        for *cells, last in rows
    ]


def _ansi(line: str) -> str:
    return re.sub(f"<({'|'.join(_SGR)})>", lambda tag: f"\x1b[{_SGR[tag[1]]}m", line)
