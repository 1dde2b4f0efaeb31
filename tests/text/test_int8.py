"""The int8 recogniser, against the model that it was made from."""

import numpy as np
import pytest

from foveal.ocr.line import corners
from foveal.ocr.models import FLOAT_RECOGNISER, bundled, recogniser, shipped_model
from foveal.ocr.recognition import alphabet, as_batch, rectify
from foveal.schema.base import Box
from tests.drawing import MONO, SANS, SERIF, draw_text


@pytest.mark.parametrize("face", [SANS, SERIF, MONO])
@pytest.mark.parametrize("text", ["Total 1,482.75 EUR", "Zürich, 9 May 2031"])
def test_both_read_a_line_exactly_and_are_about_as_sure(face, text):
    image = draw_text(text, face, size=16, margin=3)
    batch = as_batch(rectify(np.asarray(image), corners(Box(0, 0, *image.size))))
    sureness = []
    for model in (recogniser(), shipped_model(bundled(FLOAT_RECOGNISER))):
        frames = model.run(None, {"x": batch})[0][0]
        best = frames.argmax(1)
        read = "".join(alphabet()[n] for n in best[np.diff(best, prepend=0) != 0])
        assert read.strip() == text
        sureness.append(frames.max(1).mean())
    assert sureness[0] == pytest.approx(sureness[1], abs=0.01)
