"""A real photo: the portrait of Grace Hopper that matplotlib ships, 512 by 600 pixels."""

from pathlib import Path

import matplotlib
from PIL import Image

PORTRAIT = Path(matplotlib.get_data_path()) / "sample_data" / "grace_hopper.jpg"


def portrait():
    return Image.open(PORTRAIT).convert("RGB")
