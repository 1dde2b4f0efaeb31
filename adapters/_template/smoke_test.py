"""Checks the adapter against the real program, with no key and no network: python3 smoke_test.py"""

import base64
import os
import tempfile
import unittest
from pathlib import Path
from unittest.mock import patch

from adapter import ToolError, vision_translate

BLANK_IMAGE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAABAAAAAQAQAAAAA3iMLMAAAAD0lEQVR4"
    "2mP8z8DEQAICADIBAR/gNlhXAAAAAElFTkSuQmCC"
)


class SmokeTest(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        settings = {"FOVEAL_BACKEND": "mock", "FOVEAL_CACHE_DIR": folder}
        self.enterContext(patch.dict(os.environ, settings))
        self.image = Path(folder, "图 1.png")

    def test_an_image_gives_a_context(self):
        self.image.write_bytes(BLANK_IMAGE)
        self.assertIn("<vision-context>", vision_translate(str(self.image), "--what?", 4))

    def test_a_damaged_image_is_unavailable(self):
        self.image.write_bytes(b"no image")
        self.assertIn("(reason: invalid_image)", vision_translate(str(self.image)))

    def test_a_missing_image_fails_the_call(self):
        with self.assertRaisesRegex(ToolError, "image_not_found"):
            vision_translate(str(self.image))

    def test_a_missing_program_names_the_remedy(self):
        os.environ["FOVEAL_CLI"] = str(self.image)
        with self.assertRaisesRegex(ToolError, "FOVEAL_CLI"):
            vision_translate(str(self.image))


if __name__ == "__main__":
    unittest.main()
