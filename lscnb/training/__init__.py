"""Sense-labelled text and judged pairs become a sense encoder."""
