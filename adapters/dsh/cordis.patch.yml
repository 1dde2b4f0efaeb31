- insert:
    - id: foveal
      name: "@foveal/dsh"
      config: {}

# Otherwise dsh 0.1 refuses a 1440p screenshot, and 0.2 shrinks a 4K one into a JPEG.
- id: attachment-local
  config:
    maxImageBytes: 20971520
    maxImageDimension: 16384
    normalizedImageMaxBytes: 20971520
    normalizedImageMaxDimension: 16384
    normalizedImageMaxPixels: 40000000
