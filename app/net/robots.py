"""robots.txt, after RFC 9309. The standard library's parser knows neither wildcards nor that the longest rule wins."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote

_MOST_CHARS = 512_000


@dataclass(frozen=True)
class Robots:
    rules: tuple[tuple[str, bool], ...] = ()
    """Pairs of a path's pattern and whether it is allowed."""
    delay: float = 0

    def allows(self, path_and_query: str) -> bool:
        path = unquote(path_and_query)
        fitting = ((len(rule), is_allowed) for rule, is_allowed in self.rules if fnmatchcase(path, _as_glob(rule)))
        return max(fitting, default=(0, True))[1]


def _as_glob(rule: str) -> str:
    return re.sub(r"[?\[]", r"[\g<0>]", rule[:-1] if rule.endswith("$") else f"{rule}*")


def read_robots(text: str, product: str) -> Robots:
    """The groups that name the product, or else those for everyone."""
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: list[str] = []
    has_rules = False
    for line in text[:_MOST_CHARS].splitlines():
        name, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if name.lower() == "user-agent":
            agents, has_rules = [*([] if has_rules else agents), value.lower().partition("/")[0]], False
            groups.setdefault(agents[-1], [])
        elif name.lower() in ("allow", "disallow", "crawl-delay"):
            has_rules = True
            for agent in {product, "*"}.intersection(agents):
                groups[agent].append((name.lower(), value))
    own = groups.get(product, groups.get("*", []))
    delays = (float(value) for name, value in own if name == "crawl-delay" and re.fullmatch(r"\d+(\.\d+)?", value))
    rules = tuple((unquote(value), name == "allow") for name, value in own if value and name != "crawl-delay")
    return Robots(rules, max(delays, default=0))
