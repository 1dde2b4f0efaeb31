"""Writes the lines that say what to mend: differences from a mock-up, and defects."""

from foveal.render.quoting import quote_field
from foveal.schema.evidence import Evidence, Observation


def is_finding(seen: Observation) -> bool:
    """Whether an observation has one of these lines, and so needs no primitive."""
    return seen.kind == "defect" or seen.rank is not None


def describe_findings(evidence: Evidence) -> list[str]:
    """Return the lines, the most important first. Defects of a mock-up itself come last."""
    roles = {image.id: image.compared_as for image in evidence.images}
    mockups, builds = (
        ", ".join(quote_field(name) for name in roles if roles[name] == role)
        for role in ("mockup", "build")
    )
    lines = [
        f"compared: {mockups} is the mock-up, and {builds} the build. Differences are the "
        "build's, in CSS px, the most important first; box is from 0 to 1000. For an image's "
        "layout, ask for it alone."
    ] * bool(mockups)
    found = [seen for seen in evidence.observations if is_finding(seen)]
    # A defect that the build has copied from its mock-up is told once.
    built = {seen.text for seen in found if roles.get(seen.image_id) == "build"}
    found = [one for one in found if roles.get(one.image_id) != "mockup" or one.text not in built]
    found.sort(key=lambda one: (not one.rank, one.rank or roles.get(one.image_id) == "mockup"))
    for seen in found:
        fields = [quote_field(seen.text), f"box: {list(seen.box or ())}"]
        fields += [f"image: {quote_field(seen.image_id)}"] * bool(evidence.images[1:])
        opening = f"defect: {seen.defect} | " if seen.defect else "difference: "
        lines.append(opening + " | ".join(fields))
    return lines
