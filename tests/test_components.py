"""Connected components, against OpenCV's own measurements."""

import cv2
import numpy as np
import pytest

from foveal.imaging.components import connected_components


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("share", [0, 0.02, 0.4, 0.7, 1])
@pytest.mark.parametrize("shape", [(20, 30), (200, 300), (1, 40_000), (40_000, 1)])
def test_components_have_the_boxes_areas_and_centres_that_opencv_gives(shape, share, connectivity):
    mask = np.random.default_rng(1).random(shape) < share
    _, *expected = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=connectivity)
    labels, stats, centres = connected_components(mask, connectivity)
    assert np.array_equal(labels, expected[0])
    assert np.array_equal(stats, expected[1][1:])
    assert np.allclose(centres, expected[2][1:])
