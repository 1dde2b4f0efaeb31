"""The Model Context Protocol, on standard streams or over HTTP."""
