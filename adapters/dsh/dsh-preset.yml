# Foveal's tools through dsh's own MCP client, in place of the plugin:
#   dsh --profile headless --patch dsh-preset.yml "What does /path/to/shot.png say?"
# To keep them, add these lines to the profile's cordis.patch.yml.
- insert:
    - id: foveal-mcp
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        serverName: foveal
        transport: stdio
        command: foveal # Or its full path.
        args: [mcp]
        toolCallTimeoutMs: 300000 # Foveal answers within 270 s.
