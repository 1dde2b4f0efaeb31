"""Speed and memory, measured on images that are drawn here. See docs/benchmarks.md."""
