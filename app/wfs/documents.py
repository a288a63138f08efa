"""What a WFS says about itself: its layers, their attributes, and its errors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from app.core.failures import Unreadable, Upstream
from app.core.spelling import fold
from app.readers.formats.markup import Element, below, child_text, exception_text, parse_xml, tag
from app.readers.formats.sniff import kind_of, page_title

_NUMERIC_TYPES = {"int", "integer", "long", "short", "byte", "double", "float", "decimal"}


class Refusal(Upstream):
    """The service understood the request and answered with an exception report."""

    def __init__(self, report: str) -> None:
        super().__init__("service-refused", report=report)
        self.report = report


@dataclass(frozen=True)
class Layer:
    name: str
    title: str
    crs: str | None


@dataclass(frozen=True)
class Capabilities:
    layers: tuple[Layer, ...]
    json_formats: tuple[str, ...]
    count_default: int | None
    """The most features that the service sends at once, and perhaps the most that it counts."""


@dataclass(frozen=True)
class Attributes:
    names: tuple[str, ...] = ()
    numeric: frozenset[str] = frozenset()
    geometry: str | None = None
    labels: tuple[tuple[str, str], ...] = ()
    """Pairs of an attribute and what its schema says of it."""


def service_document(body: bytes) -> Element:
    """The XML of an answer; a maintenance page or an exception report is raised as what it is."""
    kind = kind_of(body)
    if kind == "html":
        raise Upstream("service-gives-page", title=page_title(body))
    try:
        root = parse_xml(body)
    except Unreadable:
        raise Upstream("service-not-wfs") from None
    if report := exception_text(root):
        raise Refusal(report)
    return root


def read_capabilities(body: bytes) -> Capabilities:
    root = service_document(body)
    layers = tuple(
        Layer(child_text(kind, "Name"), child_text(kind, "Title"), child_text(kind, "DefaultCRS") or None)
        for kind in below(root, "FeatureType")
    )
    if tag(root) != "WFS_Capabilities" or not layers:
        raise Upstream("service-has-no-layers")
    if not root.get("version", "2").startswith("2"):
        raise Unreadable("service-too-old", version=root.get("version", ""))
    offered = ((element.text or "").strip() for element in below(root, "Value", "Format"))
    json_formats = tuple(dict.fromkeys(name for name in offered if "json" in name.lower()))
    limits = {limit.get("name"): child_text(limit, "DefaultValue") for limit in below(root, "Constraint")}
    cap = limits.get("CountDefault", "")
    return Capabilities(layers, json_formats, int(cap) if cap.isdigit() else None)


def read_attributes(root: Element) -> Attributes:
    fields = {
        name: (
            field.get("type") or next((base.get("base") or "" for base in below(field, "restriction")), "")
        ).rpartition(":")[2]
        for sequence in below(root, "sequence")
        for field in sequence
        if (name := field.get("name"))
    }
    spatial = [name for name, kind in fields.items() if kind.endswith("PropertyType")]
    numeric = frozenset(name for name, kind in fields.items() if kind in _NUMERIC_TYPES)
    names = tuple(name for name in fields if name not in spatial)
    notes = {
        field.get("name"): " ".join(str(field.findtext(".//{*}documentation") or "").split())
        for field in below(root, "element")
    }
    labels = tuple((name, notes[name]) for name in names if notes.get(name))
    return Attributes(names, numeric, spatial[0] if spatial else None, labels)


def fitting_layers(layers: Sequence[Layer], dataset_title: str) -> list[Layer]:
    """The layer that the dataset is about, which is often not the first; then those that its title names as much."""

    def words(text: str) -> set[str]:
        return set(re.findall("[a-z]{3,}|[0-9]+", fold(text)))

    wanted = words(dataset_title)

    def fit(layer: Layer) -> tuple[float, int]:
        own = words(f"{layer.title} {layer.name.rpartition(':')[2]}")
        shared = sum(
            any(word == other or (word.isalpha() and fuzz.ratio(word, other) > 84) for other in own) for word in wanted
        )
        # Coarse, so that layers that fit about equally stay in the service's order.
        return shared, round(fuzz.ratio(fold(dataset_title), fold(layer.title)) / 25)

    fits = {layer: fit(layer) for layer in layers}
    best = max(layers, key=fits.__getitem__)
    return [best, *(layer for layer in layers if layer is not best and fits[layer][0] == fits[best][0])]
