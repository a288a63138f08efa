"""Markdown as a tree of harmless elements, which the page builds without ever parsing HTML."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _nodes(node: SyntaxTreeNode) -> list[Any]:
    children = [part for child in node.children for part in _nodes(child)]
    match node.type:
        case "text":
            return [node.content]
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "fence" | "code_block":
            return [{"tag": "pre", "children": [node.content]}]
        case "link":
            return [{"tag": "a", "href": node.attrs["href"], "children": children}]
        case "heading":
            return [{"tag": "h3", "children": children}]
        # An image would be fetched from wherever the text says, so only its description is kept.
        case "root" | "inline" | "image":
            return children
    return children if node.hidden else [{"tag": node.tag, "children": children}]


def markdown_tree(text: str) -> list[Any]:
    """A list of strings and `{tag, children, href?}` objects."""
    return _nodes(SyntaxTreeNode(_PARSER.parse(text)))
