"""Pages whose lines are given, for tests of what comes after measuring."""

from foveal.fuse import PageResult
from foveal.schema.evidence import ImageInfo


def numbered(*pages):
    """The pages as the pipeline hands them to fusion."""
    results, first = [], 1
    for number, page in enumerate(pages, 1):
        size = {"width": page.frame.width, "height": page.frame.height}
        image = ImageInfo(id=f"img_{number}", sha256="0" * 64, **size)
        results.append(PageResult(image, page.flatten(image.id, first)))
        first += len(results[-1].reading.observations)
    return results
