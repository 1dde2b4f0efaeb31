"""Writes a one-sentence caption for a photo with SmolVLM. Nothing verifies it."""

import functools
import re
from pathlib import Path
from typing import Any

from PIL import Image

_REQUEST = [{"type": "image"}, {"type": "text", "text": "Describe this photo in one sentence."}]
_MAX_TOKENS = 40
_PREAMBLE = re.compile(r"^In this (image|picture|photo),? (I|we) can see ")


def describe(image: Image.Image, folder: Path) -> str:
    """Return a caption for the image, from the model in `folder`."""
    import torch

    processor, network = _load(folder)
    prompt = processor.apply_chat_template(
        [{"role": "user", "content": _REQUEST}], add_generation_prompt=True
    )
    # Tiles would take many times as long, and serve only to read text, which OCR does better.
    inputs = processor(text=prompt, images=[image], do_image_splitting=False, return_tensors="pt")
    with torch.inference_mode():
        tokens = network.generate(**inputs, max_new_tokens=_MAX_TOKENS, do_sample=False)
    reply = tokens[0, inputs["input_ids"].shape[1] :]
    return first_sentence(processor.decode(reply, skip_special_tokens=True))


def first_sentence(reply: str) -> str:
    """Return the reply's first sentence, with an ellipsis if it was cut off.

    What follows it is mostly embellishment.
    """
    sentence = re.split(r"(?<=[a-z]{2}[.!?]) ", " ".join(reply.split()))[0]
    sentence = _PREAMBLE.sub("", sentence)
    sentence = sentence[:1].upper() + sentence[1:]
    return sentence if re.search(r"(^|[.!?][\"”']?)$", sentence) else f"{sentence}…"


@functools.cache
def _load(folder: Path) -> tuple[Any, Any]:
    import torch
    from transformers import Idefics3ForConditionalGeneration, Idefics3Processor

    # The file holds bfloat16, which most processors can only emulate.
    network = Idefics3ForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    return Idefics3Processor.from_pretrained(folder, backend="pil"), network
