"""The worker jobs that need the renderer. Their process holds nothing else, and so imports next to nothing."""

RESERVED_MB = 700
"""What the renderer's JavaScript engine reserves, and hardly uses."""
_SCALE = 1.5


def png_of(spec: bytes) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(spec.decode(), scale=_SCALE, allowed_base_urls=[])


def vega_bundle() -> bytes:
    """The very Vega that draws the PNGs, as a script for browsers."""
    import vl_convert

    return vl_convert.javascript_bundle("window.vega = vega; window.vegaEmbed = vegaEmbed;").encode()


def warm_up() -> None:
    png_of(b'{"data": {"values": [{}]}, "mark": "point", "title": "Berlin"}')
