"""What the bridges that stay running share: one queue of work, one schema, one form of reply."""
