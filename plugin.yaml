# With __init__.py, this makes the repository a Hermes plugin. See docs/hermes.md.
manifest_version: 1
name: foveal
version: 0.3.0
description: Exact, checkable text about an image, for models that cannot see
provides_tools: [vision_translate, vision_inspect]
provides_hooks: [pre_llm_call]
