"""The page of `lscnb explore`, and its server."""
