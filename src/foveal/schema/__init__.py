"""The data types: requests, page elements, a vision model's response, and the evidence."""
