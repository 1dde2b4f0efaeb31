"""Makes the int8 copy of PP-OCR's recogniser."""
