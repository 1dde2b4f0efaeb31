"""Source files in several languages, and edits to them."""

from dataclasses import dataclass

from corpus.content.words import fill
from corpus.dice import Dice

# For each language: its extension, the templates that can open a file, and those of its body.
_LANGUAGES = {
    "python": (
        "py",
        ["import @{noun}s", "from @{folder}.@{snake} import @{Type}, @{verb}_@{noun}"],
        [
            """def @{verb}_@{noun1}(@{snake2}: str, limit: int = @{small}) -> list[@{Noun1}]:
    \"\"\"@{sentence}\"\"\"
    @{noun1}s = [x for x in @{verb}(@{snake2}) if x.@{snake} @{operator} @{byte}]
    if not @{noun1}s:
        raise ValueError(f"@{adjective} @{noun1}: {@{snake2}!r}")
    return @{noun1}s[:limit]""",
            """class @{Type}(@{Type}):
    def __init__(self, @{snake1}, *args, **kwargs):
        self._@{snake1} = @{snake1} or {}
        self.@{snake} = @{decimal}  # @{sentence}""",
            """async def @{verb}_all(@{noun1}s):
    for i, @{noun1} in enumerate(@{noun1}s):
        try:
            await @{noun1}.@{verb}(timeout=@{small} * 2 ** i)
        except @{Noun}Error as exc:
            log.warning("%s: %s", @{noun1}["@{snake}"], exc)""",
            '@{SNAKE} = "@{url}"\n@{SNAKE} = (@{byte}, 0x@{quad}, -@{decimal})',
            """with open('@{path}') as f:
    @{snake1} = @{noun}s.@{verb}(f, @{snake}=True)
assert len(@{snake1}) % @{digit} == 0, '@{id}'""",
        ],
    ),
    "javascript": (
        "js",
        [
            'import { @{camel}, @{Type} } from "./@{noun}s.js";',
            "const @{noun1} = require('@{noun1}');",
        ],
        [
            """export async function @{verb}@{Noun1}(@{camel2}, options = {}) {
  const res = await fetch(`/@{noun1}s/${@{camel2}}`, { method: "@{method}" });
  if (!res.ok || res.status === @{number}) {
    throw new Error("@{sentence}");
  }
  return (await res.json())?.@{camel} ?? [];
}""",
            """// @{sentence}
const @{camel} = @{noun1}s
  .filter((@{noun1}) => @{noun1}.@{camel} !== null && @{noun1}.@{camel} @{operator} @{small})
  .map(({ id, @{camel2} }) => [id, @{camel2} * @{decimal}]);""",
            """class @{Type} extends @{Type} {
  #@{camel1} = new Map();
  @{verb}(key) {
    for (let i = 0; i < @{byte}; i++) this.#@{camel1}.set(key + i, '@{code}');
  }
}""",
            "const @{SNAKE} = /^[a-z0-9_-]{@{digit},@{small}}\\.@{extension}$/i;",
        ],
    ),
    "go": (
        "go",
        ['import "@{domain}/@{folder}/@{noun}"'],
        [
            """// @{Verb1} returns the @{adjective} @{noun2}.
func (s *@{Type}) @{Verb1}(ctx context.Context, id int64) (*@{Noun2}, error) {
    @{noun2}, err := s.@{camel}.@{Verb}(ctx, id)
    if err != nil {
        return nil, fmt.Errorf("@{verb1} @{noun2} %d: %w", id, err)
    }
    return &@{noun2}, nil
}""",
            """type @{Type} struct {
    @{Noun1} string `json:"@{noun1},omitempty"`
    @{Noun}s map[string][]byte
}""",
            "const @{camel} = @{small} * time.Second\nvar @{camel} = make(chan bool, 1<<@{digit})",
        ],
    ),
    "rust": (
        "rs",
        ["use crate::@{noun}::{@{Type}, @{Type}};", "mod @{snake};"],
        [
            """pub fn @{verb}_@{noun1}<'a>(input: &'a [u8]) -> Result<@{Noun1}, Error> {
    let mut @{snake2} = Vec::with_capacity(@{number});
    match input.iter().position(|&b| b == 0x@{sixty}) {
        Some(n) if n @{operator} @{small} => @{snake2}.push(n),
        _ => return Err(Error::@{Type}),
    }
    Ok(@{Noun1}::from(@{snake2}))
}""",
            """/// @{sentence}
#[derive(Debug, Clone)]
struct @{Type} {
    @{snake}: Option<u32>,
    @{snake}: Arc<Mutex<@{Type}>>,
}""",
        ],
    ),
    "sql": (
        "sql",
        ["-- @{sentence}"],
        [
            """SELECT a.@{snake1}, COUNT(*) AS @{snake}
FROM @{noun2}s a
LEFT JOIN @{noun}s b ON b.@{noun2}_id = a.id
WHERE a.@{snake} >= '@{iso}' AND b.@{snake} <> @{number}
GROUP BY a.@{snake1} LIMIT @{small};""",
            """CREATE TABLE @{noun}_@{noun}s (
  id BIGINT PRIMARY KEY,
  @{snake} VARCHAR(@{byte}) NOT NULL,
  @{snake} NUMERIC(10, @{digit}) DEFAULT @{decimal}
);""",
            "UPDATE @{noun}s SET @{snake} = '@{email}' WHERE id = '@{uuid}';",
        ],
    ),
    "yaml": (
        "yaml",
        ["# @{sentence}"],
        [
            """@{noun1}-@{noun}:
  image: @{slug}/@{noun1}:@{version}
  ports:
    - "@{number}:@{number}"
  environment:
    @{SNAKE}: @{url}
    @{SNAKE}: ${@{SNAKE}:-@{code}}""",
            """@{snake}:
  - name: @{action}
    run: ./@{folder}/@{verb}.sh --@{noun}=@{small} | tee ~/@{file}
    @{snake}: [@{adjective}, @{adjective}]""",
        ],
    ),
}


