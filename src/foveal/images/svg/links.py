"""Takes out of an SVG the addresses of the pictures that it would load."""

import re
from xml.etree.ElementTree import Element

from foveal.images.svg.names import local_name

# resvg takes any other address of a picture for the path of a file.
_EMBEDDED = re.compile(r"\s*data:[\w/+;=. -]*,|#[\w.-]+\Z", re.ASCII)
_PICTURES = ("image", "feImage")


def drop_references(root: Element) -> int:
    """Remove the address of every picture that is not in the file, and return their number."""
    links = [
        (element, name)
        for element in root.iter()
        if local_name(element.tag) in _PICTURES
        for name, value in element.attrib.items()
        if local_name(name) == "href" and not _EMBEDDED.match(value)
    ]
    for element, name in links:
        del element.attrib[name]
    return len({element for element, _ in links})
