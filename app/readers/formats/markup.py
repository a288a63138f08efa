"""XML from strangers: parsed with no entities, no network and a bounded depth."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lxml import etree

from app.core.failures import TooLarge, Unreadable
from app.core.spelling import shorten
from app.readers.formats.records import MAX_DEPTH, too_deep

if TYPE_CHECKING:
    Element = etree._Element
else:
    Element = Any


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    entities = Unreadable("xml-entities")
    if b"<!ENTITY" in data[:100_000].replace(b"\0", b""):
        raise entities
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error).lower():
            raise too_deep() from None
        if "XML_PARSE_HUGE" in str(error):
            raise TooLarge("xml-value-too-large") from None
        raise Unreadable("invalid-xml", exception=str(error)) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise entities
    return root


def local_name(name: object) -> str:
    return str(name).rpartition("}")[2]


def tag(element: Element) -> str:
    return local_name(element.tag)


def below(element: Element, *names: str) -> Iterator[Element]:
    """The element and its descendants with one of these names, in whatever namespace."""
    return element.iter(*(f"{{*}}{name}" for name in names))


def child_text(element: Element, name: str) -> str:
    return (element.findtext(f"{{*}}{name}") or "").strip()


def _attributes(element: Element) -> dict[str, Any]:
    return {local_name(name): value for name, value in element.attrib.items() if "XMLSchema-instance" not in str(name)}


def is_named_field(element: Element) -> bool:
    """`<field name="bezirk">Mitte</field>` is a column called bezirk."""
    return (
        list(element.attrib) == ["name"]
        and len(element) == 0
        and tag(element).lower() in ("field", "column", "col", "value", "property", "attribute")
    )


def content(element: Element, depth: int = 0) -> Any:
    """An element as JSON would hold it: text for a leaf, else an object, with a list for a repeated child."""
    if depth > MAX_DEPTH:
        raise too_deep()
    fields = _attributes(element)
    text = (element.text or "").strip()
    if len(element) == 0:
        return fields | ({"value": text} if text else {}) if fields else text or None
    if text or any((child.tail or "").strip() for child in element):
        return "".join(map(str, element.itertext()))
    children: dict[str, list[Any]] = {}
    for child in element:
        if is_named_field(child):
            children.setdefault(str(child.get("name")), []).append(child.text)
        else:
            children.setdefault(tag(child), []).append(content(child, depth + 1))
    for name, values in children.items():
        fields[f"{name}_element" if name in fields else name] = values[0] if len(values) == 1 else values
    return fields


def exception_text(root: Element) -> str | None:
    """What an OGC service's error report says, if this is one."""
    is_report = tag(root) in ("ExceptionReport", "ServiceExceptionReport")
    return shorten(" ".join("".join(map(str, root.itertext())).split()), 400) if is_report else None