@dataclass(frozen=True)
class Source:
    name: str
    language: str
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"


def source(dice: Dice, length: int = 70) -> Source:
    """A file of at least `length` lines."""
    language = dice.choice([*_LANGUAGES, "python", "javascript"])
    extension, openings, bodies = _LANGUAGES[language]
    lines = [fill(dice, *openings) for _ in range(dice.integer(1, 4))]
    while len(lines) < length:
        lines += ["", *fill(dice, *bodies).splitlines()]
    return Source(fill(dice, f"@{{snake}}.{extension}"), language, lines)


def edit(dice: Dice, before: Source) -> list[tuple[str, str]]:
    """A change to a file: each line after its sign in a unified diff, which is " ", "-" or "+"."""
    bodies = _LANGUAGES[before.language][2]
    changes = []
    for line in before.lines:
        names = [word for word in line.split() if word.isidentifier()]
        if names and dice.chance(0.14):
            renamed = line.replace(names[-1], fill(dice, "@{snake}", "@{camel}"))
            changes += [("-", line), ("+", renamed)]
        else:
            changes.append(("-" if dice.chance(0.05) else " ", line))
        if not line and dice.chance(0.3):
            changes += [("+", new) for new in fill(dice, *bodies).splitlines()]
    return changes


def patch(dice: Dice, before: Source) -> str:
    """An edit to a file, as a unified diff."""
    changes = edit(dice, before)
    path = fill(dice, "@{folder}/", "@{folder}/@{noun}s/") + before.name
    start = dice.integer(1, 900)
    old, new = (sum(sign != other for sign, _ in changes) for other in "+-")
    head = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
    hunk = "".join(f"{sign}{line}\n" for sign, line in changes)
    return f"{head}@@ -{start},{old} +{start},{new} @@\n{hunk}"
